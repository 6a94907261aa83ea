// LASER (Barbero, Velingker, Saberi, Bronstein and Di Giovanni, 2024). A node's orbit r holds the
// nodes at distance r, and μ = (A + I)⁸ counts the walks between two nodes.

#include <cmath>
#include <cstdint>

#include "backend/team.hpp"
#include "core/random.hpp"
#include "graph/adjacency.hpp"
#include "rewire/method.hpp"

#ifdef GOKU_BACKEND_CPU
#include "rewire/laser/local_orbits.hpp"
#endif

namespace goku::GOKU_BACKEND {
namespace {

constexpr int kWalkLength = 8;
/// How many sources one breadth-first search handles at once, with a bit for each source.
constexpr int kBlock = 1024;

/// The graph with its nodes in order of degree, so that loops over rows are predictable.
struct Ordered {
  Rows rows;
  Buffer<Id> neighbour;
  /// Each row's node.
  Buffer<Id> node;
};

Ordered order_by_degree(Backend& backend, const Edges& edges) {
  const Rows rows = make_adjacency(backend, edges).rows;
  auto keys =
      tabulate<Key>(backend, edges.nodes, [=] GOKU_DEVICE(Index u) { return rows.length(u); });
  const auto node = sort_positions(backend, keys, bits_below(edges.nodes));
  const Adjacency adjacency = make_adjacency(
      backend, contract(backend, edges, places_in(backend, node, edges.nodes), edges.nodes));
  return {adjacency.rows, adjacency.neighbour, node};
}

/// For each distance r up to the radius and each node, a bit for each source of the current block,
/// which is set if the source is within r of the node.
struct Balls {
  Index n;
  Buffer<Key> bits;

