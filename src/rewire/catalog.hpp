#pragma once

// Every rewiring method, described once. A method is a struct of options in goku/methods.hpp, a
// traits() and an options_of() here, and an apply() in a file of its own.

#include <optional>
#include <string_view>

#include "core/options.hpp"
#include "goku/methods.hpp"

namespace goku {

enum class FeatureUse : std::uint8_t { ignored, optional, needed };

struct MethodTraits {
  std::string_view name;
  bool on_cuda = true;
  bool on_reference = false;
  /// Whether it looks at the input's edges. If so, it refuses weights that it would ignore.
  bool reads_edges = true;
  FeatureUse features = FeatureUse::ignored;
  /// Whether a new edge's type is the step that added it, and not 1.
  bool types_are_steps = false;
  bool takes_weights = false;
  bool only_adds = false;
  bool adds_nodes = false;
};

/// Steps are numbered in 32 bits, and each costs a pass over the graph.
inline constexpr Range kStepRange{0, 1e7};
inline constexpr Range kEdgeCountRange{0, kMaxCount};

inline OptionInfo max_edges_info(Index& most) {
  return {"max_edges", &most, "refuse a larger result", kEdgeCountRange};
}

constexpr MethodTraits traits(const RewireOptions& options) {
  const auto variant = [&](std::string_view name, FeatureUse features) {
    return MethodTraits{.name = name,
                        .on_reference = true,
                        .features = features,
                        .takes_weights = true,
                        .only_adds = options.method == Method::goku_densify};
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
           o.method == Method::goku_features}};
}

constexpr MethodTraits traits(const SdrfOptions& options) {
  return {.name = "sdrf", .on_cuda = false, .only_adds = !options.remove_above};
}

inline OptionList options_of(SdrfOptions& o) {
  return {{"steps", &o.steps, "edges to add", kStepRange},
          {"tau", &o.tau, "draw edges in proportion to exp(tau * gain); inf takes the best", {0}},
          {"remove_above", &o.remove_above,
           "each step also removes the most curved edge, if it is above this"},
          seed_info(o.seed)};
}

constexpr MethodTraits traits(const FosrOptions&) { return {.name = "fosr", .only_adds = true}; }

inline OptionList options_of(FosrOptions& o) {
  return {{"steps", &o.steps, "edges to add", kStepRange},
          {"power_steps", &o.power_steps, "power iterations before the first edge", kStepRange},
          {"converged", &o.converged, "use the converged eigenvector for every edge"},
          {"start", NodeArray{&o.start, 1},
           "the first vector, a number for each node (default random)"},
          seed_info(o.seed)};
}

constexpr MethodTraits traits(const BorfOptions&) { return {.name = "borf", .on_cuda = false}; }

inline OptionList options_of(BorfOptions& o) {
  return {{"steps", &o.steps, "batches", kStepRange},
          {"additions", &o.additions, "the most edges that a batch adds", kEdgeCountRange},
          {"removals", &o.removals, "the edges that a batch removes", kEdgeCountRange}};
}

constexpr MethodTraits traits(const GtrOptions&) { return {.name = "gtr", .only_adds = true}; }

inline OptionList options_of(GtrOptions& o) {
  return {{"steps", &o.steps, "edges to add", kStepRange},
          {"exact", &o.exact, "score every pair, and not only a sketch's best (default by size)"},
          seed_info(o.seed)};
}

constexpr MethodTraits traits(const DelaunayOptions& options) {
  return {.name = "delaunay",
          .on_cuda = false,
          .reads_edges = false,
          .features = options.coordinates ? FeatureUse::ignored : FeatureUse::needed};
}

inline OptionList options_of(DelaunayOptions& o) {
  return {{"coordinates", NodeArray{&o.coordinates, 2},
           "x and y for each node (default a PCA of the features)"}};
}

constexpr MethodTraits traits(const LaserOptions&) {
  return {.name = "laser", .types_are_steps = true, .only_adds = true};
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
  return {.name = "expander", .reads_edges = false, .adds_nodes = options.whole};
}

inline OptionList options_of(ExpanderOptions& o) {
  return {{"whole", &o.whole, "keep the whole Cayley graph, with its spare nodes as new ones"}};
}

constexpr MethodTraits traits(const CompleteOptions&) {
  return {.name = "complete", .only_adds = true};
}

inline OptionList options_of(CompleteOptions& o) { return {max_edges_info(o.max_edges)}; }

constexpr MethodTraits traits(const HierarchyOptions&) {
  return {.name = "hierarchy", .takes_weights = true, .only_adds = true, .adds_nodes = true};
}

inline OptionList options_of(HierarchyOptions& o) {
  return {{"ratio", &o.ratio, "about how many nodes a cluster has", {2, kMaxCount}},
          {"levels",
           &o.levels,
           "the most levels to add (default until each component has one top node)",
           {1, kMaxCount}},
          seed_info(o.seed)};
}

constexpr MethodTraits traits(const SwapOptions&) { return {.name = "swap"}; }

inline OptionList options_of(SwapOptions& o) {
  return {{"alpha",
           &o.alpha,
           "edges to remove, and to add, in pairs (default 5% of the input's)",
           {2, kMaxAlpha}},
          seed_info(o.seed)};
}

MethodTraits traits_of(const MethodOptions& method);
/// Its options_of(), and `verify`, which every method has.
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
