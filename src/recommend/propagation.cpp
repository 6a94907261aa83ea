#include "recommend/propagation.hpp"

#include <cmath>
#include <utility>

#include "graph/adjacency.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// A node's state has 64 columns. Two states and the features then just fit in one PanelList.
constexpr Index kStatePanels = 4;

/// A sparse matrix with the pattern of an adjacency and a diagonal.
struct Mixing {
  Adjacency adjacency;
  Buffer<double> of_arc;
  Buffer<double> of_self;
};

/// out = mixing·in.
void mix(Backend& backend, const Mixing& mixing, const Columns& in, const Columns& out) {
  const Id* neighbour = mixing.adjacency.neighbour.data();
  const double* of_arc = mixing.of_arc.data();
  const double* of_self = mixing.of_self.data();
  for (std::size_t k = 0; k < in.size(); ++k) {
    const double* x = in[k].cells.data();
    double* y = out[k].cells.data();
    sum_rows<double, kTrialPanelWidth>(
        backend, mixing.adjacency.rows,
        [=] GOKU_DEVICE(Index, Index arc, int c) {
          return of_arc[arc] * x[Index{neighbour[arc]} * kTrialPanelWidth + c];
        },
        [=] GOKU_DEVICE(Index u, int c, double total) {
          y[u * kTrialPanelWidth + c] = total + of_self[u] * x[u * kTrialPanelWidth + c];
        });
  }
}

/// Multiplies x by `mixing`, `times` times, and returns the result. It overwrites x.
Columns mix_repeatedly(Backend& backend, const Mixing& mixing, Columns x, Index times) {
  Columns next = allocate_columns(backend, x[0].rows(), std::ssize(x));
  for (Index step = 0; step < times; ++step) {
    mix(backend, mixing, x, next);
    std::swap(x, next);
  }
  return x;
}

/// The node that each arc is listed under, which receives its message.
Buffer<Id> receivers(Backend& backend, const Edges& edges, const Adjacency& adjacency) {
  return tabulate<Id>(backend, adjacency.edge.size(), [=] GOKU_DEVICE(Index arc) {
    const Id e = adjacency.edge[arc];
    return edges.u[e] == adjacency.neighbour[arc] ? edges.v[e] : edges.u[e];
  });
}

Buffer<double> arc_totals(Backend& backend, const Adjacency& adjacency,
                          const Buffer<double>& of_arc) {
  const auto total = allocate<double>(backend, adjacency.rows.count);
  sum_rows<double, 1>(
      backend, adjacency.rows, [=] GOKU_DEVICE(Index, Index arc, int) { return of_arc[arc]; },
      [=] GOKU_DEVICE(Index u, int, double own) { total[u] = own; });
  return total;
}

/// The mean over each node's arcs, by their `weights`. It is 0 for a node whose arcs all weigh 0.
Mixing weighted_mean(Backend& backend, const Adjacency& adjacency, const Buffer<Id>& receiver,
                     const Buffer<double>& weights) {
  const auto total = arc_totals(backend, adjacency, weights);
  const auto shares = tabulate<double>(backend, weights.size(), [=] GOKU_DEVICE(Index arc) {
    return weights[arc] > 0 ? weights[arc] / total[receiver[arc]] : 0;
  });
  return {adjacency, shares, filled(backend, total.size(), 0.0)};
}

/// A copy of the features with a row for each cluster too, which is the mean of its members' rows.
Columns with_clusters(Backend& backend, const TypedGraph& graph, const Adjacency& adjacency,
                      const Buffer<Id>& receiver, const Columns& features) {
  const Index own = features[0].rows();
  Columns all;
  for (const TrialPanel& x : features) {
    all.push_back({tabulate<double>(
        backend, graph.edges.nodes * kTrialPanelWidth,
        [=] GOKU_DEVICE(Index cell) { return cell < x.cells.size() ? x.cells[cell] : 0; })});
  }
  if (graph.levels == 0) return all;
  const auto parents = graph.parents;
  Mixing upward =
      weighted_mean(backend, adjacency, receiver,
                    tabulate<double>(backend, receiver.size(), [=] GOKU_DEVICE(Index arc) {
                      return parents[adjacency.neighbour[arc]] == receiver[arc];
                    }));
  fill(backend, upward.of_self.slice(0, own), 1.0);
  return mix_repeatedly(backend, upward, all, graph.levels);
}

