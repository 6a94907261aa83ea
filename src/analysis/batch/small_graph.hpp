#pragma once

// The components and resistances of one small graph, which a team of threads finds from a dense
// inverse of the Laplacian.

#include <cstdint>

#include "backend/team.hpp"
#include "core/workspace_layout.hpp"

namespace goku::GOKU_BACKEND::small_graph {

/// An edge between nodes numbered within their graph.
struct alignas(16) Link {
  double w;
  /// The edge's position among the graph's input edges, or kNone for a new edge.
  Id source;
  std::int16_t u;
  std::int16_t v;
};

/// The arrays for inverting the Laplacian of a graph of n nodes and m edges. If `memory` is null,
/// the constructor only counts `bytes`.
struct Inverse : WorkspaceLayout {
  int n;
  int m;
  /// The length of a row of `matrix`, and of a vector.
  int stride;

  double* matrix;
  /// Two vectors that any step may overwrite.
  double* x;
  double* y;
  Link* input;
  /// The least node of each node's component.
  Id* root;
  /// Scratch space that any step may overwrite, used as a union-find forest or as a list of nodes.
  Id* parent;
  /// The number of nodes in each node's component.
  Id* size;

  GOKU_DEVICE Inverse(unsigned char* memory, int nodes, int edges)
      : n(nodes), m(edges), stride(padded(nodes)) {
    take(memory, matrix, Index{n} * stride);
    take(memory, x, stride);
    take(memory, y, stride);
    take(memory, input, m);
    take(memory, root, n);
    take(memory, parent, n);
    take(memory, size, n);
  }

  [[nodiscard]] GOKU_DEVICE double* row(int u) const { return matrix + Index{u} * stride; }

  /// Joins the trees of u and v in `parent` under the smaller root. Returns false if u and v were
  /// already in the same tree.
  [[nodiscard]] GOKU_DEVICE bool join(Id u, Id v) const {
    for (; parent[u] != u; u = parent[u]) parent[u] = parent[parent[u]];
    for (; parent[v] != v; v = parent[v]) parent[v] = parent[parent[v]];
    parent[larger(u, v)] = smaller(u, v);
    return u != v;
  }
};

/// Sets `root` and `size` from the input's edges, and returns the number of components.
GOKU_DEVICE inline int find_roots(const Team& team, const Inverse& s) {
  team.each(s.n, [&](int u) {
    s.parent[u] = u;
    s.size[u] = 0;
  });
  return int(team.sum(1, [&](int) {
    int count = s.n;
    for (int e = 0; e < s.m; ++e) count -= int(s.join(s.input[e].u, s.input[e].v));
    // A parent has a smaller number than its child, so one pass in order finds all the roots.
    for (int u = 0; u < s.n; ++u) {
      s.root[u] = s.parent[u] == u ? u : s.root[s.parent[u]];
      ++s.size[s.root[u]];
    }
    for (int u = 0; u < s.n; ++u) s.size[u] = s.size[s.root[u]];
    return count;
  }));
}

/// Writes to `parent` the positions of a row's entries that are not 0, and returns their number.
GOKU_DEVICE inline int list_nonzeros(const Team& team, const Inverse& s, const double* row,
                                     int length) {
  return team.select(length, s.parent, [&](int j) { return ordered_bits(row[j]) != 0; });
}

/// Sets `matrix` to G, the inverse of L with each component's first node grounded. Nodes are
/// eliminated from the last to the first, which removes a molecule's branches from their tips. A
/// pivot is the sum of the conductances to the remaining nodes, so nothing is subtracted, and every
/// entry is accurate to rounding.
GOKU_DEVICE inline void invert(const Team& team, const Inverse& s, const Link* links, int count) {
  team.each(s.n * s.stride, [&](int cell) { s.matrix[cell] = 0; });
  team.each(count, [&](int e) { s.row(links[e].v)[links[e].u] = links[e].w; });
  double* inverse_pivot = s.y;
  for (int k = s.n - 1; k >= 0; --k) {
    const double* own = s.row(k);
    const int neighbours = list_nonzeros(team, s, own, k);
    const double pivot = team.sum(neighbours, [&](int a) { return own[s.parent[a]]; });
    const double inverse = pivot > 0 ? 1 / pivot : 0;
    team.once([&] { inverse_pivot[k] = inverse; });
    for (int a = 1; a < neighbours; ++a) {
      double* row = s.row(s.parent[a]);
      const double share = own[s.parent[a]] * inverse;
      team.lanes(s.parent[a], [&](Index j) { row[j] += share * own[j]; });
    }
  }
  // A node's row of G is the mean of its neighbours' rows, weighted by the conductances at its
  // elimination. The diagonal entry gets 1/pivot in addition.
  for (int k = 0; k < s.n; ++k) {
    double* own = s.row(k);
    const int neighbours = list_nonzeros(team, s, own, k);
    team.lanes(k, [&](Index j) { s.x[j] = 0; });
    for (int a = 0; a < neighbours; ++a) {
      const double* row = s.row(s.parent[a]);
      const double share = own[s.parent[a]] * inverse_pivot[k];
      team.lanes(k, [&](Index j) { s.x[j] += share * row[j]; });
    }
    const double back =
        team.sum(neighbours, [&](int a) { return own[s.parent[a]] * s.x[s.parent[a]]; });
    team.each(k, [&](int j) { own[j] = s.row(j)[k] = s.x[j]; });
    team.once([&] { own[k] = (1 + back) * inverse_pivot[k]; });
  }
}

GOKU_DEVICE inline double resistance(const Inverse& s, const Link& link) {
  return s.row(link.u)[link.u] + s.row(link.v)[link.v] - 2 * s.row(link.v)[link.u];
}

/// The total resistance, which is the sum over the components of size·tr G − 1ᵀG1.
GOKU_DEVICE inline double total_resistance(const Team& team, const Inverse& s) {
  return team.sum(s.n, [&](int u) {
    double across = 0;
    for (int v = 0; v < u; ++v) across += s.row(u)[v];
    return (s.size[u] - 1) * s.row(u)[u] - 2 * across;
  });
}

}  // namespace goku::GOKU_BACKEND::small_graph
