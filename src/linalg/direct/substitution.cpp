// Solves with a factor. Forward, each node passes its b on to its later neighbours, by their
// shares. Backward, its x is b/d plus their x, by the same shares.

#include "linalg/direct/factor_entries.hpp"

namespace goku::cpu {
namespace {

/// `Count` columns of a front, from `first`, whose W numbers each stay in registers or the first
/// cache.
template <int W, int Count>
struct ColumnGroup {
  const Front& front;
  const double* shares;
  const Id* later_rows;
  Index first;

  /// visit(row of the front, node) for the rows after the group.
  template <class Visit>
  void each_row(const Visit& visit) const {
    for (Index i = first + Count; i < front.columns; ++i) visit(i, front.first + i);
    for (Index i = front.columns; i < front.size; ++i)
      visit(i, Index{later_rows[i - front.columns]});
  }
  [[nodiscard]] double share(Index row, int k) const {
    return shares[(first + k) * front.size + row];
  }

  void forward(double* b) const {
    double* mine = b + (front.first + first) * W;
    double own[Count][W];
    GOKU_UNROLL
    for (int k = 0; k < Count; ++k) {
      each_column<W>([&](int c) {
        double value = mine[k * W + c];
        GOKU_UNROLL
        for (int l = 0; l < k; ++l) value += share(first + k, l) * own[l][c];
        mine[k * W + c] = own[k][c] = value;
      });
    }
    each_row([&](Index i, Index node) {
      double by[Count];
      for (int k = 0; k < Count; ++k) by[k] = share(i, k);
      each_column<W>([&](int c) {
        double value = b[node * W + c];
        GOKU_UNROLL
        for (int k = 0; k < Count; ++k) value += by[k] * own[k][c];
        b[node * W + c] = value;
      });
    });
  }

  void backward(const double* inverse_pivot, const double* b, double* x) const {
    const Index mine = front.first + first;
    double own[Count][W];
    GOKU_UNROLL
    for (int k = 0; k < Count; ++k) {
      each_column<W>([&](int c) { own[k][c] = inverse_pivot[mine + k] * b[(mine + k) * W + c]; });
    }
    each_row([&](Index i, Index node) {
      GOKU_UNROLL
      for (int k = 0; k < Count; ++k) {
        each_column<W>([&, by = share(i, k)](int c) { own[k][c] += by * x[node * W + c]; });
      }
    });
    GOKU_UNROLL
    for (int k = Count - 1; k >= 0; --k) {
      each_column<W>([&](int c) {
        GOKU_UNROLL
        for (int l = k + 1; l < Count; ++l) own[k][c] += share(first + l, k) * own[l][c];
        x[(mine + k) * W + c] = own[k][c];
      });
    }
  }
};

}  // namespace

template <int W>
void substitute(Backend& backend, const Factor& factor, const Panel<double, W>& b,
                const Panel<double, W>& x) {
  // As many columns as the registers hold.
  constexpr int kGroup = W > 4 ? 2 : 4;
  const Fronts& fronts = factor.fronts;
  const auto group = [&]<int Count>(const Front& front, Index first) {
    return ColumnGroup<W, Count>{front, factor.column(front, 0), fronts.rows.data() + front.rows,
                                 first};
  };
  double* right = b.cells.data();
  double* left = x.cells.data();
  const double* inverse_pivot = factor.inverse_pivot.data();
  backend.progress.tick();
  vectorized<(W > 4 ? W : 4)>(backend.simd(), [&] {
    for (const Front& front : fronts.all) {
      Index k = 0;
      for (; k + kGroup <= front.columns; k += kGroup)
        group.template operator()<kGroup>(front, k).forward(right);
      for (; k < front.columns; ++k) group.template operator()<1>(front, k).forward(right);
    }
    for (auto front = fronts.all.rbegin(); front != fronts.all.rend(); ++front) {
      Index k = front->columns;
      while (k % kGroup != 0)
        group.template operator()<1>(*front, --k).backward(inverse_pivot, right, left);
      while (k > 0)
        group.template operator()<kGroup>(*front, k -= kGroup).backward(inverse_pivot, right, left);
    }
  });
}

template void substitute(Backend&, const Factor&, const Panel<double, 1>&, const Panel<double, 1>&);
template void substitute(Backend&, const Factor&, const Panel<double, 4>&, const Panel<double, 4>&);
template void substitute(Backend&, const Factor&, const Panel<double, 16>&,
                         const Panel<double, 16>&);

}  // namespace goku::cpu
