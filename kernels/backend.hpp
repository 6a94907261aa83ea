#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "core/buffer.hpp"
#include "core/memory_plan.hpp"
#include "core/ranks.hpp"
#include "core/reporter.hpp"
#include "core/scratch.hpp"
#include "core/solver_log.hpp"
#include "goku/context.hpp"

namespace goku::cuda {

class Cusolver;
class Cusparse;
class Staging;
struct GraphInProgress;

struct KernelCall {
  const char* name;
  const void* kernel;
  Index blocks;
  unsigned threads;
  std::size_t shared_bytes;
  /// A pointer to each of the kernel's arguments.
  void** arguments;
};

/// y = Ax for an n × n matrix in compressed sparse rows and row-major panels, all on the device.
struct ProductArguments {
  Index n;
  Index entries;
  int width;
  bool doubles;
  const Id* offsets;
  const Id* columns;
  const void* values;
  const void* x;
  void* y;
};

/// One GPU and one stream. backend/backend.hpp describes the operations.
class Backend {
 public:
  static constexpr Device kDevice = Device::cuda;
  /// How many steps an iteration takes between checks of its progress. A check reads from the GPU
  /// and so drains the stream, which costs about as much as a few steps on a small graph.
  static constexpr int kStepsPerCheck = 4;

  /// Takes the current GPU. Throws DeviceError where it cannot run goku's kernels.
  explicit Backend(const ContextOptions& options);

  /// The block may be freed while another GPU is current.
  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes) const;
  /// Releases the GPU memory that is kept for later calls. With `unpins`, also frees the pinned
  /// host memory, which waits for every stream of the GPU.
  void release_memory(bool unpins);
  void copy_to_host(void* to, const void* from, std::size_t bytes) const;
  void copy_from_host(void* to, const void* from, std::size_t bytes) const;
  void start_copy_to_host(const std::shared_ptr<void>& to, const void* from,
                          std::size_t bytes) const;
  void finish_copy(const std::shared_ptr<void>& to) const;
  /// Passes a device array to `receive` on the host, in parts that are each a multiple of `unit`
  /// bytes.
  void read_in_parts(const void* from, std::size_t bytes, std::size_t unit,
                     const std::function<void(const void*, std::size_t)>& receive) const;
  void synchronize() const;
  void launch(const KernelCall& call);
  void repeat(Recording& recording, const std::function<void()>& launches);

  /// Whether this backend's GPU is the calling thread's current one.
  [[nodiscard]] bool is_current() const;
  /// Throws DeviceError unless this backend's GPU is current and its stream can be waited for,
  /// which a stream under graph capture cannot.
  void require_usable() const;
  /// Throws unless this backend's GPU can read the caller's array.
  void require_on_device(const void* array, const char* name) const;

  void exclusive_scan(const Buffer<Index>& values);
  [[nodiscard]] Buffer<Id> select(const Buffer<std::uint8_t>& flags);
  void sort(Buffer<Key>& keys, Buffer<Id>& values, int bits);

  /// Writes the triangle with column ≥ row of the row-major inverse; invert() completes it.
  [[nodiscard]] bool invert_triangle(Index n, const Buffer<double>& matrix);
  [[nodiscard]] bool invert(Index n, const Buffer<double>& matrix);
  void diagonalize(Index n, const Buffer<double>& matrices, const Buffer<double>& values,
                   bool vectors = true);

  /// Returns a function that queues the product. It may be called any number of times while the
  /// arrays live.
  [[nodiscard]] std::function<void()> plan_product(const ProductArguments& arguments);

  /// The options for work that this backend leaves to the host.
  [[nodiscard]] ContextOptions host_options() const;

  [[nodiscard]] Stream stream() const { return stream_; }
  [[nodiscard]] SparseProduct product() const { return product_; }

  /// A device counter of how many blocks of a kernel have ended. It is 0 between kernels.
  [[nodiscard]] unsigned* arrivals();

  /// Whether solvers may factor dense matrices of medium size, which saves kernel launches.
  bool direct;
  /// Whether an allocation has failed since this was last cleared.
  mutable bool ran_out = false;
  MemoryPlan memory;
  Reporter progress;
  SolverLog solves;
  std::shared_ptr<Ranks> ranks = std::make_shared<Ranks>();
  Scratch segment_sums;
  Scratch block_sums;
  Scratch cub_storage;

 private:
  ContextOptions options_;
  Stream stream_;
  SparseProduct product_;
  int device_ = 0;
  std::shared_ptr<DeviceAllocator> allocator_;
  std::shared_ptr<Staging> staging_;
  std::shared_ptr<void> arrivals_;
  /// While this CUDA graph is being built, launch() adds kernels to it and does not queue them.
  std::weak_ptr<GraphInProgress> recording_;
  // Loaded on first use: cuSOLVER alone takes longer to load than most graphs take to rewire.
  std::shared_ptr<Cusolver> cusolver_;
  std::shared_ptr<Cusparse> cusparse_;
};

}  // namespace goku::cuda
