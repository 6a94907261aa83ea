#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "bench/suite.hpp"
#include "goku/batch.hpp"
#include "goku/graph.hpp"

namespace goku::bench {

/// Puts a benchmark's arguments where its processor wants them, and owns any copies.
class Arrays {
 public:
  explicit Arrays(const Processor& processor) : on_gpu_(processor.device_arrays) {}

  template <class T>
  const T* place(const T* values, std::int64_t count) {
    if (!on_gpu_ || values == nullptr) return values;
    return static_cast<const T*>(copy_to_gpu(values, count * sizeof(T)));
  }

  template <class T>
  const T* place(const std::vector<T>& values) {
    return place(values.data(), std::ssize(values));
  }

  template <class Narrow, class Wide>
  EitherPointer<Narrow, Wide> place(EitherPointer<Narrow, Wide> values, std::int64_t count) {
    if (values.narrow != nullptr) return place(values.narrow, count);
    return place(values.wide, count);
  }

  /// Calls `use` with a GraphView or a DeviceGraphView. The graph must be a list of edges.
  template <class Use>
  void with(const GraphView& graph, const Use& use) {
    on_gpu_ ? use(on_device(graph)) : use(graph);
  }

  template <class Use>
  void with(const BatchView& batch, const Use& use) {
    if (!on_gpu_) return use(batch);
    use(DeviceBatchView{on_device(batch.graph), batch.graphs,
                        place(batch.node_offsets, batch.graphs + 1)});
  }

 private:
  const void* copy_to_gpu(const void* values, std::size_t bytes);
  DeviceGraphView on_device(const GraphView& graph);

  bool on_gpu_;
  std::vector<std::shared_ptr<void>> copies_;
};

}  // namespace goku::bench
