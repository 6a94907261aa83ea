#include "linalg/direct/pattern.hpp"

#include "linalg/direct/ordering.hpp"

namespace goku::cpu {
namespace {

/// The nodes in the order of a breadth-first search, which keeps neighbours close in memory.
struct Search {
  Buffer<Id> order;
  Buffer<Id> place;
  /// An upper bound on the sum that CubeSum defines.
  double cubes = 0;
};

/// Each node's degree once the trees have been taken off, which cost a factor nothing.
Buffer<Id> degrees_without_trees(Backend& backend, const Adjacency& graph) {
  const Rows& rows = graph.rows;
  const auto degree = tabulate<Id>(backend, rows.count, [&](Index u) { return rows.length(u); });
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

/// Estimates a factor's cost from a breadth-first search. A level of the search separates the
/// graph, and a separator of s nodes becomes a dense front, which takes s³/3 flops. This class sums
/// s³ over the components, where s is the widest level. Only nodes of degree 3 or more count. Most
/// sparse graphs pass even with their hanging trees counted, so the trees are found only if needed.
class CubeSum {
 public:
  /// Some of a search's nodes, and whether they are the first of their component.
  struct Level {
    Id begin;
    Id end;
    bool is_root;
  };

  CubeSum(Backend& backend, const Adjacency& graph, const Id* order, double most)
      : backend_(backend), graph_(graph), order_(order), most_(most) {}

  /// Adds a level, and returns whether the sum is still within its bound.
  bool admits(Level level) {
    add(level);
    if (!degree_.empty()) return cubes_ <= most_;
    levels_.push_back(level);
    if (cubes_ <= most_) return true;
    degree_ = degrees_without_trees(backend_, graph_);
    cubes_ = 0;
    for (const Level earlier : levels_) add(earlier);
    return cubes_ <= most_;
  }

  [[nodiscard]] double total() const { return cubes_; }

 private:
  void add(Level level) {
    if (level.is_root) before_ = cubes_;
    Index width = 0;
    for (const Id u : std::span(order_ + level.begin, order_ + level.end))
      width += Index((degree_.empty() ? graph_.rows.length(u) : degree_[u]) > 2);
    cubes_ = larger(cubes_, before_ + double(width) * square(double(width)));
  }

  Backend& backend_;
  const Adjacency& graph_;
  const Id* order_;
  double most_;
  /// The degrees without trees. Until they are known, the levels are kept for a second count.
  Buffer<Id> degree_;
  std::vector<Level> levels_;
  double cubes_ = 0;
  /// The sum for the earlier components.
  double before_ = 0;
};

/// Searches breadth first. The result is empty if the levels' sum of cubes exceeds `most`.
std::optional<Search> search(Backend& backend, const Adjacency& graph, double most) {
  const Rows& rows = graph.rows;
  Search out{allocate<Id>(backend, rows.count + 1), allocate<Id>(backend, rows.count)};
  const auto is_new = filled(backend, rows.count, true);
  CubeSum cubes(backend, graph, out.order.data(), most);
  // A node that is joined to much of the graph, such as a virtual node, would put everything on one
  // level. Yet it adds only one row to each front, so the search does not go on from it.
  const Index most_followed = larger<Index>(rows.count / 4, 1000);
  Id end = 0;
  for (Id root = 0, next = 0; root < rows.count; ++root) {
    if (!std::exchange(is_new[root], false)) continue;
    out.order[end++] = root;
    while (next < end) {
      if (!cubes.admits({next, end, out.order[next] == root})) return {};
      for (const Id level_end = end; next < level_end; ++next) {
        prefetch_rows(graph, out.order.data(), next, end);
        const Id u = out.order[next];
        out.place[u] = next;
        if (rows.length(u) > most_followed) continue;
        for (Index arc = rows.begin(u); arc < rows.end(u); ++arc) {
          // Whether a neighbour is new cannot be predicted, so nothing here branches on that.
          const Id v = out.order[end] = graph.neighbour[arc];
          end += Id(std::exchange(is_new[v], false));
        }
      }
    }
  }
  out.cubes = cubes.total();
  return out;
}

/// Peels the subgraph of the first n nodes that the search found.
Peeled peel_first(Backend& backend, const Adjacency& graph, const Search& found, Index n) {
  // Roads and surfaces have up to 10,000 cubes a node. In a solid few neighbours of a node are
  // joined, so that peeling a degree above 4 leaves AMD more edges, and more work, than it had
  // before.
  constexpr double kCubesPerNodeOfSolids = 30'000;
  const bool is_solid = found.cubes > kCubesPerNodeOfSolids * double(graph.rows.count);
  return peel(backend, graph, {found.order.data(), std::size_t(n)}, found.place.data(),
              is_solid ? 4 : kMostPeeledDegree);
}

/// The flops for each edge in a factor of the subgraph of the first n nodes that the search found.
double trial_flops(Backend& backend, const Adjacency& graph, const Search& found, Index n) {
  const Peeled part = peel_first(backend, graph, found, n);
  const double arcs = sum(backend, n, [&](Index i) { return graph.rows.length(found.order[i]); });
  return (part.record.flops() + order_core(backend, part.core).flops) / larger(arcs / 2, 1.0);
}

}  // namespace

bool has_narrow_levels(Backend& backend, const Edges& edges, const FactorBudget& budget) {
  return search(backend, make_adjacency(backend, edges),
                budget.cubes_per_node * double(edges.nodes))
      .has_value();
}

std::optional<FactorPattern> find_pattern(Backend& backend, const Edges& edges,
                                          const FactorBudget& budget, double most_bytes,
                                          const Adjacency* adjacency) {
  const Index n = edges.nodes;
  // AMD counts in 32 bits, and needs room to work in.
  if (2 * edges.count() + 2 * edges.count() / 5 + n > INT32_MAX) return {};
  Adjacency graph = adjacency != nullptr ? *adjacency : make_adjacency(backend, edges);
  const auto found = search(backend, graph, budget.cubes_per_node * double(n));
  if (!found) return {};
  // Ordering a million nodes in vain costs a fifth of a call, so a sixteenth of the graph is tried
  // first. A mesh's flops for each edge grow as √n, and the ball that the search found has a
  // relatively short boundary. So the trial's flops for each edge are at most a sixth of the whole
  // graph's.
  if (n > 1'000'000 && 6 * trial_flops(backend, graph, *found, n / 16) > budget.flops_per_edge) {
    return {};
  }
  Peeled peeled = peel_first(backend, graph, *found, n);
  graph = {};
  backend.progress.tick();

  const double most_flops = budget.flops_per_edge * double(edges.count()) - peeled.record.flops();
  const CoreOrder order = order_core(backend, peeled.core);
  if (order.flops > most_flops) return {};
  auto fronts = find_fronts(backend, peeled.core, order.nodes, most_flops, most_bytes / 8);
  if (!fronts) return {};

  const Id steps = Id(peeled.record.steps);
  const Buffer<Id>& row = peeled.row;
  const Buffer<Arc>& arcs = peeled.record.arcs;
  for_each(backend, n, [&](Index i) {
    if (row[i] >= steps) row[i] = steps + fronts->position[row[i] - steps];
  });
  for_each(backend, arcs.size(), [&](Index i) { arcs[i].node = row[arcs[i].node]; });
  return FactorPattern{gather(backend, row, found->place), std::move(peeled.record),
                       std::move(*fronts)};
}

}  // namespace goku::cpu
