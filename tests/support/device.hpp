#pragma once

// Device memory and streams, as a caller would have them. Only the cuda platform does.

#include <cstddef>
#include <memory>
#include <vector>

#include "goku/context.hpp"
#include "goku/graph.hpp"

namespace goku::test {

void* device_allocate(std::size_t bytes, Stream stream = nullptr);
void device_free(void* memory, Stream stream = nullptr);
/// In either direction. Blocks until it is done.
void device_copy(void* to, const void* from, std::size_t bytes);
/// A stream that does not wait for the default one.
std::shared_ptr<CUstream_st> make_stream();

template <class T>
DeviceArray<T> to_device(const std::vector<T>& values) {
  if (values.empty()) return {};
  const std::shared_ptr<T> memory(static_cast<T*>(device_allocate(values.size() * sizeof(T))),
                                  [](T* block) { device_free(block); });
  device_copy(memory.get(), values.data(), values.size() * sizeof(T));
  return {memory, values.size()};
}

template <class T>
std::vector<T> to_host(const DeviceArray<T>& values) {
  std::vector<T> out(values.size());
  if (!out.empty()) device_copy(out.data(), values.data(), out.size() * sizeof(T));
  return out;
}

inline Graph to_host(const DeviceGraph& graph) {
  return {graph.nodes, to_host(graph.sources), to_host(graph.targets), to_host(graph.weights),
          to_host(graph.origins)};
}

}  // namespace goku::test
