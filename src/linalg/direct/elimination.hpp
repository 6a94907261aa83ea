#pragma once

#include <vector>

#include "linalg/laplacian.hpp"

namespace goku::GOKU_BACKEND {

/// Removing a node with at most this many neighbours adds no more edges than it takes away.
inline constexpr int kMaxEliminatedDegree = 3;

/// The exact removal of an independent set of nodes, which hold the positions from `first` on.
/// Each node f obeys x_f = b_f/d_f + Σ share·x_neighbour, with share = w/d_f.
struct EliminationRound {
  Index first = 0;
  Reals inverse_degree;
  /// kMaxEliminatedDegree slots for each node. A spare slot names the row after the last.
  Buffer<Id> neighbour;
  Reals share;

  /// The transpose: for each neighbour, a row of the nodes that pass it a share of their b.
  Buffer<Id> receiver;
  Rows rows;
  Buffer<Id> sender;
  Reals sent_share;
};

/// The arithmetic of a removal, which replaces a star of weights w by a clique of weights
/// w_a·w_b/d. It sets each slot's share and the weight of its new edge, which joins neighbours k
/// and k + 1, cyclically. It returns 1/d. A spare slot has the weight 0.
GOKU_DEVICE inline double weigh_star(const double* w, double* share, double* fill) {
  double degree = 0;
  for (int k = 0; k < kMaxEliminatedDegree; ++k) degree += w[k];
  const double inverse = degree > 0 ? 1 / degree : 0;
  for (int k = 0; k < kMaxEliminatedDegree; ++k) {
    share[k] = w[k] * inverse;
    fill[k] = w[k] * inverse * w[(k + 1) % kMaxEliminatedDegree];
  }
  return inverse;
}

/// A graph less its trees, chains and other nodes of low degree.
struct Reduction {
  /// Each node's row in a solver's panels. The nodes that remain come first, in their old order.
  Buffer<Id> position;
  std::vector<EliminationRound> rounds;
};

/// Replaces `edges` by the Schur complement on the nodes that remain. Elimination stops once at
/// most `enough` nodes remain.
Reduction eliminate(Backend& backend, Edges& edges, bool with_fp32, Index enough = 0);

/// Makes the first rows of b the right-hand side of the reduced system.
template <class T, int W>
void reduce(Backend& backend, const Reduction& reduction, const Panel<T, W>& b) {
  for (const EliminationRound& round : reduction.rounds) {
    const Id* sender = round.sender.data();
    const Id* receiver = round.receiver.data();
    const T* share = round.sent_share.as<T>().data();
    sum_rows<T, W>(
        backend, round.rows,
        [=] GOKU_DEVICE(Index, Index i, int column) { return share[i] * b(sender[i], column); },
        [=] GOKU_DEVICE(Index row, int column, T total) { b(receiver[row], column) += total; });
  }
}

/// Sets each column's Σ b²/d over the eliminated nodes, their part of bᵀL⁺b, after reduce().
template <class T, int W>
void eliminated_energy(Backend& backend, const Reduction& reduction, const Panel<T, W>& b,
                       const Buffer<double>& energy) {
  for (const EliminationRound& round : reduction.rounds) {
    const bool adds = &round != reduction.rounds.data();
    const Index first = round.first;
    const T* inverse_degree = round.inverse_degree.as<T>().data();
    sum_columns<W>(
        backend, round.inverse_degree.fp64.size(),
        [=] GOKU_DEVICE(Index i, int column) {
          return Terms<T>{inverse_degree[i] * square(b(first + i, column))};
        },
        [=] GOKU_DEVICE(int column, Sums total) {
          energy[column] = (adds ? energy[column] : 0) + total.first;
        });
  }
}

/// Extends x from the reduced system's rows to all. x has one more row than b, of zeros.
template <class T, int W>
void substitute_back(Backend& backend, const Reduction& reduction, const Panel<T, W>& b,
                     const Panel<T, W>& x) {
  static_assert(kMaxEliminatedDegree == 3);
  for (auto round = reduction.rounds.rbegin(); round != reduction.rounds.rend(); ++round) {
    const Index first = round->first;
    const Id* neighbour = round->neighbour.data();
    const T* share = round->share.as<T>().data();
    const T* inverse_degree = round->inverse_degree.as<T>().data();
    for_cells<W>(backend, round->inverse_degree.fp64.size(), [=] GOKU_DEVICE(Index i, int column) {
      const Index k = 3 * i;
      x(first + i, column) =
          inverse_degree[i] * b(first + i, column) + share[k] * x(neighbour[k], column) +
          share[k + 1] * x(neighbour[k + 1], column) + share[k + 2] * x(neighbour[k + 2], column);
    });
  }
}

}  // namespace goku::GOKU_BACKEND
