#include "analysis/diagnosis/hops.hpp"

#include <algorithm>
#include <bit>
#include <vector>

namespace goku::cpu {
namespace {

/// Fills in the distances, and returns the largest.
Id search_from(const Adjacency& graph, Id source, std::vector<Id>& distance,
               std::vector<Id>& queue) {
  std::ranges::fill(distance, kNone);
  distance[queue[0] = source] = 0;
  for (std::size_t next = 0, end = 1; next < end; ++next) {
    const Id u = queue[next];
    for (Index arc = graph.rows.begin(u); arc < graph.rows.end(u); ++arc) {
      const Id v = graph.neighbour[arc];
      if (distance[v] == kNone) distance[queue[end++] = v] = distance[u] + 1;
    }
  }
  return distance[queue.back()];
}

}  // namespace

// Takes and Kosters (2011). A search from s bounds each eccentricity by ecc(s) ± d(s, u). Sources
// alternate between the node that may be farthest out, and the one that may be most central.
DiameterBounds bound_diameter(Backend& backend, const Adjacency& graph) {
  const Index n = graph.rows.count;
  // The most searches. They take a few milliseconds, or on a large graph a fraction of the time
  // that the Fiedler vector takes.
  const Index searches = larger<Index>(12, 2'000'000 / graph.rows.entries);
  std::vector<Id> low(n, 0);
  std::vector<Id> high(n, Id(n - 1));
  std::vector<Id> distance(n);
  std::vector<Id> queue(n);
  DiameterBounds bounds{0, n - 1};
  Id source = 0;
  for (Index done = 0; done < searches && bounds.least < bounds.most; ++done) {
    backend.progress.tick();
    const Id eccentricity = search_from(graph, source, distance, queue);
    bounds.least = larger<Index>(bounds.least, eccentricity);
    source = kNone;
    for (Id u = 0; u < n; ++u) {
      low[u] = std::max({low[u], distance[u], eccentricity - distance[u]});
      high[u] = Id(smaller<Index>(high[u], Index{eccentricity} + distance[u]));
      if (low[u] == high[u]) continue;
      if (source == kNone || (done % 2 == 0 ? high[u] > high[source] : low[u] < low[source])) {
        source = u;
      }
    }
    bounds = {std::ranges::max(low), std::ranges::max(high)};
  }
  return bounds;
}

// 64 breadth-first searches run at once, each in one bit of a node's word.
double share_within(Backend& backend, const Adjacency& graph, Index hops, Random random) {
  constexpr Index kSampledSources = 512;
  const Index n = graph.rows.count;
  const Index sources = n <= kMostExactSources ? n : kSampledSources;
  double pairs = 0;
  for (Index first = 0; first < sources; first += 64) {
    backend.progress.tick();
    auto reached = filled<Key>(backend, n, 0);
    for (Index i = first; i < smaller(first + 64, sources); ++i) {
      reached[sources == n ? i : Index(random.bits(Key(i)).low % Key(n))] |= Key{1} << (i - first);
    }
    for (Index hop = 0; hop < hops; ++hop) {
      reached = tabulate<Key>(backend, n, [&](Index u) {
        Key word = reached[u];
        for (Index arc = graph.rows.begin(u); arc < graph.rows.end(u); ++arc) {
          word |= reached[graph.neighbour[arc]];
        }
        return word;
      });
    }
    pairs += sum(backend, n, [&](Index u) { return std::popcount(reached[u]); });
  }
  return (pairs / double(sources) - 1) / double(n - 1);
}

}  // namespace goku::cpu
