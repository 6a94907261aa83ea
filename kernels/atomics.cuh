#pragma once

#include "kernels/launch.cuh"

// Relaxed atomics on integers. A kernel's end is the only synchronisation that algorithms rely on.
namespace goku::cuda {

/// CUDA's 64-bit atomics are declared for this type alone.
using AtomicWord = unsigned long long;

__device__ inline AtomicWord* word(Key& key) { return reinterpret_cast<AtomicWord*>(&key); }

template <class T>
__device__ T atomic_load(const T& target) {
  return *static_cast<const volatile T*>(&target);
}

template <class T>
__device__ void atomic_store(T& target, T value) {
  *static_cast<volatile T*>(&target) = value;
}

__device__ inline Id atomic_add(Id& target, Id value) { return atomicAdd(&target, value); }

__device__ inline Key atomic_add(Key& target, Key value) {
  return atomicAdd(word(target), AtomicWord{value});
}

__device__ inline Id atomic_exchange(Id& target, Id value) { return atomicExch(&target, value); }

__device__ inline bool atomic_compare_exchange(Id& target, Id expected, Id value) {
  return atomicCAS(&target, expected, value) == expected;
}

// A plain read first avoids most of the atomic operations on a contended address.
__device__ inline void atomic_min(Id& target, Id value) {
  if (value < atomic_load(target)) atomicMin(&target, value);
}

__device__ inline void atomic_min(Key& target, Key value) {
  if (value < atomic_load(target)) atomicMin(word(target), AtomicWord{value});
}

__device__ inline void atomic_max(Id& target, Id value) {
  if (value > atomic_load(target)) atomicMax(&target, value);
}

__device__ inline void atomic_max(Key& target, Key value) {
  if (value > atomic_load(target)) atomicMax(word(target), AtomicWord{value});
}

}  // namespace goku::cuda
