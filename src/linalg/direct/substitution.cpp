// Solves with a factor. In the forward pass, each node passes its b on to its later neighbours, in
// proportion to their shares. In the backward pass, a node's x is b/d plus the x of those
// neighbours, weighted by the same shares.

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

template <int W>
void forward_peeled(const Factor& factor, double* b) {
  const Arc* arcs = factor.peeled.arcs.data();
  const double* shares = factor.peeled_shares.data();
  each_step_forward(factor.peeled, [=]<int Degree>(ConstantDegree<Degree>, PeeledStep step) {
    const double* own = b + step.row * W;
    GOKU_UNROLL
    for (int i = 0; i < Degree; ++i) {
      double* to = b + Index{arcs[step.first_arc + i].node} * W;
      each_column<W>([&, by = shares[step.first_arc + i]](int c) { to[c] += by * own[c]; });
    }
  });
}

template <int W>
void backward_peeled(const Factor& factor, const double* b, double* x) {
  const Arc* arcs = factor.peeled.arcs.data();
  const double* shares = factor.peeled_shares.data();
  const double* inverse_pivot = factor.inverse_pivot.data();
  each_step_backward(factor.peeled, [=]<int Degree>(ConstantDegree<Degree>, PeeledStep step) {
    const double* from[kMostPeeledDegree];
    double by[kMostPeeledDegree];
    GOKU_UNROLL
    for (int i = 0; i < Degree; ++i) {
      from[i] = x + Index{arcs[step.first_arc + i].node} * W;
      by[i] = shares[step.first_arc + i];
    }
    each_column<W>([&, inverse = inverse_pivot[step.row]](int c) {
      double value = inverse * b[step.row * W + c];
      GOKU_UNROLL
      for (int i = 0; i < Degree; ++i) value += by[i] * from[i][c];
      x[step.row * W + c] = value;
    });
  });
}

}  // namespace

template <int W>
void substitute(Backend& backend, const Factor& factor, const Panel<double, W>& b,
                const Panel<double, W>& x) {
  // As many columns as the registers hold.
  constexpr int kGroup = W > 8 ? 2 : 4;
  const Fronts& fronts = factor.fronts;
  const auto group = [&]<int Count>(const Front& front, Index first) {
    return ColumnGroup<W, Count>{front, factor.column(front, 0), fronts.rows.data() + front.rows,
                                 first};
  };
  double* right = factor.in_core<W>(b.cells);
  double* left = factor.in_core<W>(x.cells);
  const double* inverse_pivot = factor.in_core(factor.inverse_pivot);
  backend.progress.tick();
  vectorized<(W > 4 ? W : 4)>(backend.simd(), [&] {
    forward_peeled<W>(factor, b.cells.data());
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
    backward_peeled<W>(factor, b.cells.data(), x.cells.data());
  });
}

template void substitute(Backend&, const Factor&, const Panel<double, 1>&, const Panel<double, 1>&);
template void substitute(Backend&, const Factor&, const Panel<double, 4>&, const Panel<double, 4>&);
template void substitute(Backend&, const Factor&, const Panel<double, 8>&, const Panel<double, 8>&);
template void substitute(Backend&, const Factor&, const Panel<double, 16>&,
                         const Panel<double, 16>&);

}  // namespace goku::cpu
