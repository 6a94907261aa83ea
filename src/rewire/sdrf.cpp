// Stochastic discrete Ricci flow (Topping et al. 2022).

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "analysis/curvature/forman_tracker.hpp"
#include "core/random.hpp"
#include "rewire/edit_of.hpp"

namespace goku::cpu {
namespace {

/// A group of candidates: the non-edges from `node` to any of `others`. Adding any one of them
/// would give the edge to be supported the same `counts`.
struct Fan {
  Id node;
  std::span<const Id> others;
  FormanCounts counts;
};

/// The pairs whose edge could support an edge uv, that is, raise its curvature. If u and v are
/// hubs, there are too many pairs to list, but they fall into a few fans for each neighbour.
///
/// P holds the neighbours of u alone, and Q those of v alone. The count of a node of P or Q is its
/// number of neighbours in the other set.
class Candidates {
 public:
  Candidates(const EditableGraph& graph, FormanCounter& counter, NodePair edge)
      : graph_(graph), counter_(counter), ends_{edge.u, edge.v} {
    now_ = counter.count(edge.u, edge.v);
    histogram_.resize(now_.most + 1);
    for (int side = 0; side < 2; ++side) {
      for (const Id node : graph.neighbours(ends_[side])) {
        if (side == 0 && counter.is_common(node)) common_.push_back(node);
        if (!is_on(side, node)) continue;
        const Id tally = counter.tally(node);
        ++histogram_[tally];
        classes_[side][tally == 0 ? 0 : (tally < now_.most ? 1 : 2)].push_back(node);
      }
    }
    for (int side = 0; side < 2; ++side) {
      for (const std::vector<Id>& members : classes_[side]) {
        for (const Id node : members) add_fans(side, node);
      }
    }
    for (std::size_t i = 0; i < common_.size(); ++i) {
      add_fan(common_[i], std::span(common_).subspan(i + 1), now_);
    }
  }
  Candidates(const Candidates&) = delete;
  Candidates& operator=(const Candidates&) = delete;

  /// The smallest pair of those with the greatest gain.
  [[nodiscard]] std::optional<NodePair> best() const {
    std::optional<NodePair> best;
    FormanCounts top{};
    for (const Fan& fan : fans_) {
      const auto order = best ? compare_curvatures(fan.counts, top) : std::strong_ordering::greater;
      const Id other = order < 0 ? kNone : nth_free(fan, 0);
      if (other == kNone || (order == 0 && *best < NodePair(fan.node, other))) continue;
      best = NodePair(fan.node, other);
      top = fan.counts;
    }
    return best;
  }

  /// A pair drawn with probability ∝ exp(τ·gain).
  [[nodiscard]] std::optional<NodePair> draw(double tau, Bits bits) const {
    std::vector<Index> sizes(fans_.size());
    double top = -kInfinity;
    for (std::size_t i = 0; i < fans_.size(); ++i) {
      sizes[i] = count_free(fans_[i]);
      if (sizes[i] > 0) top = larger(top, fans_[i].counts.curvature());
    }
    if (top == -kInfinity) return std::nullopt;
    std::vector<double> sums(fans_.size());
    double total = 0;
    for (std::size_t i = 0; i < fans_.size(); ++i) {
      if (sizes[i] > 0) total += sizes[i] * std::exp(tau * (fans_[i].counts.curvature() - top));
      sums[i] = total;
    }
    const Index i =
        std::lower_bound(sums.begin(), sums.end(), total * unit_interval(bits.low)) - sums.begin();
    return NodePair(fans_[i].node, nth_free(fans_[i], Index(bits.high % sizes[i])));
  }

 private:
  /// Side 0 is P, and side 1 is Q.
  [[nodiscard]] bool is_on(int side, Id node) const {
    return side == 0 ? counter_.in_p(node) : counter_.in_q(node);
  }

  void add_fan(Id node, std::span<const Id> others, const FormanCounts& counts) {
    if (!others.empty()) fans_.push_back({node, others, counts});
  }

