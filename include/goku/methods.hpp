#pragma once

// The rewiring methods besides GOKU. docs/methods.md defines them. All but `hierarchy` give edges
// of weight 1, and those that read the input's edges refuse other weights.
//
// `verify` measures total resistance before and after, which can take longer than the method does.
// Where it is optional, by default one graph is measured, unless it gains nodes, and a batch is
// not.

#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "goku/array.hpp"
#include "goku/batch.hpp"
#include "goku/rewire.hpp"

namespace goku {

/// SDRF: adds an edge beside the one of least Balanced Forman curvature, again and again. CPU only.
struct SdrfOptions {
  /// Each step adds at most one edge, and removes at most one.
  std::int64_t steps = 10;
  /// A candidate edge is drawn with probability ∝ exp(τ·gain), where the gain is the rise in
  /// curvature and τ ≥ 0. Infinity always takes the best candidate.
  double tau = std::numeric_limits<double>::infinity();
  /// The paper's C⁺. Each step also removes the edge of greatest curvature, if that curvature is
  /// above this value.
  std::optional<double> remove_above = std::nullopt;
  /// The seed, which matters only if τ is finite.
  std::uint64_t seed = 0;
  /// Whether to measure total resistance. By default it is measured only for a single graph that
  /// gains no nodes.
  std::optional<bool> verify = std::nullopt;
};

/// FoSR: adds the edges that most raise the normalised spectral gap, to first order.
struct FosrOptions {
  /// How many edges to add.
  std::int64_t steps = 10;
  /// Power iterations before the first edge. One more follows each edge.
  std::int64_t power_steps = 5;
  /// Use the converged eigenvector for every edge, in place of power iterations.
  bool converged = false;
  /// The first vector, a number for each node, in the graph's memory. Null draws one from `seed`.
  RealPointer start = nullptr;
  std::uint64_t seed = 0;
  /// Whether to measure total resistance. By default it is measured only for a single graph that
  /// gains no nodes.
  std::optional<bool> verify = std::nullopt;
};

/// BORF: adds edges beside those of least Ollivier–Ricci curvature, and removes those of greatest,
/// in batches. CPU only.
struct BorfOptions {
  /// How many batches.
  std::int64_t steps = 3;
  /// The most edges that a batch adds.
  std::int64_t additions = 20;
  /// The edges that a batch removes, or all that there are.
  std::int64_t removals = 10;
  /// Whether to measure total resistance. By default it is measured only for a single graph that
  /// gains no nodes.
  std::optional<bool> verify = std::nullopt;
};

/// GTR: adds, one by one, the edges within a component that most lower total resistance.
struct GtrOptions {
  /// How many edges to add.
  std::int64_t steps = 10;
  /// Whether to score every pair, which allows at most 30,000 nodes, or only the pairs that random
  /// projections propose. The default is to score every pair up to 200 + 50·steps nodes, and at
  /// most 1,000.
  std::optional<bool> exact = std::nullopt;
  /// The seed, which matters only if not every pair is scored.
  std::uint64_t seed = 0;
  /// Whether to measure total resistance. By default it is measured only for a single graph that
  /// gains no nodes.
  std::optional<bool> verify = std::nullopt;
};

/// Replaces the edges with the Delaunay triangulation of a point for each node. CPU only.
struct DelaunayOptions {
  /// x and y of each node in turn. Null takes the first two principal components of the graph's
  /// features, which is a variant: the paper uses UMAP.
  RealPointer coordinates = nullptr;
  /// Whether to measure total resistance. By default it is measured only for a single graph that
  /// gains no nodes.
  std::optional<bool> verify = std::nullopt;
};

/// LASER: joins each node to the worst connected of the nodes at each distance up to a radius.
struct LaserOptions {
  /// The greatest distance that a new edge bridges, from 2 to 8.
  std::int64_t radius = 3;
  /// The share that a node picks of the nodes at each distance, above 0 and at most 1.
  double density = 0.5;
  /// Whether ties are broken at random. Otherwise the smaller node wins.
  bool random_ties = true;
  /// A graph whose result could have more edges is refused before the work.
  std::int64_t max_edges = 50'000'000;
  std::uint64_t seed = 0;
  /// Whether to measure total resistance. By default it is measured only for a single graph that
  /// gains no nodes.
  std::optional<bool> verify = std::nullopt;
};

/// Replaces the edges with the first nodes of a Cayley graph of SL(2, ℤ/m).
struct ExpanderOptions {
  /// Whether to measure total resistance. By default it is measured only for a single graph that
  /// gains no nodes.
  std::optional<bool> verify = std::nullopt;
  /// Keep the whole Cayley graph, whose spare nodes follow the input's.
  bool whole = false;
};

/// Joins every pair of nodes.
struct CompleteOptions {
  /// A result of more edges is refused before the work.
  std::int64_t max_edges = 50'000'000;
  /// Whether to measure total resistance. By default it is measured only for a single graph that
  /// gains no nodes.
  std::optional<bool> verify = std::nullopt;
};

/// Keeps every edge, and adds a node for each connected cluster, joined to its members and to the
/// clusters that it touches. The new nodes are then clustered in the same way, level by level.
struct HierarchyOptions {
  /// About how many nodes a cluster has. At least 2.
  double ratio = 8;
  /// The most levels to add. By default they go on until each component has one top node.
  std::optional<std::int64_t> levels = std::nullopt;
  std::uint64_t seed = 0;
  /// Whether to measure total resistance. By default it is measured only for a single graph that
  /// gains no nodes.
  std::optional<bool> verify = std::nullopt;
};

/// Replaces pairs of edges ab, cd by ac, bd. It keeps every degree and component, and lowers total
/// resistance.
struct SwapOptions {
  /// The most edges to remove, and to add. The default is 5% of the edges, and at least 2.
  std::optional<std::int64_t> alpha = std::nullopt;
  std::uint64_t seed = 0;
  /// Measure total resistance, and draw again until it falls.
  bool verify = true;
  /// Take the precise verification at any size, as RewireOptions::precise does.
  bool precise = false;
};

/// Any method, with its options.
using MethodOptions =
    std::variant<RewireOptions, SdrfOptions, FosrOptions, BorfOptions, GtrOptions, DelaunayOptions,
                 LaserOptions, ExpanderOptions, CompleteOptions, HierarchyOptions, SwapOptions>;

/// Every method, with its default options.
std::vector<MethodOptions> all_methods();

/// "goku", "goku-paper", "fosr" and so on.
std::string_view name(const MethodOptions& options);

/// Whether a context for `device` can run the method. Device::automatic can run them all, on host
/// arrays: it leaves to the CPU what its GPU lacks.
bool runs_on(const MethodOptions& options, Device device);

namespace detail {
template <Memory M>
BasicRewired<M> rewire(const Context&, const BasicGraphView<M>&, const MethodOptions&);
template <Memory M>
BasicRewiredBatch<M> rewire(const Context&, const BasicBatchView<M>&, const MethodOptions&);
}  // namespace detail

/// Rewires a graph by the method that `options` is for.
/// Throws DeviceError if the context cannot run the method.
template <Memory M, std::convertible_to<MethodOptions> Options>
BasicRewired<M> rewire(const Context& context, const BasicGraphView<M>& graph,
                       const Options& options) {
  return detail::rewire(context, graph, MethodOptions(options));
}

/// Rewires each graph of a batch by the method that `options` is for. An array among the options
/// has entries for all the batch's nodes.
template <Memory M, std::convertible_to<MethodOptions> Options>
BasicRewiredBatch<M> rewire(const Context& context, const BasicBatchView<M>& batch,
                            const Options& options) {
  return detail::rewire(context, batch, MethodOptions(options));
}

}  // namespace goku