/// The mean over the arcs of one type. An arc from a cluster down to its member has its edge's type
/// plus 1.
Mixing mean_of_type(Backend& backend, const TypedGraph& graph, const Adjacency& adjacency,
                    const Buffer<Id>& receiver, Id type) {
  const auto types = graph.types;
  const auto parents = graph.parents;
  const auto w = graph.edges.w;
  const auto weights = tabulate<double>(backend, receiver.size(), [=] GOKU_DEVICE(Index arc) {
    const Id e = adjacency.edge[arc];
    const bool is_down = !parents.empty() && parents[receiver[arc]] == adjacency.neighbour[arc];
    return (types.empty() ? 0 : types[e]) + Id(is_down) == type ? w[e] : 0;
  });
  return weighted_mean(backend, adjacency, receiver, weights);
}

/// The share of the first `nodes` nodes that have a neighbour in this mean.
double share_reached(Backend& backend, const Mixing& mean, Index nodes) {
  const auto total = arc_totals(backend, mean.adjacency, mean.of_arc);
  return sum(backend, nodes, [=] GOKU_DEVICE(Index u) { return total[u] > 0; }) / double(nodes);
}

/// Sets out = in·R for term 0 of a layer, and adds in·R to out for any later term. R is the random
/// matrix of that layer and term.
void add_random_map(Backend& backend, const Columns& in, const Columns& out, Random random,
                    Index layer, Index term) {
  const auto factors = tabulate<double>(
      backend, list_of(in).columns() * list_of(out).columns(),
      [=] GOKU_DEVICE(Index cell) { return random.centred(Key(layer) << 32 | Key(cell), term); });
  combine_panels(backend, list_of(in), factors.data(), list_of(out), term > 0);
}

/// x/√(1 + x²) has the shape of tanh, and vectorises.
void squash(Backend& backend, const Columns& columns) {
  for (const TrialPanel& x : columns) {
    for_cells<kTrialPanelWidth>(backend, x.rows(), [=] GOKU_DEVICE(Index u, int c) {
      x(u, c) /= std::sqrt(1 + square(x(u, c)));
    });
  }
}

}  // namespace

Columns propagate_as_gcn(Backend& backend, const TypedGraph& graph, const Columns& features,
                         Index layers) {
  const Adjacency adjacency = make_adjacency(backend, graph.edges);
  const auto receiver = receivers(backend, graph.edges, adjacency);
  const auto w = graph.edges.w;
  const auto degree = weighted_degrees(backend, adjacency, w);
  const auto of_arc = tabulate<double>(backend, receiver.size(), [=] GOKU_DEVICE(Index arc) {
    return w[adjacency.edge[arc]] /
           std::sqrt((1 + degree[receiver[arc]]) * (1 + degree[adjacency.neighbour[arc]]));
  });
  const auto of_self = tabulate<double>(backend, degree.size(),
                                        [=] GOKU_DEVICE(Index u) { return 1 / (1 + degree[u]); });
  return mix_repeatedly(backend, {adjacency, of_arc, of_self},
                        with_clusters(backend, graph, adjacency, receiver, features), layers);
}

Columns propagate_by_type(Backend& backend, const TypedGraph& graph, const Columns& features,
                          Index layers, Random random) {
  const Adjacency adjacency = make_adjacency(backend, graph.edges);
  const auto receiver = receivers(backend, graph.edges, adjacency);
  const Index own = features[0].rows();
  std::vector<Mixing> means(graph.relations);
  std::vector<double> reached(graph.relations);
  for (Id type = 0; type < graph.relations; ++type) {
    means[type] = mean_of_type(backend, graph, adjacency, receiver, type);
    reached[type] = share_reached(backend, means[type], own);
  }
  const auto new_state = [&] { return allocate_columns(backend, graph.edges.nodes, kStatePanels); };
  const auto standardise = [&](const Columns& x) { centre_columns(backend, x, own, 1); };
  Columns state = new_state();
  add_random_map(backend, with_clusters(backend, graph, adjacency, receiver, features), state,
                 random, 0, 0);
  standardise(state);
  Columns out = features;
  const Columns message = new_state();
  for (int layer = 1; layer <= layers; ++layer) {
    if (layer - 1 == layers / 2) out.insert(out.end(), state.begin(), state.end());
    const Columns next = new_state();
    add_random_map(backend, state, next, random, layer, 0);
    for (Id type = 0; type < graph.relations; ++type) {
      mix(backend, means[type], state, message);
      // A mean over many nodes varies little, and a trained network would scale it up. The message
      // is scaled to the variance 1 among only the nodes that it reaches, so that a rare type does
      // not drown out the other types.
      centre_columns(backend, message, own, reached[type]);
      add_random_map(backend, message, next, random, layer, 1 + type);
    }
    standardise(next);
    squash(backend, next);
    standardise(next);
    state = next;
  }
  out.insert(out.end(), state.begin(), state.end());
  return out;
}

}  // namespace goku::GOKU_BACKEND
