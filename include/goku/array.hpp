#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace goku {

/// Where an array lives. Host and device views are different types, so they cannot be confused.
enum class Memory { host, device };

/// A pointer to constant numbers of either of two types. It converts from both.
template <class Narrow, class Wide>
struct EitherPointer {
  const Narrow* narrow = nullptr;
  const Wide* wide = nullptr;

  constexpr EitherPointer() = default;
  // NOLINTBEGIN(google-explicit-constructor): it stands in for a plain pointer.
  constexpr EitherPointer(std::nullptr_t) {}
  constexpr EitherPointer(const Narrow* data) : narrow(data) {}
  constexpr EitherPointer(const Wide* data) : wide(data) {}
  // NOLINTEND(google-explicit-constructor)

  constexpr explicit operator bool() const { return narrow != nullptr || wide != nullptr; }
  constexpr Wide operator[](std::int64_t i) const {
    return narrow != nullptr ? narrow[i] : wide[i];
  }
};

/// Points to int32 or int64 values.
using IndexPointer = EitherPointer<std::int32_t, std::int64_t>;
/// Points to float or double values.
using RealPointer = EitherPointer<float, double>;

/// An array in GPU memory. Copies share the memory, and the last copy frees it, in order on the
/// stream of the context that made it.
template <class T>
class DeviceArray {
 public:
  DeviceArray() = default;
  DeviceArray(std::shared_ptr<T> memory, std::size_t size)
      : memory_(std::move(memory)), size_(size) {}

  /// The first element, in GPU memory.
  [[nodiscard]] T* data() const { return memory_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

 private:
  std::shared_ptr<T> memory_;
  std::size_t size_ = 0;
};

/// An owning array: std::vector on the host, DeviceArray on the GPU.
template <class T, Memory M>
using Array = std::conditional_t<M == Memory::host, std::vector<T>, DeviceArray<T>>;

/// A dense, row-major matrix in the caller's array, which lives in memory `M`.
template <Memory M>
struct BasicMatrixView {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  RealPointer values = nullptr;
};

using MatrixView = BasicMatrixView<Memory::host>;
using DeviceMatrixView = BasicMatrixView<Memory::device>;

/// A dense, row-major matrix that goku made.
template <Memory M>
struct BasicMatrix {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  Array<double, M> values;

  /// This matrix as the input of another call.
  [[nodiscard]] BasicMatrixView<M> view() const { return {rows, columns, values.data()}; }
};

using Matrix = BasicMatrix<Memory::host>;
using DeviceMatrix = BasicMatrix<Memory::device>;

}  // namespace goku
