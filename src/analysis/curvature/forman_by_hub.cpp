// Forman's counts on the CPU, for all the edges uv of one node v together, where v has the higher
// degree. The neighbours that a node k shares with v are then listed once, and serve every u beside
// k. What is left is one step for each 4-cycle.

#include <span>
#include <vector>

#include "analysis/curvature/forman.hpp"
#include "backend/team.hpp"

namespace goku::cpu {
namespace {

class HubCounter {
 public:
  void count(const Adjacency& graph, Id v, const Buffer<FormanCounts>& out) {
    nodes_.resize(graph.rows.count);
    const std::span<const Id> around = neighbours(graph, v);
    for (Id i = 0; i < std::ssize(around); ++i) nodes_[around[i]].place = i;
    tally_.assign(around.size(), 0);
    shared_.clear();
    for (Id i = 0; i < std::ssize(around); ++i) {
      const Id u = around[i];
      if (std::pair(graph.rows.length(u), u) > std::pair(std::ssize(around), v)) continue;
      out[graph.edge[graph.rows.begin(v) + i]] = count_edge(graph, u, v);
    }
    for (const Id l : around) nodes_[l].place = kNone;
  }

 private:
  struct Node {
    /// Among v's neighbours.
    Id place = kNone;
    /// The v for which `shared_` lists the places of this node's neighbours, and where.
    Id listed_for = kNone;
    Index begin = 0;
    Index end = 0;
  };

  /// The tally of a neighbour of v that is not in Q. It stays negative however often it is counted.
  static constexpr Id kNotInQ = INT32_MIN;

  static std::span<const Id> neighbours(const Adjacency& graph, Id u) {
    return {graph.neighbour.data() + graph.rows.begin(u), std::size_t(graph.rows.length(u))};
  }

  const Node& list_shared(const Adjacency& graph, Id k, Id v) {
    Node& node = nodes_[k];
    if (std::exchange(node.listed_for, v) == v) return node;
    node.begin = std::ssize(shared_);
    const auto own = neighbours(graph, k);
    const auto around = neighbours(graph, v);
    // A binary search takes about this many steps of a scan.
    if (own.size() > 32 * around.size()) {
      intersect(own.data(), own.data() + own.size(), around.data(), around.data() + around.size(),
                [&](const Id*, const Id* l) {
                  shared_.push_back(Id(l - around.data()));
                  return true;
                });
    } else {
      shared_.resize(shared_.size() + own.size());
      Id* to = &shared_[node.begin];
      for (const Id l : own) to += Index((*to = nodes_[l].place) != kNone);
      shared_.resize(to - shared_.data());
    }
    node.end = std::ssize(shared_);
    return node;
  }

  FormanCounts count_edge(const Adjacency& graph, Id u, Id v) {
    const auto own = neighbours(graph, u);
    FormanCounts counts{Id(own.size()), Id(graph.rows.length(v)), 0, 0, 0};
    const auto set_outside_q = [&](Id tally) {
      for (const Id k : own) {
        const Id place = nodes_[k == v ? u : k].place;
        if (place != kNone) tally_[place] = tally;
      }
    };
    set_outside_q(kNotInQ);
    Index steps = 0;
    for (const Id k : own) {
      counts.triangles += Id(nodes_[k].place != kNone);
      if (k == v || nodes_[k].place != kNone) continue;
      const Node& node = list_shared(graph, k, v);
      Id in_q = 0;
      for (const Id place : std::span(shared_).subspan(node.begin, node.end - node.begin)) {
        const Id tally = ++tally_[place];
        in_q += Id(tally > 0);
        counts.squares += Id(tally == 1);
        counts.most = larger(counts.most, tally);
      }
      counts.squares += Id(in_q > 0);
      counts.most = larger(counts.most, in_q);
      steps += node.end - node.begin;
    }
    // Clearing sixteen tallies takes as long as one step.
    if (16 * steps > std::ssize(tally_)) {
      std::fill(tally_.begin(), tally_.end(), 0);
      return counts;
    }
    for (const Id k : own) {
      for (Index i = nodes_[k].begin; nodes_[k].listed_for == v && i < nodes_[k].end; ++i)
        tally_[shared_[i]] = 0;
    }
    set_outside_q(0);
    return counts;
  }

  std::vector<Node> nodes_;
  std::vector<Id> shared_;
  std::vector<Id> tally_;
};

}  // namespace

Buffer<FormanCounts> forman_counts(Backend& backend, const Edges& edges,
                                   const Adjacency& adjacency) {
  backend.progress.enter("curvature");
  const auto out = allocate<FormanCounts>(backend, edges.count());
  std::vector<HubCounter> workers;
  share_runs(backend, edges.nodes, 64, 100 * edges.count(), workers,
             [&](Index thread, Index v) { workers[thread].count(adjacency, Id(v), out); });
  return out;
}

}  // namespace goku::cpu
