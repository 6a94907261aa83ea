#pragma once

// Small operations built from the backend's. Include backend/backend.hpp, not this.

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "core/huge_pages.hpp"
#include "core/rows.hpp"

namespace goku::GOKU_BACKEND {

/// Whether this is the GPU's backend. There a launch or a read costs as much as a pass over a
/// million items, so it pays to do more work in fewer steps.
inline constexpr bool kOnGpu = Backend::kDevice == Device::cuda;

/// Uninitialised memory.
template <class T>
Buffer<T> allocate(Backend& backend, Index count) {
  return {backend.allocate(count * sizeof(T)), count};
}

template <class T, int W>
Panel<T, W> allocate_panel(Backend& backend, Index rows) {
  return {allocate<T>(backend, rows * W)};
}

/// The array f(0), …, f(count − 1).
template <class T, class F>
Buffer<T> tabulate(Backend& backend, Index count, const F& f) {
  const auto out = allocate<T>(backend, count);
  for_each(backend, count, [=] GOKU_DEVICE(Index i) { out[i] = static_cast<T>(f(i)); });
  return out;
}

template <class T>
void fill(Backend& backend, const Buffer<T>& out, T value) {
  for_each(backend, out.size(), [=] GOKU_DEVICE(Index i) { out[i] = value; });
}

template <class T>
Buffer<T> filled(Backend& backend, Index count, T value) {
  const auto out = allocate<T>(backend, count);
  fill(backend, out, value);
  return out;
}

template <class T>
Buffer<T> copy(Backend& backend, const Buffer<T>& values) {
  return tabulate<T>(backend, values.size(), [=] GOKU_DEVICE(Index i) { return values[i]; });
}

template <class T>
Buffer<T> gather(Backend& backend, const Buffer<T>& values, const Buffer<Id>& positions) {
  return tabulate<T>(backend, positions.size(),
                     [=] GOKU_DEVICE(Index i) { return values[positions[i]]; });
}

/// 0, 1, …, count − 1.
Buffer<Id> sequence(Backend& backend, Index count);

template <class T>
Buffer<T> upload(Backend& backend, const T* values, Index count) {
  const auto out = allocate<T>(backend, count);
  backend.copy_from_host(out.data(), values, count * sizeof(T));
  return out;
}

template <class T>
std::vector<T> download([[maybe_unused]] Backend& backend, const Buffer<T>& values) {
  std::vector<T> out;
  out.reserve(values.size());
  prefer_huge_pages(out.data(), values.size() * sizeof(T));
#ifdef GOKU_BACKEND_CPU
  out.assign(values.data(), values.data() + values.size());
#else
  // Appending writes each page once, where resizing would clear it first.
  backend.read_in_parts(values.data(), values.size() * sizeof(T), sizeof(T),
                        [&](const void* part, std::size_t bytes) {
                          const std::span items(static_cast<const T*>(part), bytes / sizeof(T));
                          out.insert(out.end(), items.begin(), items.end());
                        });
#endif
  return out;
}

/// One item, read by the host.
template <class T>
T fetch(Backend& backend, const Buffer<T>& values, Index i = 0) {
  T out;
  backend.copy_to_host(&out, values.data() + i, sizeof(T));
  return out;
}

/// Values that are being copied to the host. A read waits for the GPU, so this class lets several
/// reads share one wait.
template <class T>
class Later {
 public:
  Later(Backend& backend, const Buffer<T>& values)
      : backend_(&backend), values_(std::make_shared<std::vector<T>>(values.size())) {
    backend.start_copy_to_host(place(), values.data(), values.size() * sizeof(T));
  }

  [[nodiscard]] const std::vector<T>& get() const {
    backend_->finish_copy(place());
    return *values_;
  }

 private:
  [[nodiscard]] std::shared_ptr<void> place() const { return {values_, values_->data()}; }

