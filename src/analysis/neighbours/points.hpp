#pragma once

#include "goku/graph.hpp"
#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// The feature rows minus their mean, scaled to unit length, in fp32. How they are stored depends
/// only on the numbers, not on whether the caller's features were dense or sparse.
///
/// A column that is often non-zero is stored whole, and centred. The other columns stay sparse, and
/// their mean μ is subtracted within each product instead. That mean is below the columns' spread,
/// so few digits cancel.
struct Points {
  /// A cosine is the product of two rows, minus each row's `along` times the other row's `size`.
  /// For a row x, with s = 1/‖x − mean‖, `along` is s·(μ·x − ‖μ‖²/2)/‖μ‖ and `size` is s·‖μ‖.
  struct Shift {
    float along;
    float size;
  };

  /// Each row starts with the `whole` columns, numbered from 0, and goes on with its sparse
  /// entries.
  Rows rows;
  Buffer<Id> column;
  Buffer<float> value;
  Buffer<Shift> shift;
  Index whole = 0;
  Index columns = 0;

  [[nodiscard]] double bytes() const { return 8 * double(value.size()) + 16 * double(rows.count); }

  /// A row that equals the mean has a cosine of 0.
  [[nodiscard]] GOKU_DEVICE float cosine(Index one, Index other) const {
    constexpr int kLanes = 8;
    const Index u = smaller(one, other);
    const Index v = larger(one, other);
    const float* a = value.data() + rows.begin(u);
    const float* b = value.data() + rows.begin(v);
    float lanes[kLanes] = {};
    Index j = 0;
    for (; j + kLanes <= whole; j += kLanes) {
      for (int lane = 0; lane < kLanes; ++lane) lanes[lane] += a[j + lane] * b[j + lane];
    }
    float product = ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) +
                    ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]));
    for (; j < whole; ++j) product += a[j] * b[j];
    for (Index i = rows.begin(u) + whole, k = rows.begin(v) + whole;
         i < rows.end(u) && k < rows.end(v);) {
      const Id left = column[i];
      const Id right = column[k];
      if (left == right) product += value[i] * value[k];
      i += Index(left <= right);
      k += Index(right <= left);
    }
    // Corrects for the mean of the sparse columns. In fp64 these products are exact, so a pair gets
    // the same value however a compiler fuses the operations.
    return float(product -
                 (double(shift[u].along) * shift[v].size + double(shift[v].along) * shift[u].size));
  }
};

/// The features must have been checked, and must have at least one column.
Points make_points(Backend& backend, const Features& features, Index nodes);

}  // namespace goku::GOKU_BACKEND
