#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "backend/team.hpp"
#include "core/limits.hpp"
#include "linalg/eigen/tridiagonal.hpp"
#include "rewire/goku/budget.hpp"

namespace goku::GOKU_BACKEND::small_graph {

/// The length of a Lanczos run. Most graphs converge in half of it, and the others start again.
inline constexpr int kMaxSteps = 32;

/// An edge between nodes numbered within their graph.
struct alignas(16) Link {
  double w;
  /// Its place among the graph's input edges, or kNone.
  Id source;
  std::int16_t u;
  std::int16_t v;
};

/// The arrays for one graph of n nodes and m edges. Without memory it only counts `bytes`.
struct Workspace {
  int n;
  int m;
  /// The length of a row of `matrix` or `basis`, and of a vector.
  int stride;
  int steps;
  /// The words in a row of `taken`.
  int words;

  double* matrix;
  double* basis;
  LanczosStep* history;
  double* ritz;
  double* f;
  double* degree;
  /// A component's weight, at its root.
  double* component_weight;
  double* x;
  double* y;
  double* z;
  /// Partial sums of propensities, over `members`.
  double* sums;
  double* score;
  Link* input;
  /// The latent graph, and then the sample.
  Link* links;
  Ranked* ranked;
  Id* drawn;
  /// A bit for each pair that is an edge or a candidate.
  std::uint32_t* taken;
  Id* neighbours;
  Id* gain;
  /// The least node of each node's component.
  Id* root;
  Id* parent;
  /// The nodes, as Components orders them. A node's component is `size` of them from `first`.
  Id* members;
  Id* first;
  Id* size;
  std::size_t bytes = 0;

  static constexpr int kDrawnAtOnce = 32;

  GOKU_DEVICE Workspace(unsigned char* memory, int nodes, int edges, Index alpha)
      : n(nodes),
        m(edges),
        stride(padded(nodes)),
        steps(smaller(nodes - 1, +kMaxSteps)),
        words((nodes + 31) / 32) {
    const Index missing = Index{n} * (n - 1) / 2 - m;
    const Index latent = m + smaller(alpha, missing);
    const auto take = [&](auto*& array, Index count) {
      array = memory != nullptr
                  ? reinterpret_cast<std::remove_reference_t<decltype(array)>>(memory + bytes)
                  : nullptr;
      bytes += (count * sizeof *array + 31) / 32 * 32;
    };
    take(matrix, Index{n} * stride);
    take(basis, Index{steps} * stride);
    take(history, steps + 1);
    take(ritz, steps);
    take(f, stride);
    take(degree, n);
    take(component_weight, n);
    take(x, stride);
    take(y, stride);
    take(z, stride);
    take(sums, n + 1);
    take(score, latent);
    take(input, m);
    take(links, latent);
    take(ranked, larger(larger<Index>(n, latent), smaller(kCandidatesPerEdge * alpha, missing)));
    take(drawn, kDrawnAtOnce);
    take(taken, Index{n} * words);
    take(neighbours, n);
    take(gain, n);
    take(root, n);
    take(parent, n);
    take(members, n);
    take(first, n);
    take(size, n);
  }

  [[nodiscard]] GOKU_DEVICE double* row(int u) const { return matrix + Index{u} * stride; }
  [[nodiscard]] GOKU_DEVICE double* vector(int k) const { return basis + Index{k} * stride; }

  /// Joins two trees of `parent` under the smaller root. False if they were one.
  [[nodiscard]] GOKU_DEVICE bool join(Id u, Id v) const {
    for (; parent[u] != u; u = parent[u]) parent[u] = parent[parent[u]];
    for (; parent[v] != v; v = parent[v]) parent[v] = parent[parent[v]];
    parent[larger(u, v)] = smaller(u, v);
    return u != v;
  }
};

}  // namespace goku::GOKU_BACKEND::small_graph
