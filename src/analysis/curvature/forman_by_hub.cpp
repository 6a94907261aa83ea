// The counts of Balanced Forman curvature on the CPU; FormanCounts defines them and the sets P and
// Q. All the edges uv at which v has the higher degree are counted together. The neighbours that a
// node k shares with v are then listed once, and serve every neighbour u of k. The remaining work
// is one step for each edge of each 4-cycle.

#include <utility>
#include <vector>

#include "analysis/curvature/forman.hpp"
#include "analysis/curvature/shared_neighbours.hpp"
#include "backend/team.hpp"

namespace goku::cpu {
namespace {

class HubCounter {
 public:
  /// Counts the arc's edge if the arc leads to the end of lower degree. The arcs must come in
  /// increasing order.
  void count(const Adjacency& graph, Index arc, const Buffer<FormanCounts>& out) {
    while (graph.rows.end(v_) <= arc) ++v_;
    const Id u = graph.neighbour[arc];
    if (!is_lower_end(graph, u, v_)) return;
    if (std::exchange(listed_, v_) != v_) {
      shared_.list(graph, v_);
      tally_.assign(graph.rows.length(v_), 0);
    }
    out[graph.edge[arc]] = count_edge(graph, u, v_);
  }

 private:
  /// The tally of a neighbour of v that is not in Q. It stays negative however often it is counted.
  static constexpr Id kNotInQ = INT32_MIN;

  FormanCounts count_edge(const Adjacency& graph, Id u, Id v) {
    const auto own = neighbours_of(graph, u);
    const auto in_p = [&](Id k) { return k != v && shared_.place(k) == kNone; };
    const auto set_outside_q = [&](Id tally) {
      for (const Id k : own) {
        if (!in_p(k)) tally_[shared_.place(k == v ? u : k)] = tally;
      }
    };
    Id triangles = Id(own.size()) - 1;
    Id squares = 0;
    Id most = 0;
    const auto note = [&](Id count) {
      squares += Id(count > 0);
      most = larger(most, count);
    };
    set_outside_q(kNotInQ);
    Index steps = 0;
    for (const Id k : own) {
      if (!in_p(k)) continue;
      --triangles;
      Id in_q = 0;
      for (const Id place : shared_.places_beside(k)) in_q += Id(++tally_[place] > 0);
      note(in_q);
      steps += std::ssize(shared_.places_beside(k));
    }
    // The tallies are read and cleared either all in order, or by repeating the steps above. Four
    // tallies in order take as long as one step.
    if (4 * steps > std::ssize(tally_)) {
      for (Id& tally : tally_) note(std::exchange(tally, 0));
    } else {
      for (const Id k : own) {
        if (!in_p(k)) continue;
        for (const Id place : shared_.places_beside(k)) note(std::exchange(tally_[place], 0));
      }
      set_outside_q(0);
    }
    return {Id(own.size()), Id(graph.rows.length(v)), triangles, squares, most};
  }

  Id v_ = 0;
  Id listed_ = kNone;
  SharedNeighbours shared_;
  std::vector<Id> tally_;
};

}  // namespace

Buffer<FormanCounts> forman_counts(Backend& backend, const Edges& edges,
                                   const Adjacency& adjacency) {
  backend.progress.enter("curvature");
  const auto out = allocate<FormanCounts>(backend, edges.count());
  std::vector<HubCounter> workers;
  // A hub may have most of the work, so the threads take runs of arcs and not of nodes. Several
  // threads then share a hub, and a call can report progress and be cancelled in the middle of a
  // hub.
  share_runs(backend, adjacency.rows.entries, 256, 100 * edges.count(), workers,
             [&](Index thread, Index arc) {
               vectorized<4>(backend.simd(), [&] { workers[thread].count(adjacency, arc, out); });
             });
  return out;
}

}  // namespace goku::cpu
