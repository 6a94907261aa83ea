// The part of the CUDA runtime that goku, CUB, Thrust and the tests call. It is compiled against
// the toolkit's own declarations.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "tests/ptx/call.hpp"
#include "tests/ptx/launch.hpp"
#include "tests/ptx/registry.hpp"

struct CUmemPoolHandle_st {
  int gpu;
};

using namespace goku::ptx;

struct CUgraph_st {
  struct Node {
    const Kernel* kernel;
    Launch launch;
    std::vector<std::vector<std::byte>> arguments;
  };
  int gpu = current_gpu();
  std::vector<Node> nodes;
};
struct CUgraphExec_st : CUgraph_st {};

namespace {

constexpr std::size_t kSharedPerBlock = std::size_t{48} << 10;
constexpr int kMultiprocessors = 4;

thread_local cudaError_t last_error = cudaSuccess;

struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  cudaStream_t stream;
};
thread_local std::vector<Configuration> configurations;

/// Runs a call's body, which may return an error, if there is a driver and a GPU.
template <class Body>
cudaError_t serve(const Body& body) {
  const auto lock = lock_machine();
  ++counts().runtime_calls;
  cudaError_t status = cudaSuccess;
  // A runtime works with any driver of its own major version.
  if (settings().driver / 1000 < CUDART_VERSION / 1000) {
    status = cudaErrorInsufficientDriver;
  } else if (settings().gpus == 0) {
    status = cudaErrorNoDevice;
  } else if constexpr (std::is_void_v<decltype(body())>) {
    body();
  } else {
    status = body();
  }
  if (status != cudaSuccess) last_error = status;
  return status;
}

cudaError_t load(const void* function, Entry& entry) {
  if (settings().load_error != 0) return cudaError_t(settings().load_error);
  entry = load_kernel(function);
  return entry.kernel != nullptr ? cudaSuccess : cudaErrorNoKernelImageForDevice;
}

void run_on(cudaStream_t stream, const Kernel& kernel, const Launch& launch) {
  start_work(stream);
  ++counts().kernels;
  run(kernel, launch);
}

