#pragma once

// Every rewiring method, described once. A method is a struct of options in goku/methods.hpp, a
// traits() and an options_of() here, and an apply() in a file of its own.

#include <optional>
#include <string_view>

#include "core/cost.hpp"
#include "core/options.hpp"
#include "core/tuning.hpp"
#include "goku/methods.hpp"
#include "rewire/goku/budget.hpp"

namespace goku {

enum class FeatureUse : std::uint8_t { ignored, optional, needed };

/// The type that a new edge gets. An edge of the input has the type 0.
enum class NewEdgeType : std::uint8_t {
  one,
  /// The number of the step that added the edge.
  step,
  /// 1 for an edge from a node to its parent, and 3 for any other.
  by_parent
};

/// How the graphs of a batch are rewired. For either of the last two ways, the function named below
/// needs an overload for the method's options, in a header that batch/rewire_batch.cpp includes.
enum class Batching : std::uint8_t {
  /// Each graph goes through the method alone.
  one_by_one,
  /// rewire_small() takes the graphs that suit dense algebra, and the others go one by one.
  small_graphs_at_once,
  /// rewire_together() takes the whole batch.
  all_at_once
};

struct MethodTraits {
  std::string_view name;
  /// The device `auto` decides by this estimate whether a call is worth starting a GPU.
  cost::Model cost;
  bool on_cuda = true;
  bool on_reference = false;
  /// Whether the method looks at the input's edges. If it does, weights that it would ignore are
  /// refused. If it does not, the protected edges are put back into its result afterwards.
  bool reads_edges = true;
  FeatureUse features = FeatureUse::ignored;
  NewEdgeType new_edge_type = NewEdgeType::one;
  /// Whether the method uses the edges' weights.
  bool takes_weights = false;
  /// Whether the method never removes an edge.
  bool only_adds = false;
  /// Whether the method adds nodes. It then returns their levels and parents.
  bool adds_nodes = false;
  /// The method has nothing to do if protection leaves it fewer edges than this to remove.
  Index least_free_edges = 0;
  /// Whether the method has nothing to do once every cycle consists of protected edges.
  bool needs_free_cycle = false;
  /// Whether the method can trade time for memory, as MemoryPlan::is_lean() describes.
  bool can_be_lean = false;
  Batching batching = Batching::one_by_one;
  /// Set by a method that joins every pair of nodes. A batch whose graphs have more pairs than this
  /// in all is refused before the work.
  std::optional<Index> most_pairs = std::nullopt;
};

/// Steps are numbered in 32 bits, and each costs a pass over the graph.
inline constexpr Range kStepRange{0, 1e7};
inline constexpr Range kEdgeCountRange{0, kMaxCount};

inline OptionInfo precise_info(bool& precise) {
  return {"precise", &precise, "take the slower, precise steps above 50,000 edges too"};
}

inline OptionInfo max_edges_info(Index& most) {
  return {"max_edges", &most, "refuse a larger result", kEdgeCountRange};
}

inline MethodTraits traits(const RewireOptions& options) {
  const bool only_adds = options.method == Method::goku_densify;
  const bool searches_features = options.method == Method::goku_features;
  const auto model = cost::Model::per_edge(searches_features ? 25 : cost::kRewire);
  const bool is_quick =
      may_be_rough(options) && !searches_features && options.guide == Guide::fiedler;
  const auto variant = [&](std::string_view name, FeatureUse features) {
    return MethodTraits{
        .name = name,
        .cost = is_quick ? model.above(kMostPreciseEdges, cost::kRoughRewire) : model,
        .on_reference = true,
        .features = features,
        .takes_weights = true,
        .only_adds = only_adds,
        .least_free_edges = only_adds ? 0 : 1,
        .needs_free_cycle = options.method == Method::goku_sparsify,
        // The search for nearest neighbours in the features, and the resistance guide's sketch,
        // each need large tables of their own.
        .can_be_lean = !searches_features && options.guide == Guide::fiedler,
        .batching =
            has_dense_path(options) ? Batching::small_graphs_at_once : Batching::one_by_one};
  };
  switch (options.method) {
    case Method::goku_paper:
      return variant("goku-paper", FeatureUse::optional);
    case Method::goku_densify:
      return variant("goku-densify", FeatureUse::ignored);
    case Method::goku_sparsify:
      return variant("goku-sparsify", FeatureUse::optional);
    case Method::goku_features:
      return variant("goku-features", FeatureUse::needed);
    default:
      return variant("goku", FeatureUse::optional);
  }
}

inline OptionList options_of(RewireOptions& o) {
  const bool adds = o.method != Method::goku_sparsify;
  return {{"alpha",
           &o.alpha,
           "edges that densification adds (default 4 to 5% of the input's; 20 for goku-paper)",
           {0, kMaxAlpha},
           adds},
          {"beta",
           &o.beta,
           "output edges as a share of the input's, above 0.5 (default 1; 0.8 for goku-sparsify)",
           {.least = 0.5, .most = 1, .excludes_least = true},
           o.method != Method::goku_densify},
          seed_info(o.seed),
          {"guide",
           Choice(o.guide, {Guide::fiedler, Guide::resistance}),
           "what picks the new edges, fiedler or resistance",
           {},
           adds && o.method != Method::goku_paper},
          {"pull",
           &o.pull,
           "how far features lead, from 0, which is goku, to 1 (default 1)",
           {0, 1},
           o.method == Method::goku_features},
          precise_info(o.precise)};
}

constexpr MethodTraits traits(const SdrfOptions& options) {
  return {.name = "sdrf",
          .cost = cost::Model::never_worth_a_gpu(),
          .on_cuda = false,
          .only_adds = !options.remove_above};
}

inline OptionList options_of(SdrfOptions& o) {
  return {{"steps", &o.steps, "edges to add", kStepRange},
          {"tau", &o.tau, "draw edges in proportion to exp(tau * gain); inf takes the best", {0}},
          {"remove_above", &o.remove_above,
           "each step also removes the most curved edge, if it is above this"},
          seed_info(o.seed)};
}

constexpr MethodTraits traits(const FosrOptions& options) {
  const double per_step = options.converged ? cost::kFiedler : 0.02;
  return {.name = "fosr",
          .cost = cost::Model::per_edge(per_step * double(options.steps)),
          .only_adds = true};
}

inline OptionList options_of(FosrOptions& o) {
  return {{"steps", &o.steps, "edges to add", kStepRange},
          {"power_steps", &o.power_steps, "power iterations before the first edge", kStepRange},
          {"converged", &o.converged, "use the converged eigenvector for every edge"},
          {"start", NodeArray{&o.start, 1},
           "the first vector, a number for each node (default random)"},
          seed_info(o.seed)};
}

constexpr MethodTraits traits(const BorfOptions&) {
  return {.name = "borf", .cost = cost::Model::never_worth_a_gpu(), .on_cuda = false};
}

inline OptionList options_of(BorfOptions& o) {
  return {{"steps", &o.steps, "batches", kStepRange},
          {"additions", &o.additions, "the most edges that a batch adds", kEdgeCountRange},
          {"removals", &o.removals, "the edges that a batch removes", kEdgeCountRange}};
}

constexpr MethodTraits traits(const GtrOptions& options) {
  const double exact_up_to = !options.exact   ? double(usually_exact_gtr(options.steps))
                             : *options.exact ? kInfinity
                                              : 0;
  return {
      .name = "gtr",
      .cost = cost::Model::per_edge(0.6 * double(options.steps)).cubic_up_to(exact_up_to, 5e-11),
      .only_adds = true};
}

inline OptionList options_of(GtrOptions& o) {
  return {{"steps", &o.steps, "edges to add", kStepRange},
          {"exact", &o.exact, "score every pair, and not only a sketch's best (default by size)"},
          seed_info(o.seed)};
}

constexpr MethodTraits traits(const DelaunayOptions& options) {
  return {.name = "delaunay",
          .cost = cost::Model::never_worth_a_gpu(),
          .on_cuda = false,
          .reads_edges = false,
          .features = options.coordinates ? FeatureUse::ignored : FeatureUse::needed};
}

inline OptionList options_of(DelaunayOptions& o) {
  return {{"coordinates", NodeArray{&o.coordinates, 2},
           "x and y for each node (default a PCA of the features)"}};
}

constexpr MethodTraits traits(const LaserOptions&) {
  return {.name = "laser",
          .cost = cost::Model::per_edge(8),
          .new_edge_type = NewEdgeType::step,
          .only_adds = true};
}

inline OptionList options_of(LaserOptions& o) {
  return {{"radius", &o.radius, "the greatest distance to bridge", {2, 8}},
          {"density",
           &o.density,
           "the share to pick of the nodes at each distance",
           {.least = 0, .most = 1, .excludes_least = true}},
          {"random_ties", &o.random_ties, "break ties at random"},
          max_edges_info(o.max_edges),
          seed_info(o.seed)};
}

constexpr MethodTraits traits(const ExpanderOptions& options) {
  return {.name = "expander",
          .cost = cost::Model::never_worth_a_gpu(),
          .reads_edges = false,
          .adds_nodes = options.whole};
}

inline OptionList options_of(ExpanderOptions& o) {
  return {{"whole", &o.whole, "keep the whole Cayley graph, with its spare nodes as new ones"}};
}

constexpr MethodTraits traits(const CompleteOptions& options) {
  return {.name = "complete",
          .cost = cost::Model::never_worth_a_gpu(),
          .only_adds = true,
          .most_pairs = options.max_edges};
}

inline OptionList options_of(CompleteOptions& o) { return {max_edges_info(o.max_edges)}; }

constexpr MethodTraits traits(const HierarchyOptions& options) {
  return {
      .name = "hierarchy",
      .cost = cost::Model::per_edge(0.3),
      .new_edge_type = NewEdgeType::by_parent,
      .takes_weights = true,
      .only_adds = true,
      .adds_nodes = true,
      // Total resistance is measured one graph at a time.
      .batching = options.verify.value_or(false) ? Batching::one_by_one : Batching::all_at_once};
}

inline OptionList options_of(HierarchyOptions& o) {
  return {{"ratio", &o.ratio, "about how many nodes a cluster has", {2, kMaxCount}},
          {"levels",
           &o.levels,
           "the most levels to add (default until each component has one top node)",
           {1, kMaxCount}},
          seed_info(o.seed)};
}

constexpr MethodTraits traits(const SwapOptions&) {
  return {.name = "swap", .cost = cost::Model::per_edge(cost::kRewire), .least_free_edges = 2};
}

inline OptionList options_of(SwapOptions& o) {
  return {{"alpha",
           &o.alpha,
           "edges to remove, and to add, in pairs (default 5% of the input's)",
           {2, kMaxAlpha}},
          seed_info(o.seed),
          precise_info(o.precise)};
}

MethodTraits traits_of(const MethodOptions& method);
/// The method's options_of(), followed by `verify`, which every method has.
OptionList method_options(MethodOptions& method);

/// The method of that name with its default options, if there is one.
std::optional<MethodOptions> method_named(std::string_view name);

/// Throws InputError for an option out of range, or features that are needed and missing.
void check_method(MethodOptions method, bool has_features);

/// The method with each of its arrays replaced by change(name, array, columns).
MethodOptions with_node_arrays(
    MethodOptions method,
    const std::function<RealPointer(const char*, RealPointer, Index)>& change);

}  // namespace goku
