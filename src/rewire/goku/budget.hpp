#pragma once

// How many edges GOKU adds and keeps, and how often it draws. Every device shares this.

#include <cfloat>
#include <string>
#include <vector>

#include "core/types.hpp"
#include "goku/rewire.hpp"
#include "rewire/protection.hpp"

namespace goku {

/// The paper's ratio of candidates to new edges.
inline constexpr Index kCandidatesPerEdge = 16;
static_assert(4 * kCandidatesPerEdge * kMaxAlpha <= kMaxCount);
/// The most draws. By the last draw α has halved three times, and a graph whose total resistance
/// still does not fall is a star or the like.
inline constexpr int kMaxDraws = 8;

/// How strongly the features steer the rewiring. It is 0 for every method but goku-features.
double pull_of(const RewireOptions& options);
/// The most edges that features may add to the latent graph.
Index most_proposals(const RewireOptions& options, Index nodes, Index edges);

/// How many nearest neighbours to find for each node, so that they form about twice as many pairs
/// as the graph has edges.
inline int neighbours_wanted(Index nodes, Index edges) {
  return int(smaller<Index>(larger<Index>(5, divide_up(3 * edges, nodes)), 32));
}

/// The default number of new edges, α: one for every `edges_per_new` edges, and at least 2.
GOKU_HOST_DEVICE inline Index default_alpha(Index edges, Index edges_per_new = 20) {
  return larger<Index>(2, (edges + edges_per_new / 2) / edges_per_new);
}

/// The most new edges that a node takes. The Fiedler vector often sits on a few nodes, which would
/// otherwise get most of them, and become the next bottlenecks.
struct GainCap {
  /// Extra edges that every node may take. It rises above 0 only if α is above the default and the
  /// new edges did not fit under the cap.
  Index slack = 0;

  /// A node may gain four edges, which lets a leaf become an ordinary node. A node of higher degree
  /// may double its degree.
  [[nodiscard]] GOKU_HOST_DEVICE Index of(Id degree) const { return larger<Id>(4, degree) + slack; }
  /// Raises the cap and returns true if α is above the default. The slack rises by 1, or by an
  /// eighth of itself once that is more, so that any α is reached in few rounds.
  GOKU_HOST_DEVICE bool try_raise(Index alpha, Index edges) {
    if (alpha <= default_alpha(edges)) return false;
    slack += larger<Index>(1, slack / 8);
    return true;
  }
};

/// How many edges to add and to keep.
struct Budget {
  Index first_alpha;
  Index kept;
  /// Whether total resistance has to fall.
  bool must_improve;
  int draws;

  /// α halves after every second draw.
  [[nodiscard]] GOKU_HOST_DEVICE Index alpha(int draw) const {
    return smaller(first_alpha, larger<Index>(1, first_alpha >> (draw / 2)));
  }
};

/// The options, as a kernel can apply them to each graph of a batch.
struct BudgetRule {
  /// The number of edges to add. A negative value means a share of the graph's edges.
  Index alpha;
  /// That share is one new edge for this many edges. The resistance guide adds fewer edges, because
  /// its edges move the spectrum more.
  Index edges_per_new;
  double beta;
  bool keeps_forest;
  bool must_improve;
  int draws;

  explicit BudgetRule(const RewireOptions& options);

  /// The α of the first draw. It is capped at the number of pairs, since more would only cost
  /// memory.
  [[nodiscard]] GOKU_HOST_DEVICE Index first_alpha(Index nodes, Index edges) const {
    return smaller(alpha < 0 ? default_alpha(edges, edges_per_new) : alpha,
                   larger<Index>(2, nodes * (nodes - 1) / 2));
  }
  /// ⌊β·m⌋. The product is nudged up against rounding, so that 0.7 × 90 gives 63.
  [[nodiscard]] GOKU_HOST_DEVICE Index asked(Index edges) const {
    return static_cast<Index>(beta * static_cast<double>(edges) * (1 + 4 * DBL_EPSILON));
  }
  [[nodiscard]] GOKU_HOST_DEVICE Budget budget(Index nodes, Index edges, Index components,
                                               Protection protection) const {
    const Index least = keeps_forest ? nodes - components + protection.cycles : protection.edges;
    return {first_alpha(nodes, edges), larger(asked(edges), least), must_improve, draws};
  }
  /// The warning for a graph that has to keep more than ⌊β·m⌋ edges.
  [[nodiscard]] std::string warning(Index edges, Index kept) const;
};

/// Adds a warning where more than ⌊β·m⌋ edges must stay.
Budget make_budget(const RewireOptions& options, Index nodes, Index edges, Index components,
                   Protection protection, std::vector<std::string>& warnings);

/// The steps that ask for less accuracy than the precise ones, to save time on a large graph.
struct RoughSteps {
  /// The guide comes from four random probes, and not from Lanczos.
  bool guide = false;
  /// The latent graph's resistances are local estimates, and need no solve.
  bool resistances = false;
  /// Total resistance is estimated from four probes at a time. Their solves give bounds on the
  /// values, and need not converge.
  bool verify = false;

  [[nodiscard]] bool any() const { return guide || resistances || verify; }
  /// The names of the steps that are rough, for RewireReport::rough_steps.
  [[nodiscard]] std::vector<std::string> names() const;
};

/// False where the options rule out every rough step, whatever the graph.
bool may_be_rough(const RewireOptions& options);
/// Which steps can be rough on a large graph whose weights lie in [least_weight, most_weight].
RoughSteps choose_rough_steps(const RewireOptions& options, const Budget& budget, Index edges,
                              double least_weight, double most_weight);
/// Whether local estimates of the resistances are good enough to sample by. `thinness` is the
/// input's total resistance, divided by the total it would have if each pair's resistance were
/// 1/d_u + 1/d_v, as nearly holds on an expander. `has_exact` is whether the local estimates can be
/// averaged with the input's exact resistances.
bool suits_local_resistances(double thinness, bool has_exact);

/// The fewest nodes that have 16α pairs among them, but at most `nodes`.
Index published_candidate_nodes(Index alpha, Index nodes);

/// Whether these options allow the dense path, in which one team of threads rewires each small
/// graph.
inline bool has_dense_path(const RewireOptions& options) {
  return options.method != Method::goku_paper && options.guide == Guide::fiedler &&
         pull_of(options) == 0;
}

}  // namespace goku
