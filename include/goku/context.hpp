#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>

struct CUstream_st;

namespace goku {

namespace detail {
class Engine;
}

/// The same type as cudaStream_t. Null is CUDA's legacy default stream.
using Stream = CUstream_st*;

/// Where a context computes.
enum class Device {
  automatic,  ///< By each call's size: `cpu` where that ends before CUDA would have started.
  cpu,        ///< Threads and SIMD.
  cuda,       ///< The CUDA device that is current when the context is made.
  reference,  ///< Serial, dense and fp64: slow, for checking the other two.
};

/// "auto", "cpu", "cuda" or "reference".
std::string_view name(Device device);

/// The code that multiplies a Laplacian by a panel of vectors on a GPU.
enum class SparseProduct {
  fused,  ///< goku's own kernel.
  /// cuSPARSE's SpMM, for under 2³¹ entries. Its last bits vary between runs. It cancels digits, so
  /// a graph with bottlenecks whose weights span over 1e4 still takes goku's kernel.
  cusparse,
};

/// A source of device memory, such as a framework's pool. Both calls are ordered on `stream`.
class DeviceAllocator {
 public:
  virtual ~DeviceAllocator() = default;
  /// Returns `bytes` > 0 bytes aligned to 256, or throws.
  virtual void* allocate(std::size_t bytes, Stream stream) = 0;
  /// Takes back a block that work already queued on `stream` may still be using.
  virtual void deallocate(void* memory, std::size_t bytes, Stream stream) noexcept = 0;
};

/// Where a call is.
struct Progress {
  /// A word or two for people, such as "resistances". It lives as long as the program.
  std::string_view step;
};

/// What a context is made from.
struct ContextOptions {
  Device device = Device::automatic;
  /// CPU threads, at most 1,024. 0 is OpenMP's default, and fewer while other programs keep the
  /// cores busy. Results do not depend on it.
  int threads = 0;
  /// The stream of all GPU work. It must outlive the context and every device result. While it is
  /// being captured into a CUDA graph, calls throw DeviceError.
  Stream stream = nullptr;
  /// Null gives the context a stream-ordered pool of its own.
  std::shared_ptr<DeviceAllocator> allocator = nullptr;
  SparseProduct product = SparseProduct::fused;
  /// The bytes that a call may plan on; 0 is all of a GPU's, and no limit on the CPU.
  /// With m edges and n nodes, a call takes about 200·m + 800·n bytes besides its arguments and
  /// results, or 200·m + 1400·n where the weights need fp64. Given less, it solves one column at
  /// a time, in 200·m + 600·n, and a GOKU rewiring of one graph can go down to 100·m + 400·n.
  /// Given less than that here, it throws DeviceError.
  std::size_t memory_limit = 0;
  /// Called on the calling thread at each step and about each iteration, so it should be quick.
  /// Returning false ends the call with CancelledError; an exception passes through.
  /// The reference device never calls it.
  std::function<bool(const Progress&)> progress = nullptr;
  /// Whether it may factor a Laplacian where that is quicker: sparsely on the CPU, and densely up
  /// to 1,024 nodes on a GPU. Without, the two take the same steps, and differ only by rounding.
  bool direct = true;
};

/// A device with its threads, stream, memory and library handles. Make one and reuse it.
/// A context serves one call at a time; separate contexts share nothing, unless one mpi::Group
/// made them.
///
/// Every call blocks until its result is ready. It takes host views on any context, and device
/// views on one that has a GPU; then its arrays come back on the device, and never visit the host.
class Context {
 public:
  /// Throws DeviceError if `options` asks for `cuda` and no GPU can be used.
  explicit Context(const ContextOptions& options = {});

  /// The device that the largest calls run on; never `automatic`. To answer, an automatic context
  /// starts CUDA, and takes the current GPU if goku's kernels and CUDA's libraries load.
  [[nodiscard]] Device device() const;
  /// The device that the last call ran on. It starts nothing.
  [[nodiscard]] Device last_device() const;

  /// Gives back the memory that the context keeps for its next call. On a GPU that includes pinned
  /// host memory, and so waits for every stream. Results and solvers keep their own arrays.
  void release_memory() const;

  /// For goku's own use.
  [[nodiscard]] const std::shared_ptr<detail::Engine>& engine() const { return engine_; }

 private:
  std::shared_ptr<detail::Engine> engine_;
};

}  // namespace goku
