#include "bench/arrays.hpp"

#ifdef GOKU_BENCH_CUDA
#include "kernels/check.hpp"
#endif

#include "goku/error.hpp"

namespace goku::bench {

const void* Arrays::copy_to_gpu([[maybe_unused]] const void* values,
                                [[maybe_unused]] std::size_t bytes) {
#ifdef GOKU_BENCH_CUDA
  void* memory = nullptr;
  cuda::check(cudaMallocAsync(&memory, bytes, nullptr), "a benchmark's allocation");
  copies_.emplace_back(memory, [](void* block) { cudaFreeAsync(block, nullptr); });
  cuda::check(cudaMemcpy(memory, values, bytes, cudaMemcpyHostToDevice), "a benchmark's copy");
  return memory;
#else
  throw DeviceError("this build has no CUDA");
#endif
}

DeviceGraphView Arrays::on_device(const GraphView& graph) {
  const Features& features = graph.features;
  const std::int64_t entries =
      features.offsets ? features.offsets[graph.nodes] : graph.nodes * features.columns;
  return {.nodes = graph.nodes,
          .edges = graph.edges,
          .sources = place(graph.sources, graph.edges),
          .targets = place(graph.targets, graph.edges),
          .weights = place(graph.weights, graph.edges),
          .features = {features.columns, place(features.values, entries),
                       place(features.offsets, graph.nodes + 1), place(features.indices, entries)},
          .duplicates = graph.duplicates};
}

}  // namespace goku::bench