  [[nodiscard]] GOKU_DEVICE Key& within(Index r, Index u, Index word) const {
    return bits[(r * n + u) * (kBlock / 64) + word];
  }
  [[nodiscard]] GOKU_DEVICE Key at(Index r, Index u, Index word) const {
    return within(r, u, word) & ~within(r - 1, u, word);
  }
};

void search(Backend& backend, const Ordered& graph, Index first, Index radius, const Balls& balls) {
  backend.progress.tick();
  for_cells<kBlock / 64>(backend, balls.n, [=] GOKU_DEVICE(Index u, int word) {
    balls.within(0, u, word) =
        u >= first && (u - first) / 64 == word ? Key{1} << (u - first) % 64 : 0;
  });
  for (Index r = 1; r <= radius; ++r) {
    for_each(backend, balls.n * (kBlock / 256), [=] GOKU_DEVICE(Index i) {
      const Index u = i / (kBlock / 256);
      const Index word = 4 * (i % (kBlock / 256));
      Key found[4];
      for (int k = 0; k < 4; ++k) found[k] = balls.within(r - 1, u, word + k);
      for (Index arc = graph.rows.begin(u); arc < graph.rows.end(u); ++arc) {
        for (int k = 0; k < 4; ++k) found[k] |= balls.within(r - 1, graph.neighbour[arc], word + k);
      }
      for (int k = 0; k < 4; ++k) balls.within(r, u, word + k) = found[k];
    });
  }
}

GOKU_DEVICE int count_bits(Key bits) {
  bits -= bits >> 1 & 0x5555555555555555U;
  bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
  return int(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
}

/// The size of every orbit. Orbit r of node u has the number u·(radius − 1) + r − 2. Distance is
/// symmetric, so the sources at distance r from a node, over all blocks, are that node's orbit r.
Buffer<Id> orbit_sizes(Backend& backend, const Ordered& graph, Index radius, const Balls& balls) {
  const auto sizes = filled<Id>(backend, balls.n * (radius - 1), 0);
  for (Index first = 0; first < balls.n; first += kBlock) {
    search(backend, graph, first, radius, balls);
    for_each(backend, sizes.size(), [=] GOKU_DEVICE(Index orbit) {
      for (int word = 0; word < kBlock / 64; ++word) {
        sizes[orbit] += count_bits(balls.at(2 + orbit % (radius - 1), orbit / (radius - 1), word));
      }
    });
  }
  return sizes;
}

/// y = (A + I)·x, with the sums taken in the type U.
template <class U, class T, int W>
void walk(Backend& backend, const Ordered& graph, const Panel<T, W>& x, const Panel<U, W>& y) {
  const Id* neighbour = graph.neighbour.data();
  const T* from = x.cells.data();
  U* to = y.cells.data();
  sum_rows<U, W>(
      backend, graph.rows,
      [=] GOKU_DEVICE(Index, Index arc, int c) { return U(from[Index{neighbour[arc]} * W + c]); },
      [=] GOKU_DEVICE(Index u, int c, U total) { to[u * W + c] = total + U(from[u * W + c]); });
}

/// Whether all walk counts before the last step are below 2³². The test is on the row sums of
/// (A + I)⁷, which bound the counts.
bool counts_are_small(Backend& backend, const Ordered& graph) {
  Panel<double, 1> x{filled(backend, graph.rows.count, 1.0)};
  Panel<double, 1> y = allocate_panel<double, 1>(backend, graph.rows.count);
  for (int step = 1; step < kWalkLength; ++step, std::swap(x, y)) walk(backend, graph, x, y);
  return largest(backend, x.rows(), [=] GOKU_DEVICE(Index u) { return x(u, 0); }) < 0x1p32;
}

/// The nodes that each orbit picks: a heap of the orbit's members with the least μ so far, with the
/// greatest of them on top.
struct Picks {
  Index radius;
  Buffer<Index> start;
  /// A member's key is μ, and its item is its rank in the order that breaks ties.
  Buffer<Ranked> members;

  GOKU_DEVICE void offer(Index orbit, Ranked member) const {
    Ranked* heap = &members[start[orbit]];
    if (!(member < heap[0])) return;
    const Index size = start[orbit + 1] - start[orbit];
    Index hole = 0;
    for (Index child = 1; child < size; hole = child, child = 2 * hole + 1) {
      child += Index(heap[child] < heap[smaller(child + 1, size - 1)]);
      if (!(member < heap[child])) break;
      heap[hole] = heap[child];
    }
    heap[hole] = member;
  }
};

/// Offers the 16 nodes that start at `first` to every orbit that holds them. μ is symmetric, so the
/// walks from these nodes give each node u the counts that u's own orbits need.
template <class T>
void offer_nodes(Backend& backend, const Ordered& graph, const Balls& balls, const Buffer<Id>& rank,
                 Index first, const Picks& picks) {
  auto x = allocate_panel<T, 16>(backend, balls.n);
  auto y = allocate_panel<T, 16>(backend, balls.n);
  const Index word = first % kBlock / 64;
  const Index shift = first % 64;
  for_cells<16>(backend, balls.n, [=] GOKU_DEVICE(Index u, int c) {
    x(u, c) = T(std::uint32_t(balls.within(1, u, word) >> shift) >> c & 1U);
  });
  for (int step = 2; step < kWalkLength; ++step, std::swap(x, y)) walk(backend, graph, x, y);
  const auto mu = allocate_panel<double, 16>(backend, balls.n);
  walk(backend, graph, x, mu);
  for_each(backend, balls.n, [=] GOKU_DEVICE(Index u) {
    for (Index r = 2; r <= picks.radius; ++r) {
      for (Key left = balls.at(r, u, word) >> shift & 0xFFFFU; left != 0; left &= left - 1) {
        const int c = count_bits(~left & (left - 1));
        picks.offer(u * (picks.radius - 1) + r - 2, {ordered_bits(mu(u, c)), rank[first + c]});
      }
    }
  });
}

/// The two passes over all orbits: the first finds their sizes, and the second picks their nodes. A
/// pass searches from blocks of sources or, on the CPU if that is quicker, locally around each
/// node.
struct Orbits {
  Backend& backend;
  Ordered graph;
  Index radius;
#ifdef GOKU_BACKEND_CPU
  LocalOrbits local{graph.rows, graph.neighbour, radius, kWalkLength};
  bool is_local = local.pays();
#else
  bool is_local = false;
#endif
  Balls balls = {};

  [[nodiscard]] double bytes() const {
    return is_local ? 0 : double((radius + 1) * graph.rows.count) * kBlock / 8;
  }

  Buffer<Id> sizes() {
    const Index n = graph.rows.count;
#ifdef GOKU_BACKEND_CPU
    if (is_local) {
      const auto out = allocate<Id>(backend, n * (radius - 1));
      local.each(backend, false, [&](Index u, Index r, std::span<const Id> nodes, const double*) {
        out[u * (radius - 1) + r - 2] = Id(nodes.size());
      });
      return out;
    }
#endif
    balls = {n, allocate<Key>(backend, (radius + 1) * n * (kBlock / 64))};
    return orbit_sizes(backend, graph, radius, balls);
  }

  void offer_all(const Buffer<Id>& rank, const Picks& picks) const {
#ifdef GOKU_BACKEND_CPU
    if (is_local) {
      return local.each(backend, true,
                        [&](Index u, Index r, std::span<const Id> nodes, const double* mu) {
                          for (const Id v : nodes)
                            picks.offer(u * (radius - 1) + r - 2, {ordered_bits(*mu++), rank[v]});
                        });
    }
#endif
    const auto offer =
        counts_are_small(backend, graph) ? offer_nodes<std::uint32_t> : offer_nodes<double>;
    for (Index first = 0; first < balls.n; first += 16) {
      backend.progress.tick();
      if (balls.n > kBlock && first % kBlock == 0) search(backend, graph, first, radius, balls);
      offer(backend, graph, balls, rank, first, picks);
    }
  }
};

}  // namespace

#ifdef GOKU_BACKEND_CPU
bool has_local_orbits(Backend& backend, const Edges& edges, Index radius) {
  return Orbits{backend, order_by_degree(backend, edges), radius}.is_local;
}
#endif

template <>
Edit apply(Backend& backend, const InputGraph& input, const FeatureTable&,
           const LaserOptions& options) {
  const Edges& edges = input.edges;
  const Index n = edges.nodes;
  const Index radius = options.radius;
  const double density = options.density;
  const Ordered graph = order_by_degree(backend, edges);
  Orbits orbits{backend, graph, radius};
  backend.memory.require("laser", orbits.bytes());
  const auto sizes = orbits.sizes();
  const auto start = partial_sums(backend, sizes.size(), [=] GOKU_DEVICE(Index orbit) {
    return smaller(double(sizes[orbit]), larger(1.0, std::rint(density * sizes[orbit])));
  });
  const Index arcs = fetch(backend, start, sizes.size());
  check_output_size("laser's result would have up to",
                    double(edges.count() + (density < 1 ? arcs : arcs / 2)), options.max_edges);
  if (arcs > kMaxCount) {
    throw InputError(text("laser would pick ", arcs, " nodes in all, and the most is ", kMaxCount));
  }
  // Each picked node takes 40 bytes: its entry in a heap, and its entries in the two arrays of a
  // sort.
  backend.memory.require("laser", orbits.bytes() + 40 * double(arcs));
  const Picks picks{radius, start, filled(backend, arcs, Ranked{~Key{0}, 0})};

  const Random random{options.seed, Purpose::ties};
  const bool random_ties = options.random_ties;
  auto keys = tabulate<Key>(
      backend, n, [=] GOKU_DEVICE(Index u) { return random_ties ? random.bits(Key(u)).low : 0; });
  const auto by_rank = sort_positions(backend, keys, 64);
  const auto rank = gather(backend, places_in(backend, by_rank, n), graph.node);
  orbits.offer_all(rank, picks);

  const PairCode code(n);
  const auto pairs = allocate<Key>(backend, arcs);
  const auto steps = allocate<Id>(backend, arcs);
  for_each(backend, sizes.size(), [=] GOKU_DEVICE(Index orbit) {
    for (Index i = start[orbit]; i < start[orbit + 1]; ++i) {
      pairs[i] = code.pack(graph.node[orbit / (radius - 1)], by_rank[picks.members[i].item]);
      steps[i] = Id(1 + orbit % (radius - 1));
    }
  });
  return add_pairs(backend, edges, pairs, steps);
}

}  // namespace goku::GOKU_BACKEND
