#pragma once

// Peeling eliminates the nodes of low degree one at a time, the lowest first, and leaves the core.
// Most nodes of a road network or a power grid go this way, at a fraction of what AMD and a dense
// front would spend on each. Peeling reads no weights. It numbers the edges that elimination adds,
// and records the edges that each step reads and writes, so that any arithmetic can follow the
// record, forward or backward, with no search.

#include <span>
#include <type_traits>
#include <vector>

#include "graph/adjacency.hpp"

namespace goku::cpu {

/// Past this degree, the record's pairs and the scans for them cost more than AMD and a front.
inline constexpr int kMostPeeledDegree = 6;

struct Arc {
  Id node;
  Id edge;
};

/// Where a peeled node's step is in the record.
struct PeeledStep {
  /// The number of earlier steps, which is also the node's row in a factor.
  Index row = 0;
  Index first_arc = 0;
  Index first_pair = 0;
};

struct Peeling {
  /// Consecutive steps of one degree.
  struct Round {
    int degree;
    Id steps;
  };
  std::vector<Round> rounds;
  Index steps = 0;
  /// The arcs that each node had when it was eliminated.
  Buffer<Arc> arcs;
  /// For each step and each two of its arcs j < i, by i and then j: the edge between their nodes.
  Buffer<Id> pairs;
  /// The graph's edges and the added ones, whose numbers come after the graph's.
  Index edges = 0;

  /// Σ d·(d + 1) over the steps' degrees, as AMD counts.
  [[nodiscard]] double flops() const { return 2 * double(arcs.size() + pairs.size()); }
};

/// The graph that peeling leaves. Two hubs may have parallel edges, whose weights add up.
struct Core {
  /// Where each node's arcs start, and then the total number of arcs.
  Buffer<Index> offsets;
  Buffer<Arc> all_arcs;

  [[nodiscard]] Index nodes() const { return offsets.size() - 1; }
  [[nodiscard]] std::span<const Arc> arcs(Index u) const {
    return {all_arcs.data() + offsets[u], all_arcs.data() + offsets[u + 1]};
  }
};

struct Peeled {
  Peeling record;
  Core core;
  /// For each of the given nodes: its step, or else the number of steps plus its number in the
  /// core. The record's arcs lead to indices of this array.
  Buffer<Id> row;
};

/// Peels the subgraph of `nodes`, up to `most_degree`, which is at most kMostPeeledDegree. `place`
/// holds each node's index in `nodes`, and a larger number for any other node.
Peeled peel(Backend& backend, const Adjacency& graph, std::span<const Id> nodes, const Id* place,
            int most_degree);

/// For a loop that is at nodes[i], and will read each node's neighbours: starts to load later rows.
[[gnu::always_inline]] inline void prefetch_rows(const Adjacency& graph, const Id* nodes, Index i,
                                                 Index count) {
  constexpr Index kAhead = 8;
  if (i + 2 * kAhead >= count) return;
  __builtin_prefetch(&graph.rows.offsets[nodes[i + 2 * kAhead]]);
  __builtin_prefetch(graph.neighbour.data() + graph.rows.begin(nodes[i + kAhead]));
}

template <int Degree>
using ConstantDegree = std::integral_constant<int, Degree>;

/// Calls f(degree) with the degree as a constant, so that a step's loops unroll.
template <int Degree = 0, class F>
void with_constant_degree(int degree, const F& f) {
  if (degree == Degree) return f(ConstantDegree<Degree>());
  if constexpr (Degree < kMostPeeledDegree) with_constant_degree<Degree + 1>(degree, f);
}

/// Calls f(degree, step) for each step, from the first.
template <class F>
void each_step_forward(const Peeling& record, const F& f) {
  PeeledStep step;
  for (const Peeling::Round round : record.rounds) {
    with_constant_degree(round.degree, [&](auto degree) {
      for (Id i = 0; i < round.steps; ++i) {
        f(degree, step);
        step = {step.row + 1, step.first_arc + degree, step.first_pair + degree * (degree - 1) / 2};
      }
    });
  }
}

/// Calls f(degree, step) for each step, from the last.
template <class F>
void each_step_backward(const Peeling& record, const F& f) {
  PeeledStep step{record.steps, record.arcs.size(), record.pairs.size()};
  for (auto round = record.rounds.rbegin(); round != record.rounds.rend(); ++round) {
    with_constant_degree(round->degree, [&](auto degree) {
      for (Id i = 0; i < round->steps; ++i) {
        step = {step.row - 1, step.first_arc - degree, step.first_pair - degree * (degree - 1) / 2};
        f(degree, step);
      }
    });
  }
}

}  // namespace goku::cpu
