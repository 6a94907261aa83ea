#pragma once

// Arrays that pass between Python and C++ by DLPack. The Python package has already checked their
// shapes against each other.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "goku/array.hpp"
#include "goku/batch.hpp"
#include "goku/error.hpp"
#include "goku/graph.hpp"

namespace goku::python {

namespace nb = nanobind;

/// A caller's array, on the host or on a GPU. Python's None gives an array whose is_valid() is
/// false.
using Input = nb::ndarray<nb::ro, nb::c_contig>;

template <class Narrow, class Wide>
EitherPointer<Narrow, Wide> either(const Input& array) {
  if (!array.is_valid() || array.size() == 0) return nullptr;
  if (array.dtype() == nb::dtype<Narrow>()) return static_cast<const Narrow*>(array.data());
  if (array.dtype() == nb::dtype<Wide>()) return static_cast<const Wide*>(array.data());
  throw InputError("an array has an unsupported dtype");
}

inline IndexPointer integers(const Input& array) {
  return either<std::int32_t, std::int64_t>(array);
}

inline RealPointer reals(const Input& array) { return either<float, double>(array); }

inline std::int64_t extent(const Input& array, std::size_t axis) {
  return static_cast<std::int64_t>(array.shape(axis));
}

/// The two rows of an array of shape (2, count).
template <Memory M>
BasicPairsView<M> pairs(const Input& array) {
  const std::int64_t count = extent(array, 1);
  const IndexPointer first = integers(array);
  if (!first) return {};
  if (first.narrow != nullptr) return {count, first, first.narrow + count};
  return {count, first, first.wide + count};
}

/// The arrays behind a graph view.
struct GraphArrays {
  std::int64_t nodes = 0;
  Input edge_index;
  Input weights;
  std::int64_t columns = 0;
  Input values;
  Input offsets;
  Input indices;
  Input is_protected;
  std::optional<Duplicates> duplicates;

  template <Memory M>
  [[nodiscard]] BasicGraphView<M> view() const {
    const BasicPairsView<M> edges = pairs<M>(edge_index);
    return {
        nodes,
        edges.count,
        edges.sources,
        edges.targets,
        reals(weights),
        {columns, reals(values), integers(offsets), integers(indices)},
        static_cast<const std::uint8_t*>(is_protected.is_valid() ? is_protected.data() : nullptr),
        nullptr,
        duplicates};
  }

  template <Memory M>
  [[nodiscard]] BasicBatchView<M> batch(const Input& node_offsets) const {
    return {view<M>(), extent(node_offsets, 0) - 1, integers(node_offsets)};
  }
};

/// Hands results in memory `M` to Python without a copy: as NumPy arrays, or as DLPack producers.
template <Memory M>
struct Exporter {
  int gpu = 0;

  template <class Values>
  [[nodiscard]] nb::object array(Values values, std::initializer_list<std::size_t> shape) const {
    using Value = std::remove_pointer_t<decltype(values.data())>;
    auto held = std::make_unique<Values>(std::move(values));
    const nb::capsule owner(held.get(),
                            [](void* owned) noexcept { delete static_cast<Values*>(owned); });
    Value* data = held.release()->data();
    if constexpr (M == Memory::host) {
      return nb::cast(nb::ndarray<nb::numpy, Value>(data, shape, owner));
    } else {
      return nb::cast(nb::ndarray<nb::array_api, Value>(data, shape, owner, {}, nb::dtype<Value>(),
                                                        nb::device::cuda::value, gpu));
    }
  }

  template <class Values>
  [[nodiscard]] nb::object array(Values values) const {
    const std::size_t size = values.size();
    return array(std::move(values), {size});
  }

  [[nodiscard]] nb::object matrix(BasicMatrix<M> matrix) const {
    return array(std::move(matrix.values),
                 {static_cast<std::size_t>(matrix.rows), static_cast<std::size_t>(matrix.columns)});
  }
};

/// Returns call(exporter), with the exporter for the memory that `array` is in.
template <class Call>
auto in_memory_of(const Input& array, const Call& call) {
  const int type = array.device_type();
  if (type == nb::device::cpu::value || type == nb::device::cuda_host::value) {
    return call(Exporter<Memory::host>());
  }
  if (type == nb::device::cuda::value || type == nb::device::cuda_managed::value) {
    return call(Exporter<Memory::device>{array.device_id()});
  }
  throw DeviceError("arrays must be on the host or on a CUDA GPU");
}

}  // namespace goku::python
