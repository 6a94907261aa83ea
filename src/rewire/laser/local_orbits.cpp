#include "rewire/laser/local_orbits.hpp"

#include <vector>

#include "backend/team.hpp"

namespace goku::cpu {
namespace {

/// The nodes around one, by distance, and their edges among each other.
struct Surroundings {
  std::vector<Id> place;
  std::vector<Id> nodes;
  /// Those within the distance d end at level_end[d].
  std::vector<Index> level_end;
  std::vector<Index> offsets;
  std::vector<Id> arcs;
  std::vector<double> walks;
  std::vector<double> next_walks;

  void search(const LocalOrbits& graph, Id source, Index depth) {
    place.resize(graph.rows.count, kNone);
    for (const Id u : nodes) place[u] = kNone;
    nodes.assign(1, source);
    place[source] = 0;
    level_end.clear();
    offsets.assign(1, 0);
    arcs.clear();
    for (Index next = 0, level = 0; level <= depth; ++level) {
      for (level_end.push_back(std::ssize(nodes)); next < level_end.back(); ++next) {
        for (Index arc = graph.rows.begin(nodes[next]); arc < graph.rows.end(nodes[next]); ++arc) {
          const Id v = graph.neighbour[arc];
          if (place[v] == kNone && level < depth) {
            place[v] = Id(nodes.size());
            nodes.push_back(v);
          }
          if (place[v] != kNone) arcs.push_back(place[v]);
        }
        offsets.push_back(std::ssize(arcs));
      }
    }
  }

  /// After t steps a walk is within t of its start, and matters only if it can still get back to
  /// the radius.
  void count_walks(const LocalOrbits& graph) {
    walks.assign(nodes.size(), 0);
    next_walks.assign(nodes.size(), 0);
    walks[0] = 1;
    for (Index t = 1; t <= graph.walk_length; ++t, walks.swap(next_walks)) {
      for (Index i = 0; i < level_end[smaller(t, graph.radius + graph.walk_length - t)]; ++i) {
        double total = walks[i];
        for (Index arc = offsets[i]; arc < offsets[i + 1]; ++arc) total += walks[arcs[arc]];
        next_walks[i] = total;
      }
    }
  }
};

Index farthest_turn(const LocalOrbits& graph) { return (graph.radius + graph.walk_length) / 2; }

}  // namespace

// A local arc costs about twelve times what an arc of the graph does for one column of a panel.
bool LocalOrbits::pays() const {
  constexpr Index kSample = 64;
  Surroundings around;
  Index arcs = 0;
  for (Index k = 0; k < smaller(kSample, rows.count) && 12 * arcs < kSample * rows.entries; ++k) {
    around.search(*this, Id((2 * k + 1) * rows.count / (2 * kSample)), farthest_turn(*this));
    arcs += std::ssize(around.arcs);
  }
  return rows.count > kSample && 12 * arcs < kSample * rows.entries;
}

void LocalOrbits::each(
    Backend& backend, bool with_walks,
    const std::function<void(Index, Index, std::span<const Id>, const double*)>& visit) const {
  std::vector<Surroundings> workers;
  share_runs(backend, rows.count, 256, 1000 * rows.count, workers, [&](Index thread, Index u) {
    Surroundings& around = workers[thread];
    around.search(*this, Id(u), with_walks ? farthest_turn(*this) : radius);
    if (with_walks) around.count_walks(*this);
    for (Index r = 2; r <= radius; ++r) {
      const Index first = around.level_end[r - 1];
      visit(u, r, std::span(around.nodes).subspan(first, around.level_end[r] - first),
            with_walks ? around.walks.data() + first : nullptr);
    }
  });
}

}  // namespace goku::cpu
