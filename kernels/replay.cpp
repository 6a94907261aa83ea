// Launches kernels, one by one or as a CUDA graph that the host queues with one call. The graph is
// built node by node and not by stream capture, since other threads may not wait for the GPU while
// a stream is being captured.

#include <memory>

#include "kernels/backend.hpp"
#include "kernels/check.hpp"
#include "kernels/gpu.hpp"

namespace goku::cuda {

/// A chain of kernels.
struct GraphInProgress {
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t last = nullptr;

  GraphInProgress() { check(cudaGraphCreate(&graph, 0), "starting a graph of kernels"); }
  GraphInProgress(const GraphInProgress&) = delete;
  GraphInProgress& operator=(const GraphInProgress&) = delete;
  ~GraphInProgress() { cudaGraphDestroy(graph); }
};

void Backend::launch(const KernelCall& call) {
  const dim3 grid(static_cast<unsigned>(call.blocks));
  const dim3 block(call.threads);
  const std::shared_ptr<GraphInProgress> chain = recording_.lock();
  if (!chain) {
    check(cudaLaunchKernel(call.kernel, grid, block, call.arguments, call.shared_bytes, stream_),
          call.name);
    return;
  }
  cudaKernelNodeParams node{};
  node.func = const_cast<void*>(call.kernel);
  node.gridDim = grid;
  node.blockDim = block;
  node.sharedMemBytes = static_cast<unsigned>(call.shared_bytes);
  node.kernelParams = call.arguments;
  auto* const before = chain->last;
  check(cudaGraphAddKernelNode(&chain->last, chain->graph, before != nullptr ? &before : nullptr,
                               before != nullptr ? 1 : 0, &node),
        call.name);
}

void Backend::repeat(Recording& recording, const std::function<void()>& launches) {
  // Making a graph costs about as much as queuing its kernels twice, so the first two runs use
  // none. The first run also grows the scratch memory. cuSPARSE launches its own kernels, which
  // cannot be recorded here.
  constexpr int kPlainRuns = 2;
  if (product_ == SparseProduct::cusparse || recording.runs++ < kPlainRuns) return launches();
  if (!recording.graph) {
    const auto chain = std::make_shared<GraphInProgress>();
    recording_ = chain;
    launches();
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiate(&executable, chain->graph, 0), "making a graph of kernels");
    recording.graph = own_on_current_gpu(executable, cudaGraphExecDestroy);
    recording.scratch = {segment_sums, block_sums};
  }
  check(cudaGraphLaunch(static_cast<cudaGraphExec_t>(recording.graph.get()), stream_),
        "a graph of kernels");
}

}  // namespace goku::cuda