  void add_fans(int side, Id node) {
    add_fan(node, common_, now_);
    add_fan(node, {&ends_[1 - side], 1}, with_triangle(side, node));
    if (side == 1) return;
    // An edge from P to Q raises the counts of both its ends. The curvature depends only on whether
    // each count was 0, or was the largest count.
    for (const std::vector<Id>& others : classes_[1]) {
      if (others.empty()) continue;
      FormanCounts counts = now_;
      for (const Id tally : {counter_.tally(node), counter_.tally(others[0])}) {
        counts.squares += Id(tally == 0);
        counts.most = larger(counts.most, tally + 1);
      }
      add_fan(node, others, counts);
    }
  }

  /// The counts of uv after `node` is joined to the other end too, which moves it out of P or Q.
  FormanCounts with_triangle(int side, Id node) {
    const auto move_counts = [&](Id by) {
      if (counter_.tally(node) == 0) return;
      histogram_[counter_.tally(node)] -= by;
      histogram_[0] += by;
      for (const Id other : graph_.neighbours(node)) {
        if (!is_on(1 - side, other)) continue;
        histogram_[counter_.tally(other)] -= by;
        histogram_[counter_.tally(other) - 1] += by;
      }
    };
    const Id kept = graph_.degree(ends_[side]);
    const Id raised = graph_.degree(ends_[1 - side]) + 1;
    const Id zeros = histogram_[0];
    move_counts(1);
    FormanCounts counts{smaller(kept, raised), larger(kept, raised), now_.triangles + 1,
                        now_.squares - (histogram_[0] - zeros), now_.most};
    while (counts.most > 0 && histogram_[counts.most] == 0) --counts.most;
    move_counts(-1);
    return counts;
  }

  [[nodiscard]] Index count_free(const Fan& fan) const {
    const auto list = graph_.neighbours(fan.node);
    Index count = std::ssize(fan.others);
    intersect(list.data(), list.data() + list.size(), fan.others.data(), fan.others.data() + count,
              [&](const Id*, const Id*) { return --count > 0; });
    return count;
  }

  [[nodiscard]] Id nth_free(const Fan& fan, Index n) const {
    for (const Id other : fan.others) {
      if (!graph_.has(fan.node, other) && n-- == 0) return other;
    }
    return kNone;
  }

  const EditableGraph& graph_;
  const FormanCounter& counter_;
  std::array<Id, 2> ends_;
  FormanCounts now_{};
  std::vector<Id> common_;
  /// The nodes of P and of Q, each in three classes: a count of 0, a count between 0 and the
  /// largest, and the largest count.
  std::array<std::array<std::vector<Id>, 3>, 2> classes_;
  /// How many nodes of P and Q have each count.
  std::vector<Id> histogram_;
  std::vector<Fan> fans_;
};

}  // namespace

template <>
Edit apply(Backend& backend, const InputGraph& input, const FeatureTable&,
           const SdrfOptions& options) {
  const Edges& edges = input.edges;
  FormanTracker tracker(backend, edges, make_adjacency(backend, edges), input.is_protected);
  const EditableGraph& graph = tracker.graph();
  const Random random{options.seed, Purpose::sdrf};
  std::vector<Id> steps;
  backend.progress.enter("sdrf");
  for (Index step = 1; step <= options.steps && tracker.least() != kNone; ++step) {
    const Candidates candidates(graph, tracker.counter(), graph.ends(tracker.least()));
    const auto pair = options.tau == kInfinity ? candidates.best()
                                               : candidates.draw(options.tau, random.bits(step));
    if (pair) {
      tracker.add(*pair);
      steps.push_back(Id(step));
    }
    if (options.remove_above && tracker.greatest() != kNone &&
        tracker.curvature(tracker.greatest()) > *options.remove_above) {
      tracker.remove(tracker.greatest());
    } else if (!pair) {
      break;
    }
    backend.progress.tick();
  }
  Edit edit = edit_of(backend, edges, graph, steps);
  if (!options.remove_above) warn_of_early_end(edit, std::ssize(steps), options.steps);
  return edit;
}

}  // namespace goku::cpu
