#pragma once

#include <cuda_runtime.h>

#include <vector>

namespace goku::ptx {

/// Device memory for the executor's own tests, which never free it.
template <class T>
T* unwritten(std::size_t count) {
  void* memory = nullptr;
  cudaMalloc(&memory, count * sizeof(T));
  return static_cast<T*>(memory);
}

template <class T>
T* put(const std::vector<T>& values) {
  T* memory = unwritten<T>(values.size());
  cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return memory;
}

template <class T>
std::vector<T> get(const T* memory, std::size_t count) {
  std::vector<T> values(count);
  cudaMemcpy(values.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost);
  return values;
}

}  // namespace goku::ptx
