#include "rewire/laser/local_orbits.hpp"

#include <vector>

#include "backend/team.hpp"

namespace goku::cpu {
namespace {

/// The nodes around one source, in order of distance, and the edges among them.
struct Surroundings {
  std::vector<Id> place;
  std::vector<Id> nodes;
  /// The nodes within the distance d are the first level_end[d] of `nodes`.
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

  /// Counts the walks from the source. After t steps a walk is within the distance t, and matters
  /// only if its remaining steps can bring it back within the radius, so other nodes are skipped.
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

// An arc of a local search costs about twelve times as much as an arc costs for one source in a
// walk over the whole graph.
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
