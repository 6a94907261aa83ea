#pragma once

// Views made from spans, vectors and the like, whose lengths are checked. Each throws InputError
// where they do not fit together. For spans of device memory, pass Memory::device as `M`.

#include <cstdint>
#include <ranges>
#include <span>
#include <string>

#include "goku/batch.hpp"
#include "goku/error.hpp"
#include "goku/graph.hpp"

namespace goku {
namespace detail {

/// An array that outlives the call: a span, or a container that is no temporary.
template <class R>
concept Span = std::ranges::contiguous_range<R> && std::ranges::borrowed_range<R>;

inline void expect_length(const char* name, std::int64_t length, std::int64_t expected) {
  if (length == expected) return;
  throw InputError(std::string("the length of ") + name + " is " + std::to_string(length) +
                   ", and must be " + std::to_string(expected));
}

/// No weights mean that all are 1.
template <class R>
RealPointer weights_for(const R& weights, std::int64_t edges) {
  if (std::ranges::empty(weights)) return nullptr;
  expect_length("weights", std::ranges::ssize(weights), edges);
  return std::ranges::data(weights);
}

}  // namespace detail

/// A view of pairs of nodes.
template <Memory M = Memory::host, detail::Span S, detail::Span T>
BasicPairsView<M> pairs_view(S&& sources, T&& targets) {
  detail::expect_length("targets", std::ranges::ssize(targets), std::ranges::ssize(sources));
  return {std::ranges::ssize(sources), std::ranges::data(sources), std::ranges::data(targets)};
}

/// A view of a graph, from a list of edges. Without `weights`, every weight is 1.
template <Memory M = Memory::host, detail::Span S, detail::Span T,
          detail::Span W = std::span<const double>>
BasicGraphView<M> graph_view(std::int64_t nodes, S&& sources, T&& targets, W&& weights = {}) {
  const BasicPairsView<M> edges = pairs_view<M>(sources, targets);
  return {nodes, edges.count, edges.sources, edges.targets,
          detail::weights_for(weights, edges.count)};
}

/// A view of a graph, from an adjacency matrix in compressed sparse rows. One triangle is enough.
template <Memory M = Memory::host, detail::Span O, detail::Span C,
          detail::Span W = std::span<const double>>
BasicGraphView<M> compressed_view(O&& offsets, C&& columns, W&& weights = {}) {
  if (std::ranges::empty(offsets)) detail::expect_length("offsets", 0, 1);
  return {.nodes = std::ranges::ssize(offsets) - 1,
          .edges = std::ranges::ssize(columns),
          .targets = std::ranges::data(columns),
          .weights = detail::weights_for(weights, std::ranges::ssize(columns)),
          .offsets = std::ranges::data(offsets)};
}

/// A copy of the view `graph` that has dense, row-major features.
template <Memory M, detail::Span V>
BasicGraphView<M> with_features(BasicGraphView<M> graph, std::int64_t columns, V&& values) {
  detail::expect_length("the features", std::ranges::ssize(values), graph.nodes * columns);
  graph.features = {columns, std::ranges::data(values)};
  return graph;
}

/// A view of `graph` as a batch, in which graph i begins at node_offsets[i].
template <Memory M, detail::Span O>
BasicBatchView<M> batch_view(const BasicGraphView<M>& graph, O&& node_offsets) {
  if (std::ranges::empty(node_offsets)) detail::expect_length("node_offsets", 0, 1);
  return {graph, std::ranges::ssize(node_offsets) - 1, std::ranges::data(node_offsets)};
}

/// A view of a dense, row-major matrix.
template <Memory M = Memory::host, detail::Span V>
BasicMatrixView<M> matrix_view(std::int64_t rows, std::int64_t columns, V&& values) {
  detail::expect_length("the matrix", std::ranges::ssize(values), rows * columns);
  return {rows, columns, std::ranges::data(values)};
}

}  // namespace goku
