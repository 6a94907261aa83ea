#include "linalg/direct/ordering.hpp"

#include <amd.h>

namespace goku::cpu {
namespace {

/// The nodes in the order of a breadth-first search, which keeps neighbours close in memory.
struct Search {
  std::vector<Id> order;
  std::vector<Id> place;
  /// Σ s³ over the components, where s is the widest level.
  double cubes = 0;
};

/// Each node's degree once the trees have been taken off, which cost a factor nothing.
std::vector<Id> degrees_without_trees(const Adjacency& graph) {
  const Rows& rows = graph.rows;
  std::vector<Id> degree(rows.count);
  for (Index u = 0; u < rows.count; ++u) degree[u] = Id(rows.length(u));
  for (Index first = 0; first < rows.count; ++first) {
    for (Index u = first; degree[u] == 1;) {
      Index arc = rows.begin(u);
      while (degree[graph.neighbour[arc]] == 0) ++arc;
      degree[u] = 0;
      --degree[u = graph.neighbour[arc]];
    }
  }
  return degree;
}

/// A level separates the graph, and a separator of s nodes ends as a dense front, of s³/3 flops.
/// Only nodes where three ways meet count. It stops once `cubes` is above `most`.
Search search(const Adjacency& graph, double most) {
  const Rows& rows = graph.rows;
  const std::vector<Id> degree = degrees_without_trees(graph);
  Search out{std::vector<Id>(rows.count), std::vector<Id>(rows.count, kNone)};
  Id end = 0;
  for (Id root = 0, next = 0; root < rows.count; ++root) {
    if (out.place[root] != kNone) continue;
    out.order[out.place[root] = end++] = root;
    const double before = out.cubes;
    while (next < end) {
      double width = 0;
      for (const Id level_end = end; next < level_end; ++next) {
        const Id u = out.order[next];
        width += double(degree[u] > 2);
        for (Index arc = rows.begin(u); arc < rows.end(u); ++arc) {
          const Id v = graph.neighbour[arc];
          if (out.place[v] == kNone) out.order[out.place[v] = end++] = v;
        }
      }
      out.cubes = larger(out.cubes, before + width * width * width);
      if (out.cubes > most) return out;
    }
  }
  return out;
}

struct Ordering {
  std::vector<Id> order;
  double flops_per_edge = 0;
};

/// AMD's order for the graph of the first n nodes that the search found.
Ordering order_first(Backend& backend, const Adjacency& graph, const Search& found, Index n) {
  const Rows& rows = graph.rows;
  const Index room = rows.entries + rows.entries / 5 + n;
  const auto lists = allocate<Id>(backend, room);
  const auto arrays = allocate<Id>(backend, 9 * n);
  const auto array = [&](int k) { return arrays.data() + k * n; };
  Id end = 0;
  for (Index i = 0; i < n; ++i) {
    const Id u = found.order[i];
    array(0)[i] = end;
    for (Index arc = rows.begin(u); arc < rows.end(u); ++arc) {
      if (const Id place = found.place[graph.neighbour[arc]]; place < n) lists[end++] = place;
    }
    array(1)[i] = end - array(0)[i];
  }
  double info[AMD_INFO];
  amd_2(Id(n), array(0), lists.data(), array(1), Id(room), end, array(2), array(3), array(4),
        array(5), array(6), array(7), array(8), nullptr, info);
  Ordering out{std::vector<Id>(n), 4 * info[AMD_NMULTSUBS_LDL] / larger<Id>(end, 1)};
  for (Index k = 0; k < n; ++k) out.order[k] = found.order[array(4)[k]];
  return out;
}

}  // namespace

std::vector<Id> order_for_elimination(Backend& backend, const Adjacency& graph,
                                      const FactorBudget& budget) {
  const Index n = graph.rows.count;
  // AMD counts in 32 bits, and needs room to work in.
  if (graph.rows.entries + graph.rows.entries / 5 + n > INT32_MAX) return {};
  const Search found = search(graph, budget.cubes_per_node * double(n));
  if (found.cubes > budget.cubes_per_node * double(n)) return {};
  // Ordering a million nodes in vain costs a fifth of a call. A mesh's flops an edge grow as √n,
  // and a ball has a shorter boundary than its share, so a sixteenth foretells a sixth of them or
  // less.
  if (n > 1'000'000 &&
      6 * order_first(backend, graph, found, n / 16).flops_per_edge > budget.flops_per_edge) {
    return {};
  }
  Ordering whole = order_first(backend, graph, found, n);
  if (whole.flops_per_edge > budget.flops_per_edge) return {};
  return std::move(whole.order);
}

}  // namespace goku::cpu