/// Runs the kernel, or adds it to a graph.
cudaError_t launch(const void* function, const Configuration& how, void** arguments,
                   cudaGraph_t graph = nullptr) {
  Entry entry;
  if (const cudaError_t status = load(function, entry)) return status;
  const auto [grid, block, shared_bytes, stream] = how;
  const std::size_t threads = std::size_t{block.x} * block.y * block.z;
  if (threads == 0 || std::cmp_greater(threads, entry.kernel->max_threads) || grid.x == 0 ||
      grid.x >> 31 != 0 || grid.y - 1 >= 65535 || grid.z - 1 >= 65535) {
    return cudaErrorInvalidConfiguration;
  }
  if (entry.kernel->shared_bytes + shared_bytes > kSharedPerBlock) return cudaErrorInvalidValue;
  if (find_stream(stream).gpu != current_gpu()) return cudaErrorInvalidResourceHandle;
  const Launch launch{
      {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes, arguments};
  if (graph != nullptr) {
    auto& node = graph->nodes.emplace_back(CUgraph_st::Node{entry.kernel, launch, {}});
    for (const auto& parameter : entry.kernel->parameters) {
      const auto* bytes = static_cast<const std::byte*>(*arguments++);
      node.arguments.emplace_back(bytes, bytes + parameter.bytes);
    }
  } else {
    run_on(stream, *entry.kernel, launch);
  }
  return cudaSuccess;
}

cudaError_t allocate_on(cudaStream_t stream, void** pointer, std::size_t bytes) {
  start_work(stream);
  const bool fits = std::cmp_less_equal(allocated_bytes() + bytes, settings().free_bytes);
  *pointer = bytes > 0 && fits ? allocate(bytes) : nullptr;
  return bytes > 0 && *pointer == nullptr ? cudaErrorMemoryAllocation : cudaSuccess;
}

void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  if (bytes == 0) return;
  const bool to_device = is_global(reinterpret_cast<Address>(to));
  const bool from_device = is_global(reinterpret_cast<Address>(from));
  if (kind != cudaMemcpyDefault && kind != 2 * int(from_device) + int(to_device)) {
    fault("a copy's direction does not match its pointers");
  }
  start_work(stream);
  if (from_device) from = read_device(from, bytes);
  std::memmove(to_device ? write_device(to, bytes) : to, from, bytes);
  if (!from_device || to_device) return;
  ++counts().copies_to_host;
  counts().largest_copy_to_host = std::max(counts().largest_copy_to_host, std::int64_t(bytes));
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
extern "C" {

// Launches.

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t bytes,
                                     cudaStream_t stream) {
  configurations.push_back({grid, block, bytes, stream});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* bytes, void* stream) {
  const Configuration how = configurations.back();
  configurations.pop_back();
  *grid = how.grid;
  *block = how.block;
  *bytes = how.shared_bytes;
  *static_cast<cudaStream_t*>(stream) = how.stream;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             std::size_t bytes, cudaStream_t stream) {
  return serve([&] { return launch(function, {grid, block, bytes, stream}, arguments); });
}

// CUDA 13 launches through a handle, which here is the function itself.
cudaError_t __cudaGetKernel(const void** handle, const void* function) {
  *handle = function;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments,
                               std::size_t bytes, cudaStream_t stream) {
  return cudaLaunchKernel(handle, grid, block, arguments, bytes, stream);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return serve([&] {
    Entry entry;
    if (const cudaError_t status = load(function, entry)) return status;
    *attributes = {};
    attributes->ptxVersion = attributes->binaryVersion = entry.target;
    attributes->maxThreadsPerBlock = entry.kernel->max_threads;
    attributes->sharedSizeBytes = entry.kernel->shared_bytes;
    return cudaSuccess;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void*, int,
                                                                   std::size_t, unsigned) {
  return serve([&] { *blocks = 1; });
}

// Errors.

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }

cudaError_t cudaPeekAtLastError() { return last_error; }

const char* cudaGetErrorString(cudaError_t status) {
  thread_local std::string message;
  message =
      status == cudaErrorMemoryAllocation ? "out of memory" : goku::text("error ", int(status));
  return message.c_str();
}

const char* cudaGetErrorName(cudaError_t status) { return cudaGetErrorString(status); }

// GPUs.

cudaError_t cudaDriverGetVersion(int* version) {
  *version = settings().driver;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  return serve([&] { *count = settings().gpus; });
}

cudaError_t cudaGetDevice(int* gpu) {
  return serve([&] { *gpu = current_gpu(); });
}

cudaError_t cudaSetDevice(int gpu) {
  return serve([&] {
    if (gpu < 0 || gpu >= settings().gpus) return cudaErrorInvalidDevice;
    current_gpu() = gpu;
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
  return serve([&] {
    switch (attribute) {
      case cudaDevAttrComputeCapabilityMajor:
        return void(*value = settings().compute_capability / 10);
      case cudaDevAttrComputeCapabilityMinor:
        return void(*value = settings().compute_capability % 10);
      case cudaDevAttrMultiProcessorCount:
        return void(*value = kMultiprocessors);
      case cudaDevAttrMaxGridDimX:
        return void(*value = 2'147'483'647);
      case cudaDevAttrMaxSharedMemoryPerBlock:
        return void(*value = kSharedPerBlock);
      default:
        fault("unknown attribute ", int(attribute), " of a GPU");
    }
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int) {
  return serve([&] {
    *properties = {};
    std::strcpy(properties->name, "PTX executor");
    properties->major = settings().compute_capability / 10;
    properties->minor = settings().compute_capability % 10;
    properties->totalGlobalMem = kCapacity;
  });
}

// Streams.

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return serve([&] { *stream = create_stream(flags != cudaStreamNonBlocking); });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return serve([&] { find_stream(stream).destroyed = true; });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return serve([&] { synchronize(stream); });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return serve([&] {
    *status =
        find_stream(stream).capturing ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
  });
}

cudaError_t cudaDeviceSynchronize() { return serve(synchronize_gpu); }

// Graphs.

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned) {
  return serve([&] { *graph = new CUgraph_st; });
}

// A node's handle is its number, from 1.
cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, std::size_t count,
                                   const cudaKernelNodeParams* call) {
  return serve([&] {
    if ((count == 1 ? reinterpret_cast<std::size_t>(*after) : 0) != graph->nodes.size()) {
      fault("a graph's kernel does not wait for the one before it");
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    *node = reinterpret_cast<cudaGraphNode_t>(graph->nodes.size() + 1);
    return launch(call->func, {call->gridDim, call->blockDim, call->sharedMemBytes, nullptr},
                  call->kernelParams, graph);
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long) {
  return serve([&] { *executable = new CUgraphExec_st{*graph}; });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return serve([&] {
    if (executable->gpu != find_stream(stream).gpu) fault("a graph is launched on another GPU");
    for (auto& node : executable->nodes) {
      std::vector<void*> arguments;
      arguments.reserve(node.arguments.size());
      for (auto& bytes : node.arguments) arguments.push_back(bytes.data());
      node.launch.arguments = arguments.data();
      run_on(stream, *node.kernel, node.launch);
      ++counts().replayed_kernels;
    }
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return serve([&] { delete graph; });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return serve([&] { delete executable; });
}

// Memory.

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned) {
  return serve([&] { *pointer = new std::byte[bytes]; });
}

cudaError_t cudaFreeHost(void* pointer) {
  return serve([&] {
    ++counts().waits_for_all_streams;
    delete[] static_cast<std::byte*>(pointer);
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return serve([&] {
    if (properties->allocType != cudaMemAllocationTypePinned ||
        properties->location.type != cudaMemLocationTypeDevice) {
      return cudaErrorInvalidValue;
    }
    *pool = new CUmemPoolHandle_st{properties->location.id};
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) {
  return serve([] {});
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, std::size_t) {
  return serve([] {});
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return serve([&] { delete pool; });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, std::size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return serve([&] {
    if (pool->gpu != find_stream(stream).gpu) fault("a pool is used on another GPU's stream");
    return allocate_on(stream, pointer, bytes);
  });
}

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  return serve([&] { return allocate_on(stream, pointer, bytes); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return serve([&] {
    start_work(stream);
    if (pointer != nullptr) deallocate(pointer);
  });
}

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  const cudaError_t status = cudaMallocAsync(pointer, bytes, nullptr);
  return status == cudaSuccess ? cudaStreamSynchronize(nullptr) : status;
}

cudaError_t cudaFree(void* pointer) {
  const cudaError_t status = cudaDeviceSynchronize();
  return status == cudaSuccess ? cudaFreeAsync(pointer, nullptr) : status;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return serve([&] {
    *attributes = {};
    attributes->device = cudaInvalidDeviceId;
    if (!is_allocated(pointer)) return;
    attributes->type = cudaMemoryTypeDevice;
    attributes->device = find_region(reinterpret_cast<Address>(pointer)).gpu;
  });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return serve([&] { copy(to, from, bytes, kind, stream); });
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return serve([&] {
    copy(to, from, bytes, kind, nullptr);
    synchronize(nullptr);
  });
}

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t stream) {
  return serve([&] {
    start_work(stream);
    ++counts().kernels;
    std::fill_n(write_device(to, bytes), bytes, std::byte(value));
  });
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
