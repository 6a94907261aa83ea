#include "analysis/curvature/forman_tracker.hpp"

#include <algorithm>

#include "backend/team.hpp"

namespace goku::cpu {

FormanTracker::FormanTracker(Backend& backend, const Edges& edges, const Adjacency& adjacency,
                             Buffer<std::uint8_t> is_protected)
    : backend_(backend),
      graph_(edges, adjacency),
      is_protected_(std::move(is_protected)),
      counts_(download(backend, forman_counts(backend, edges, adjacency))),
      counters_(1) {
  replay_all();
}

void FormanTracker::add(NodePair pair) {
  clear_counters();
  graph_.add(pair);
  counts_.push_back(counter().count(pair.u, pair.v));
  if (2 * counts_.size() > winners_.size()) replay_all();
  recount(edges_near(pair));
}

void FormanTracker::remove(Id edge) {
  clear_counters();
  graph_.remove(edge);
  replay(edge);
  recount(edges_near(graph_.ends(edge)));
}

FormanCounter& FormanTracker::counter(Index thread) {
  if (!counters_[thread]) counters_[thread] = std::make_unique<FormanCounter>(graph_);
  return *counters_[thread];
}

void FormanTracker::clear_counters() {
  for (const auto& each : counters_) {
    if (each) each->clear();
  }
}

/// The edges that touch the pair, or lie opposite it in a 4-cycle. Some are listed twice.
std::vector<Id> FormanTracker::edges_near(NodePair pair) const {
  const auto [k, l] = graph_.degree(pair.u) < graph_.degree(pair.v) ? std::pair(pair.u, pair.v)
                                                                    : std::pair(pair.v, pair.u);
  std::vector<Id> out(graph_.edges(k).begin(), graph_.edges(k).end());
  out.insert(out.end(), graph_.edges(l).begin(), graph_.edges(l).end());
  const auto far = graph_.neighbours(l);
  for (const Id x : graph_.neighbours(k)) {
    if (x == l) continue;
    const auto list = graph_.neighbours(x);
    intersect(list.data(), list.data() + list.size(), far.data(), far.data() + far.size(),
              [&](const Id* y, const Id*) {
                out.push_back(graph_.edges(x)[y - list.data()]);
                return true;
              });
  }
  return out;
}

void FormanTracker::recount(std::vector<Id> edges) {
  constexpr Index kRun = 256;
  constexpr Index kWorkPerNeighbour = 20;
  // An edge's ends, with the end of higher degree first. Sorting by these pairs lets a counter
  // reuse its marks of that end's neighbours.
  const auto arc = [&](Id edge) {
    const auto [u, v] = graph_.ends(edge);
    return graph_.degree(v) < graph_.degree(u) ? std::pair(u, v) : std::pair(v, u);
  };
  std::sort(edges.begin(), edges.end(), [&](Id x, Id y) { return arc(x) < arc(y); });
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  Index work = 0;
  for (const Id edge : edges) work += kWorkPerNeighbour * graph_.degree(arc(edge).second);
  share_runs(backend_, std::ssize(edges), kRun, work, counters_, [&](Index thread, Index i) {
    const auto [v, u] = arc(edges[i]);
    counts_[edges[i]] = counter(thread).count(u, v);
  });
  for (const Id edge : edges) replay(edge);
}

void FormanTracker::play(Index match) {
  const Index edge = match - std::ssize(winners_) / 2;
  if (edge >= 0) {
    const bool present = edge < graph_.numbered() && graph_.is_present(Id(edge));
    const bool stays = edge < is_protected_.size() && is_protected_[edge] != 0;
    winners_[match] = present ? Winners{Id(edge), stays ? kNone : Id(edge)} : Winners{};
    return;
  }
  const auto better = [&](Id x, Id y, std::strong_ordering wanted) {
    if (x == kNone || y == kNone) return larger(x, y);
    const auto order = compare_curvatures(counts_[x], counts_[y]);
    return (order == 0 ? graph_.ends(x) < graph_.ends(y) : order == wanted) ? x : y;
  };
  const Winners left = winners_[2 * match];
  const Winners right = winners_[2 * match + 1];
  winners_[match] = {better(left.least, right.least, std::strong_ordering::less),
                     better(left.greatest, right.greatest, std::strong_ordering::greater)};
}

void FormanTracker::replay(Id edge) {
  for (Index match = std::ssize(winners_) / 2 + edge; match > 0; match /= 2) play(match);
}

void FormanTracker::replay_all() {
  winners_.resize(2 * (counts_.size() + counts_.size() / 4 + 16));
  for (Index match = std::ssize(winners_) - 1; match > 0; --match) play(match);
}

}  // namespace goku::cpu
