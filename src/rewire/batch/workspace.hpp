#pragma once

#include <cstdint>

#include "analysis/batch/small_graph.hpp"
#include "linalg/eigen/tridiagonal.hpp"
#include "rewire/goku/budget.hpp"

namespace goku::GOKU_BACKEND::small_graph {

/// The most steps in one Lanczos run. Most graphs converge in half as many, and a graph that does
/// not converge restarts the run.
inline constexpr int kMaxSteps = 32;

/// The arrays for rewiring one graph, in addition to those that Inverse holds. If `memory` is null,
/// the constructor only counts `bytes`.
struct Workspace : Inverse {
  /// The number of rows of `basis`, each `stride` long.
  int steps;
  /// The number of 32-bit words in a row of `taken`.
  int words;

  double* basis;
  LanczosStep* history;
  double* ritz;
  double* f;
  double* degree;
  /// Each component's total weight, stored at the component's root node.
  double* component_weight;
  double* z;
  /// Partial sums of the nodes' weights as ends of candidate edges, in the order of `members`.
  double* sums;
  double* score;
  /// The input with its new edges (the latent graph), and later the edges sampled from that graph.
  Link* links;
  Ranked* ranked;
  Id* drawn;
  /// A bit for each pair that is an edge or a candidate.
  std::uint32_t* taken;
  Id* neighbours;
  Id* gain;
  /// The nodes, in the order that Components gives them. The component of node u is the size[u]
  /// members that start at first[u].
  Id* members;
  Id* first;

  static constexpr int kDrawnAtOnce = 32;

  GOKU_DEVICE Workspace(unsigned char* memory, int nodes, int edges, Index alpha)
      : Inverse(memory, nodes, edges),
        steps(smaller(nodes - 1, +kMaxSteps)),
        words((nodes + 31) / 32) {
    const Index missing = Index{n} * (n - 1) / 2 - m;
    const Index latent = m + smaller(alpha, missing);
    take(memory, basis, Index{steps} * stride);
    take(memory, history, steps + 1);
    take(memory, ritz, steps);
    take(memory, f, stride);
    take(memory, degree, n);
    take(memory, component_weight, n);
    take(memory, z, stride);
    take(memory, sums, n + 1);
    take(memory, score, latent);
    take(memory, links, latent);
    take(memory, ranked,
         larger(larger<Index>(n, latent), smaller(kCandidatesPerEdge * alpha, missing)));
    take(memory, drawn, kDrawnAtOnce);
    take(memory, taken, Index{n} * words);
    take(memory, neighbours, n);
    take(memory, gain, n);
    take(memory, members, n);
    take(memory, first, n);
  }

  [[nodiscard]] GOKU_DEVICE double* vector(int k) const { return basis + Index{k} * stride; }
};

}  // namespace goku::GOKU_BACKEND::small_graph
