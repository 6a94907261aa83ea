#pragma once

// The method's numbers and words, which every device shares.

#include <cfloat>
#include <string>
#include <vector>

#include "core/types.hpp"
#include "goku/rewire.hpp"

namespace goku {

inline constexpr Index kCandidatesPerEdge = 16;
static_assert(4 * kCandidatesPerEdge * kMaxAlpha <= kMaxCount);
/// More rounds over-shrink some weights.
inline constexpr int kBalanceRounds = 3;
/// The gain in weighted degree that a node keeps through balancing, as a share of the RMS degree.
/// With none, a leaf pays for its new edges with the one to its hub, and on a graph of hubs and
/// leaves total resistance rises.
inline constexpr double kDegreeAllowance = 0.01;
inline constexpr int kMaxDraws = 8;
/// The RMS relative error of the resistances that rewiring samples by.
inline constexpr double kRewireResistanceError = 0.09;

/// Throws InputError.
void check_options(const RewireOptions& options);
void check_features(const RewireOptions& options, const Features& features, Index nodes);

/// 0 for all but goku-features.
double pull_of(const RewireOptions& options);
/// The most edges that features may add to the latent graph.
Index most_proposals(const RewireOptions& options, Index nodes, Index edges);

/// Records the recall of the search for neighbours, which is empty where the features are constant.
void report_search(std::optional<double> recall, RewireReport& report);

/// 5% of the edges, or one in `edges_per_new`.
GOKU_HOST_DEVICE inline Index default_alpha(Index edges, Index edges_per_new = 20) {
  return larger<Index>(2, (edges + edges_per_new / 2) / edges_per_new);
}

/// The most new edges that a node takes. The Fiedler vector often sits on a few nodes, which would
/// otherwise get most of them, and become the next bottlenecks.
struct GainCap {
  /// Above 0 only where more edges than the default were asked for, and did not fit.
  Index slack = 0;

  /// Four lets a leaf become an ordinary node. Any other may double its degree.
  [[nodiscard]] GOKU_HOST_DEVICE Index of(Id degree) const { return larger<Id>(4, degree) + slack; }
  /// False, unless α is above the default. It rises by an eighth once that is more than 1, so that
  /// any α takes few rounds.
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
  /// Negative for a share of the edges.
  Index alpha;
  /// That share is one in this many. The resistance guide's edges move the spectrum more.
  Index edges_per_new;
  double beta;
  bool keeps_forest;
  bool must_improve;
  int draws;

  explicit BudgetRule(const RewireOptions& options);

  /// Past the number of pairs, a larger α could only cost memory.
  [[nodiscard]] GOKU_HOST_DEVICE Index first_alpha(Index nodes, Index edges) const {
    return smaller(alpha < 0 ? default_alpha(edges, edges_per_new) : alpha,
                   larger<Index>(2, nodes * (nodes - 1) / 2));
  }
  /// ⌊β·m⌋, nudged up so that 0.7 × 90 is 63.
  [[nodiscard]] GOKU_HOST_DEVICE Index asked(Index edges) const {
    return static_cast<Index>(beta * static_cast<double>(edges) * (1 + 4 * DBL_EPSILON));
  }
  [[nodiscard]] GOKU_HOST_DEVICE Budget budget(Index nodes, Index edges, Index components) const {
    return {first_alpha(nodes, edges), larger(asked(edges), keeps_forest ? nodes - components : 0),
            must_improve, draws};
  }
};

/// Adds a warning where a spanning forest has more than ⌊β·m⌋ edges.
Budget make_budget(const RewireOptions& options, Index nodes, Index edges, Index components,
                   std::vector<std::string>& warnings);

/// How many nodes have 16α pairs among them.
Index published_candidate_nodes(Index alpha, Index nodes);

std::string changed_components_warning(Index before, Index after);

/// Records that the output is the input, and why. `tried` is whether any draw differed from it.
void mark_unchanged(RewireReport& report, bool tried);

/// A node's weight as the end of a candidate: (1 + |f_u|/mean |f|)/(deg u)². A later round makes up
/// for a few nodes having had nearly all of that, so there the weights are equal.
GOKU_HOST_DEVICE inline double propensity_of(double f_u, double mean, Id degree, int round) {
  if (round > 0) return 1;
  return (1 + (mean > 0 ? larger(f_u, -f_u) / mean : 0)) / square(double(degree));
}

/// Ends whose f differ by only rounding are twins, and get no edge.
GOKU_HOST_DEVICE inline double separation(double f_u, double f_v) {
  const double gap = larger(f_u - f_v, f_v - f_u);
  return gap > 1e-9 * larger(f_u + f_v, -f_u - f_v) ? gap : 0;
}

}  // namespace goku
