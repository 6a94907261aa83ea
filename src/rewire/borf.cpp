// Batch Ollivier–Ricci flow (Nguyen et al. 2023).

#include <algorithm>

#include "analysis/curvature/ollivier.hpp"
#include "rewire/edit_of.hpp"

namespace goku::cpu {
namespace {

/// The first `count` of `edges` in the order `before`, sorted in that order.
template <class Before>
std::vector<Id> first_edges(const std::vector<Id>& edges, Index count, const Before& before) {
  std::vector<Id> out(smaller(count, std::ssize(edges)));
  std::partial_sort_copy(edges.begin(), edges.end(), out.begin(), out.end(), before);
  return out;
}

/// The edges whose κ may have changed: those with an end within one hop of a changed pair.
std::vector<Id> stale_edges(const EditableGraph& graph, const std::vector<NodePair>& changed) {
  std::vector<bool> near(graph.nodes());
  for (const NodePair pair : changed) {
    for (const Id end : {pair.u, pair.v}) {
      near[end] = true;
      for (const Id node : graph.neighbours(end)) near[node] = true;
    }
  }
  std::vector<Id> out = graph.sorted();
  std::erase_if(out,
                [&](Id edge) { return !near[graph.ends(edge).u] && !near[graph.ends(edge).v]; });
  return out;
}

}  // namespace

template <>
Edit apply(Backend& backend, const InputGraph& input, const FeatureTable&,
           const BorfOptions& options) {
  const Edges& edges = input.edges;
  EditableGraph graph(edges, make_adjacency(backend, edges));
  Ollivier ollivier(backend, graph);
  std::vector<OllivierRatio> ratios;
  // Orders edges by their curvature κ, compared exactly as fractions, and then by their ends.
  const auto below = [&](Id x, Id y) {
    const __int128_t gap =
        __int128_t{ratios[x].cost} * ratios[y].mass - __int128_t{ratios[y].cost} * ratios[x].mass;
    return gap != 0 ? gap > 0 : graph.ends(x) < graph.ends(y);
  };
  std::vector<Id> steps;
  std::vector<NodePair> changed;
  for (Index step = 1; step <= options.steps; ++step) {
    std::vector<Id> present = graph.sorted();
    ratios.resize(graph.numbered());
    ollivier.measure(step == 1 ? present : stale_edges(graph, changed), ratios);
    changed.clear();
    for (const NodePair pair :
         ollivier.costliest_pairs(first_edges(present, options.additions, below))) {
      if (graph.has(pair.u, pair.v)) continue;
      graph.add(pair);
      steps.push_back(Id(step));
      changed.push_back(pair);
    }
    const auto& marks = input.is_protected;
    std::erase_if(present, [&](Id edge) { return edge < marks.size() && marks[edge] != 0; });
    for (const Id edge :
         first_edges(present, options.removals, [&](Id x, Id y) { return below(y, x); })) {
      graph.remove(edge);
      changed.push_back(graph.ends(edge));
    }
    if (changed.empty()) break;
  }
  return edit_of(backend, edges, graph, steps);
}

}  // namespace goku::cpu
