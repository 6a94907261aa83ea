#pragma once

#include "graph/adjacency.hpp"

namespace goku::GOKU_BACKEND {

/// What the Balanced Forman curvature of an edge uv depends on. P holds the nodes that are
/// neighbours of u but not of v, and Q the reverse. The count of a node of P is its number of
/// neighbours in Q, and the count of a node of Q is its number of neighbours in P.
struct FormanCounts {
  /// The two degrees, a ≤ b.
  Id a;
  Id b;
  Id triangles;
  /// s, the number of nodes of P and Q whose count is not 0.
  Id squares;
  /// γ, the largest count.
  Id most;

  // The curvature 2/a + 2/b − 2 + 2t/b + t/a + s/(γb), with t the triangles, as one fraction.
  template <class T>
  [[nodiscard]] GOKU_HOST_DEVICE T numerator() const {
    return T(larger(most, 1)) * (2 * (T(a) + b - T(a) * b) + T(triangles) * (2 * T(a) + b)) +
           T(squares) * a;
  }
  template <class T>
  [[nodiscard]] GOKU_HOST_DEVICE T denominator() const {
    return T(larger(most, 1)) * a * b;
  }
  [[nodiscard]] GOKU_HOST_DEVICE double formula() const {
    return numerator<double>() / denominator<double>();
  }
  [[nodiscard]] GOKU_HOST_DEVICE double curvature() const { return a == 1 ? 0 : formula(); }
};

/// Intersects two sorted lists. Calls found(x, y) for each x of [x, x_end) and y of [y, y_end) that
/// point to the same node, in increasing order, until found() returns false. If one list is much
/// longer than the other, it is searched by bisection instead of being walked.
template <class F>
GOKU_DEVICE void intersect(const Id* x, const Id* x_end, const Id* y, const Id* y_end,
                           const F& found) {
  constexpr Index kLopsided = 8;
  const bool search_x = x_end - x > kLopsided * (y_end - y);
  const bool search_y = y_end - y > kLopsided * (x_end - x);
  while (x < x_end && y < y_end) {
    if (search_x) x += partition_point(0, x_end - x - 1, [&](Index i) { return x[i] < *y; });
    if (search_y) y += partition_point(0, y_end - y - 1, [&](Index i) { return y[i] < *x; });
    const Id left = *x;
    const Id right = *y;
    if (left == right && !found(x, y)) return;
    x += Index(left <= right);
    y += Index(right <= left);
  }
}

Buffer<FormanCounts> forman_counts(Backend& backend, const Edges& edges,
                                   const Adjacency& adjacency);

Buffer<double> forman_curvatures(Backend& backend, const Edges& edges);

/// The curvature as the code of SDRF's authors computes it. There the counts are (A² − A)_uk for
/// each neighbour k of v and (A² − A)_vk for each neighbour k of u, and an edge to a leaf takes the
/// same formula as any other.
Buffer<double> forman_code_curvatures(Backend& backend, const Edges& edges);

}  // namespace goku::GOKU_BACKEND
