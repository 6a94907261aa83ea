#pragma once

#include <atomic>

// Relaxed atomics on integers. A loop's end is the only synchronisation that algorithms rely on.
namespace goku::cpu {

template <class T>
T atomic_load(T& target) {
  return std::atomic_ref(target).load(std::memory_order_relaxed);
}

template <class T>
void atomic_store(T& target, T value) {
  std::atomic_ref(target).store(value, std::memory_order_relaxed);
}

template <class T>
T atomic_add(T& target, T value) {
  return std::atomic_ref(target).fetch_add(value, std::memory_order_relaxed);
}

template <class T>
T atomic_exchange(T& target, T value) {
  return std::atomic_ref(target).exchange(value, std::memory_order_relaxed);
}

template <class T>
bool atomic_compare_exchange(T& target, T expected, T value) {
  return std::atomic_ref(target).compare_exchange_strong(expected, value,
                                                         std::memory_order_relaxed);
}

template <class T>
void atomic_min(T& target, T value) {
  for (T seen = atomic_load(target); value < seen; seen = atomic_load(target)) {
    if (atomic_compare_exchange(target, seen, value)) return;
  }
}

template <class T>
void atomic_max(T& target, T value) {
  for (T seen = atomic_load(target); value > seen; seen = atomic_load(target)) {
    if (atomic_compare_exchange(target, seen, value)) return;
  }
}

}  // namespace goku::cpu
