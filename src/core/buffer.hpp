#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <utility>

#include "core/types.hpp"

namespace goku::GOKU_BACKEND {

/// Shared ownership of a block of memory, in a form that a kernel can take by value. Only copies
/// made on the host change the reference count.
class Owner {
 public:
  using Pointer = std::shared_ptr<void>;

  explicit Owner(Pointer block = nullptr) { new (storage_) Pointer(std::move(block)); }
#ifdef __CUDA_ARCH__
  GOKU_HOST_DEVICE Owner(const Owner&) {}
  GOKU_HOST_DEVICE Owner& operator=(const Owner&) { return *this; }
  GOKU_HOST_DEVICE ~Owner() {}
#else
  GOKU_HOST_DEVICE Owner(const Owner& other) { new (storage_) Pointer(other.get()); }
  GOKU_HOST_DEVICE Owner& operator=(const Owner& other) {
    if (this != &other) *std::launder(reinterpret_cast<Pointer*>(storage_)) = other.get();
    return *this;
  }
  GOKU_HOST_DEVICE ~Owner() { get().~Pointer(); }
#endif

  [[nodiscard]] const Pointer& get() const {
    return *std::launder(reinterpret_cast<const Pointer*>(storage_));
  }

 private:
  alignas(Pointer) unsigned char storage_[sizeof(Pointer)];
};

/// An array in the backend's memory. Copies share it, so a kernel's lambda captures it with [=].
/// Only kernels may index it.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(Owner::Pointer block, Index size)
      : data_(static_cast<T*>(block.get())), size_(size), owner_(std::move(block)) {}

  GOKU_DEVICE T& operator[](Index i) const { return data_[i]; }
  [[nodiscard]] GOKU_HOST_DEVICE T* data() const { return data_; }
  [[nodiscard]] GOKU_HOST_DEVICE Index size() const { return size_; }
  [[nodiscard]] GOKU_HOST_DEVICE bool empty() const { return size_ == 0; }

  [[nodiscard]] std::shared_ptr<T> share() const { return {owner_.get(), data_}; }
  /// Items [first, first + count), in the same memory.
  [[nodiscard]] Buffer slice(Index first, Index count) const {
    return {Owner::Pointer(owner_.get(), data_ + first), count};
  }

 private:
  T* data_ = nullptr;
  Index size_ = 0;
  Owner owner_;
};

/// W vectors side by side, row-major: one gather of a row serves all W.
template <class T, int W>
struct Panel {
  static_assert(W == 1 || W == 4 || W == 8 || W == 16);
  Buffer<T> cells;

  GOKU_DEVICE T& operator()(Index row, int column) const { return cells[row * W + column]; }
  [[nodiscard]] GOKU_HOST_DEVICE Index rows() const { return cells.size() / W; }
};

/// Four neighbouring cells of a panel's row, which a GPU reads and writes 128 bits at a time.
template <class T>
struct [[gnu::may_alias]] alignas(16) Four {
  T at[4];

  static GOKU_DEVICE Four& in(T* cells) { return *reinterpret_cast<Four*>(cells); }
  static GOKU_DEVICE Four of(const T* cells) { return *reinterpret_cast<const Four*>(cells); }

  GOKU_DEVICE void add(T by, const Four& more) {
    for (int k = 0; k < 4; ++k) at[k] += by * more.at[k];
  }
};

inline constexpr int kMostPanels = 12;

/// Up to kMostPanels panels with the same number of rows, read side by side as one matrix. The list
/// does not own the panels.
template <class T, int W>
struct PanelList {
  int count = 0;
  Index rows = 0;
  T* cells[kMostPanels] = {};

  /// The panels of `groups` in turn, where a group is a panel or a range of panels.
  template <class... Groups>
  static PanelList of(const Groups&... groups) {
    PanelList list;
    (list.add(groups), ...);
    return list;
  }
  /// As many of the panels from `first` on as a list holds.
  static PanelList from(std::span<const Panel<T, W>> panels, Index first) {
    return of(panels.subspan(first, smaller<Index>(kMostPanels, std::ssize(panels) - first)));
  }
  [[nodiscard]] Index columns() const { return Index{count} * W; }

 private:
  void add(const Panel<T, W>& panel) {
    rows = panel.rows();
    cells[count++] = panel.cells.data();
  }
  void add(std::span<const Panel<T, W>> panels) {
    for (const Panel<T, W>& panel : panels) add(panel);
  }
};

/// A diagonal matrix that multiplies the first `panels` panels of a list.
template <class T>
struct RowScale {
  const T* diagonal = nullptr;
  int panels = 0;
};

/// One or two terms of a column's sums.
struct Sums {
  double first = 0;
  double second = 0;

  GOKU_HOST_DEVICE void operator+=(Sums more) {
    first += more.first;
    second += more.second;
  }
};

/// Like Sums, but in a panel's own precision. The CPU may add up a few hundred rows in that
/// precision.
template <class T>
struct Terms {
  T first = 0;
  T second = 0;

  GOKU_DEVICE operator Sums() const {
    return {first, second};
  }  // NOLINT(google-explicit-constructor)
};

}  // namespace goku::GOKU_BACKEND
