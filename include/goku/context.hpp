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
  automatic,  ///< The CPU for a call that would end before CUDA had started, and else a GPU.
  cpu,        ///< Threads and SIMD.
  cuda,       ///< The CUDA device that is current when the context is made.
  reference,  ///< Serial, dense and fp64: slow, for checking the other two.
};

/// "auto", "cpu", "cuda" or "reference".
std::string_view name(Device device);

/// The code that multiplies a Laplacian by a panel of vectors on a GPU.
enum class SparseProduct {
  fused,  ///< goku's own kernel.
  /// cuSPARSE's SpMM, for under 2³¹ entries. Its last bits vary between runs. It also loses digits
  /// to cancellation, so a graph with bottlenecks whose weights span over 1e4 still takes goku's
  /// kernel.
  cusparse,
};

/// A source of device memory, such as a framework's pool. Allocating and freeing are both ordered
/// on `stream`.
class DeviceAllocator {
 public:
  virtual ~DeviceAllocator() = default;
  /// Returns `bytes` > 0 bytes aligned to 256, or throws.
  virtual void* allocate(std::size_t bytes, Stream stream) = 0;
  /// Takes back a block that work already queued on `stream` may still be using.
  virtual void deallocate(void* memory, std::size_t bytes, Stream stream) noexcept = 0;
};

/// The step that a running call has reached.
struct Progress {
  /// The step's name for display, such as "resistances". The text lives as long as the program.
  std::string_view step;
};

/// The options of a Context.
struct ContextOptions {
  Device device = Device::automatic;
  /// CPU threads, at most 1,024. 0 is OpenMP's default, and fewer while other programs keep the
  /// cores busy. Results do not depend on it.
  int threads = 0;
  /// The stream of all GPU work. It must outlive the context and every device result. While it is
  /// being captured into a CUDA graph, calls throw DeviceError.
  Stream stream = nullptr;
  /// The source of GPU memory. If this is null, the context has a stream-ordered pool of its own.
  std::shared_ptr<DeviceAllocator> allocator = nullptr;
  SparseProduct product = SparseProduct::fused;
  /// The working memory that a call may plan on, in bytes. 0 means all of a GPU's memory, and no
  /// limit on the CPU.
  ///
  /// With m edges and n nodes, a call takes about 200·m + 800·n bytes besides its arguments and
  /// results, or 200·m + 1400·n where the weights need fp64. Under a lower limit it solves one
  /// column at a time, in 200·m + 600·n, and a GOKU rewiring of one graph can go down to 100·m +
  /// 400·n. If even that does not fit, the call throws DeviceError, which says how much memory is
  /// needed.
  std::size_t memory_limit = 0;
  /// A callback that runs on the calling thread at each step and about once an iteration, so it
  /// should be quick. Returning false ends the call with CancelledError, and an exception passes
  /// through to the caller. It is not called within a dense factorisation, or by the reference
  /// device.
  std::function<bool(const Progress&)> progress = nullptr;
  /// Whether a call may factor a Laplacian where that is quicker: sparsely on the CPU, and densely
  /// up to 1,024 nodes on a GPU. If this is false, the CPU and a GPU take the same steps, and
  /// differ only by rounding, but calls are usually slower.
  bool direct = true;
};

/// A device with its threads, stream, memory and library handles. Make one context and reuse it. A
/// context serves one call at a time. Separate contexts share nothing, unless one mpi::Group made
/// them.
///
/// Every call blocks until its result is ready. Any context takes host views, and a context that
/// has a GPU also takes device views. A call on device views returns its arrays on the device.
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