  Backend* backend_;
  std::shared_ptr<std::vector<T>> values_;
};

/// f(i), read by the host.
template <class T, class F>
T evaluate(Backend& backend, Index i, const F& f) {
  return fetch(backend, tabulate<T>(backend, 1, [=] GOKU_DEVICE(Index) { return f(i); }));
}

/// Σ f(i), where f gives Sums, left on the device.
template <class F>
Buffer<Sums> sums_on_device(Backend& backend, Index count, const F& f) {
  const auto out = allocate<Sums>(backend, 1);
  sum_columns<1>(
      backend, count, [=] GOKU_DEVICE(Index i, int) { return f(i); },
      [=] GOKU_DEVICE(int, Sums total) { out[0] = total; });
  return out;
}

/// Like sums_on_device(), but the host reads the result.
template <class F>
Sums sums(Backend& backend, Index count, const F& f) {
  return fetch(backend, sums_on_device(backend, count, f));
}

/// Σ f(i).
template <class F>
double sum(Backend& backend, Index count, const F& f) {
  return sums(backend, count, [=] GOKU_DEVICE(Index i) { return Sums{double(f(i))}; }).first;
}

/// The largest of 0 and every f(i) ≥ 0.
template <class F>
double largest(Backend& backend, Index count, const F& f) {
  const auto best = filled<Key>(backend, 1, 0);
  for_each(backend, count, [=] GOKU_DEVICE(Index i) { atomic_max(best[0], ordered_bits(f(i))); });
  return std::bit_cast<double>(fetch(backend, best));
}

/// The first i for which holds(i), or `count`, left on the device.
template <class F>
Buffer<Key> first_position(Backend& backend, Index count, const F& holds) {
  const auto first = filled<Key>(backend, 1, count);
  for_each(backend, count, [=] GOKU_DEVICE(Index i) {
    if (holds(i)) atomic_min(first[0], Key(i));
  });
  return first;
}

/// Like first_position(), but the host reads the result.
template <class F>
Index find_first(Backend& backend, Index count, const F& holds) {
  return static_cast<Index>(fetch(backend, first_position(backend, count, holds)));
}

/// Every i for which holds(i), increasing.
template <class F>
Buffer<Id> select(Backend& backend, Index count, const F& holds) {
  return backend.select(tabulate<std::uint8_t>(backend, count, holds));
}

/// The count + 1 partial sums of size(i), from 0.
template <class F>
Buffer<Index> partial_sums(Backend& backend, Index count, const F& size) {
  const auto out = tabulate<Index>(
      backend, count + 1, [=] GOKU_DEVICE(Index i) { return i < count ? Index(size(i)) : 0; });
  backend.exclusive_scan(out);
  return out;
}

/// The bits that numbers below `count` need.
inline int bits_below(Index count) {
  return count > 1 ? static_cast<int>(std::bit_width(Key(count - 1))) : 0;
}

/// Sorts keys below 2^bits, stably, and returns where each came from.
Buffer<Id> sort_positions(Backend& backend, Buffer<Key>& keys, int bits);

/// The positions, increasing, of the `count` smallest keys, or of all the keys if there are fewer.
/// In a tie the earlier key wins.
Buffer<Id> smallest(Backend& backend, const Buffer<Key>& keys, Index count);

/// For each of `count` items, its place in `chosen`, or kNone.
Buffer<Id> places_in(Backend& backend, const Buffer<Id>& chosen, Index count);

/// The rows that these count + 1 offsets bound, with the long ones cut into segments.
Rows make_rows(Backend& backend, const Buffer<Index>& offsets);

/// Items arranged by a label: row k lists the items whose label is k, increasing.
struct Groups {
  Buffer<Index> offsets;
  Buffer<Id> members;
};

/// Groups items by their labels, which are below `count`.
Groups group_by(Backend& backend, const Buffer<Id>& labels, Index count);

/// The count + 1 offsets of the runs of 0, 1, … in sorted labels.
Buffer<Index> run_offsets(Backend& backend, const Buffer<Id>& sorted_labels, Index count);

}  // namespace goku::GOKU_BACKEND
