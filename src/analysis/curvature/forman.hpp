#pragma once

#include "graph/adjacency.hpp"

namespace goku::GOKU_BACKEND {

/// What the Balanced Forman curvature of an edge uv depends on. P is the neighbours of u alone, and
/// Q those of v alone. Each node of P counts its neighbours in Q, and each of Q those in P.
struct FormanCounts {
  /// The two degrees, a ≤ b.
  Id a;
  Id b;
  Id triangles;
  /// s, the counts that are not 0.
  Id squares;
  /// γ, the largest count.
  Id most;

  // 2/a + 2/b − 2 + 2t/b + t/a + s/(γb), as one fraction.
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

/// Calls found(x, y) for each x of [x, x_end) and y of [y, y_end) that point to the same node, in
/// increasing order, until it returns false. A much longer list is searched and not walked.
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

/// As the code of SDRF's authors has it: the counts are (A² − A)_uk for each neighbour k of v, and
/// the reverse, and an edge to a leaf is no exception.
Buffer<double> forman_code_curvatures(Backend& backend, const Edges& edges);

}  // namespace goku::GOKU_BACKEND
