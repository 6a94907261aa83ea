// FoSR (Karhadkar, Banerjee and Montúfar, 2023).

#include <cfloat>
#include <cmath>

#include "core/random.hpp"
#include "graph/adjacency.hpp"
#include "linalg/eigen/eigenpairs.hpp"
#include "rewire/method.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// The input's adjacency lists, and linked lists of the arcs added since.
struct Growing {
  Rows rows;
  Buffer<Id> neighbour;
  Buffer<Id> degree;
  Buffer<Id> last_added;
  Buffer<Id> added_target;
  Buffer<Id> added_before;

  [[nodiscard]] GOKU_DEVICE bool can_join(Id u, Id v) const {
    for (Id arc = last_added[u]; arc != kNone; arc = added_before[arc]) {
      if (added_target[arc] == v) return false;
    }
    return u != v && !are_neighbours(rows, neighbour, u, v);
  }
};

Growing make_growing(Backend& backend, const Edges& edges, Index steps) {
  const Adjacency adjacency = make_adjacency(backend, edges);
  const Rows rows = adjacency.rows;
  return {rows,
          adjacency.neighbour,
          tabulate<Id>(backend, edges.nodes, [=] GOKU_DEVICE(Index u) { return rows.length(u); }),
          filled(backend, edges.nodes, kNone),
          allocate<Id>(backend, 2 * steps),
          allocate<Id>(backend, 2 * steps)};
}

void join(Backend& backend, const Growing& graph, NodePair pair, Id step) {
  for_each(backend, 2, [=] GOKU_DEVICE(Index end) {
    const Id u = end == 0 ? pair.u : pair.v;
    const Id arc = 2 * step + Id(end);
    graph.added_target[arc] = end == 0 ? pair.v : pair.u;
    graph.added_before[arc] = graph.last_added[u];
    graph.last_added[u] = arc;
    ++graph.degree[u];
  });
}

/// One power step, x ← (I + D^-½·A·D^-½)·x. Before the product x is made orthogonal to √d, and
/// after the product it is scaled to unit length.
void power_step(Backend& backend, const Growing& graph, const Buffer<double>& x) {
  const Index n = x.size();
  const auto scaled = allocate<double>(backend, n);
  const auto scalar = allocate<double>(backend, 1);
  sum_columns<1>(
      backend, n,
      [=] GOKU_DEVICE(Index u, int) {
        scaled[u] = std::sqrt(double(graph.degree[u]));
        return Sums{x[u] * scaled[u], double(graph.degree[u])};
      },
      [=] GOKU_DEVICE(int, Sums total) { scalar[0] = total.first / larger(total.second, 1.0); });
  for_each(backend, n, [=] GOKU_DEVICE(Index u) {
    x[u] -= scalar[0] * scaled[u];
    scaled[u] = scaled[u] > 0 ? x[u] / scaled[u] : 0;
  });
  sum_rows<double, 1>(
      backend, graph.rows,
      [=] GOKU_DEVICE(Index, Index arc, int) { return scaled[graph.neighbour[arc]]; },
      [=] GOKU_DEVICE(Index u, int, double total) {
        for (Id arc = graph.last_added[u]; arc != kNone; arc = graph.added_before[arc]) {
          total += scaled[graph.added_target[arc]];
        }
        return Sums{square(x[u] += total / std::sqrt(double(larger(graph.degree[u], 1))))};
      },
      [=] GOKU_DEVICE(int, Sums total) {
        scalar[0] = total.first > 0 ? 1 / std::sqrt(total.first) : 0;
      });
  for_each(backend, n, [=] GOKU_DEVICE(Index u) { x[u] *= scalar[0]; });
}

/// For each node u, the least y_u·y_v over its non-neighbours v. `order` sorts the nodes by y.
Buffer<double> best_products(Backend& backend, const Growing& graph, const Buffer<double>& y,
                             const Buffer<Id>& order) {
  const Index count = order.size();
  return tabulate<double>(backend, y.size(), [=] GOKU_DEVICE(Index u) {
    for (Index i = 0; i < count; ++i) {
      const Id v = order[y[u] > 0 ? i : count - 1 - i];
      if (graph.can_join(Id(u), v)) return y[u] * y[v];
    }
    return kInfinity;
  });
}

/// The non-edge of least y_u·y_v, with y = x/√(1 + d). The graph must not be complete.
NodePair best_pair(Backend& backend, const Growing& graph, const Buffer<double>& x) {
  const Index n = x.size();
  const auto y = tabulate<double>(
      backend, n, [=] GOKU_DEVICE(Index u) { return x[u] / std::sqrt(1.0 + graph.degree[u]); });
  auto keys = tabulate<Key>(backend, n, [=] GOKU_DEVICE(Index u) { return signed_key(y[u]); });
  const auto products = best_products(backend, graph, y, sort_positions(backend, keys, 64));
  const auto least = filled(backend, 1, ~Key{0});
  for_each(backend, n, [=] GOKU_DEVICE(Index u) { atomic_min(least[0], signed_key(products[u])); });
  const double best = from_signed_key(fetch(backend, least));
  const double tied = best + kTie * std::abs(best);
  const auto u =
      Id(find_first(backend, n, [=] GOKU_DEVICE(Index i) { return products[i] <= tied; }));
  const auto v = Id(find_first(backend, n, [=] GOKU_DEVICE(Index i) {
    return y[u] * y[i] <= tied && graph.can_join(u, Id(i));
  }));
  return {u, v};
}

Buffer<double> start_vector(Backend& backend, Index n, const FosrOptions& options) {
  const RealPointer start = options.start;
  const Random random{options.seed, Purpose::start_vector};
  const auto x = tabulate<double>(
      backend, n, [=] GOKU_DEVICE(Index u) { return start ? start[u] : random.centred(Key(u)); });
  const double squares = sum(backend, n, [=] GOKU_DEVICE(Index u) { return square(x[u]); });
  if (n > 1 && !(squares >= DBL_MIN && squares <= 1e300)) {
    throw InputError("the start vector must be finite, and not zero");
  }
  return x;
}

}  // namespace

template <>
Edit apply(Backend& backend, const InputGraph& input, const FeatureTable&,
           const FosrOptions& options) {
  const Edges& edges = input.edges;
  if (options.converged && options.start) {
    throw InputError("fosr takes no start vector when it uses the converged one");
  }
  const Index n = edges.nodes;
  const Index steps = smaller(options.steps, n * (n - 1) / 2 - edges.count());
  const Growing graph = make_growing(backend, edges, steps);
  Buffer<double> x = start_vector(backend, n, options);
  std::vector<NodePair> pairs;
  for (Id step = 0; step < steps; ++step) {
    if (options.converged && edges.count() + step > 0) {
      x = smallest_pairs(backend, add_in_order(backend, edges, pairs).edges,
                         {.normalized = true, .tolerance = 1e-10, .seed = options.seed})
              .vectors;
    }
    for (Index left = options.converged ? 0
                      : step > 0        ? 1
                                        : options.power_steps;
         left > 0; --left) {
      backend.progress.tick();
      power_step(backend, graph, x);
    }
    join(backend, graph, pairs.emplace_back(best_pair(backend, graph, x)), step);
  }
  Edit edit = add_in_order(backend, edges, pairs);
  warn_of_early_end(edit, std::ssize(pairs), options.steps);
  return edit;
}

}  // namespace goku::GOKU_BACKEND
