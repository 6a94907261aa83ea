#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "goku/array.hpp"

namespace goku {

/// The most nodes, and the most listed edges, that a graph may have.
inline constexpr std::int64_t kMaxCount = 2'147'483'646;
/// The range of an edge's weight. Within it, sums and products of weights stay finite. An entry
/// that weighs less is dropped, with a warning.
inline constexpr double kMinWeight = 1e-100;
inline constexpr double kMaxWeight = 1e100;

/// Node features, a row for each node: dense and row-major, or compressed sparse rows.
struct Features {
  /// 0 means that there are no features.
  std::int64_t columns = 0;
  /// The features' values, which must be finite.
  RealPointer values = nullptr;
  /// Sparse only: nodes + 1 positions in `values`, from 0. Null means dense.
  IndexPointer offsets = nullptr;
  /// Sparse only: the column of each value, increasing within a row.
  IndexPointer indices = nullptr;
};

/// The weight of an edge that is listed more than once, in either direction.
enum class Duplicates : std::uint8_t {
  max,
  min,
  /// The entries of each direction add up, and each counts 1 where there are no weights. If the two
  /// directions' totals agree to a millionth, that total is the edge's weight. Otherwise they add.
  sum,
  mean,
  first,
  /// The graph is refused if an edge's weights differ.
  error
};

inline const char* name(Duplicates rule) {
  return std::array{"max", "min", "sum", "mean", "first", "error"}[static_cast<std::size_t>(rule)];
}

/// An undirected graph in the caller's arrays, which all live in memory `M`.
///
/// Edges may come in any order. (u, v), (v, u) and repeats are one edge, whose weight `duplicates`
/// settles. Self-loops and entries of weight 0 take no part.
template <Memory M>
struct BasicGraphView {
  /// The number of nodes. Their ids count from 0.
  std::int64_t nodes = 0;
  /// The length of `sources`, `targets` and `weights`.
  std::int64_t edges = 0;
  IndexPointer sources = nullptr;
  IndexPointer targets = nullptr;
  /// The edges' weights, which are conductances: a heavier edge joins its ends more tightly. Null
  /// means that all are 1.
  RealPointer weights = nullptr;
  Features features = {};
  /// A byte for each listed edge, which is not 0 if no rewiring may remove the edge. Null protects
  /// no edge.
  const std::uint8_t* protected_edges = nullptr;
  /// In place of `sources`, for compressed sparse rows: nodes + 1 positions that rise from 0 to
  /// `edges`. Node u's edges are those from offsets[u] up to offsets[u + 1].
  IndexPointer offsets = nullptr;
  /// The rule for edges that are listed more than once. Without a rule, entries that have `weights`
  /// and repeat in one direction are refused, with InputError::Code::repeats. The two directions of
  /// an edge then take the larger weight, with a warning if they differ.
  std::optional<Duplicates> duplicates = std::nullopt;
};

using GraphView = BasicGraphView<Memory::host>;
using DeviceGraphView = BasicGraphView<Memory::device>;

/// Pairs of nodes in the caller's arrays, which live in memory `M`.
template <Memory M>
struct BasicPairsView {
  /// The length of `sources` and `targets`.
  std::int64_t count = 0;
  IndexPointer sources = nullptr;
  IndexPointer targets = nullptr;
};

using PairsView = BasicPairsView<Memory::host>;
using DevicePairsView = BasicPairsView<Memory::device>;

/// A graph that goku made: each edge once, source < target, sorted by source and then target.
template <Memory M>
struct BasicGraph {
  std::int64_t nodes = 0;
  Array<std::int32_t, M> sources;
  Array<std::int32_t, M> targets;
  Array<double, M> weights;
  /// Where each edge first stands in the input's arrays, or −1 if it is new.
  Array<std::int64_t, M> origins;

  [[nodiscard]] std::int64_t edges() const { return static_cast<std::int64_t>(sources.size()); }
  /// This graph as the input of another call.
  [[nodiscard]] BasicGraphView<M> view() const {
    return {nodes, edges(), sources.data(), targets.data(), weights.data()};
  }
};

using Graph = BasicGraph<Memory::host>;
using DeviceGraph = BasicGraph<Memory::device>;

}  // namespace goku
