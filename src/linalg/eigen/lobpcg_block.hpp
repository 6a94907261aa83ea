#pragma once

// The passes over the graph that make up a step of LOBPCG, in fp32 or in fp64.

#include <span>
#include <vector>

#include "linalg/eigen/preconditioner.hpp"

namespace goku::GOKU_BACKEND::lobpcg_block {

template <class T>
using Panels = std::vector<EigenPanel<T>>;
template <class T>
using PanelSpan = std::span<const EigenPanel<T>>;
template <class T>
using List = PanelList<T, kEigenWidth>;

template <class T>
Panels<T> allocate_panels(Backend& backend, Index rows, Index count) {
  Panels<T> panels;
  while (std::ssize(panels) < count)
    panels.push_back(allocate_panel<T, kEigenWidth>(backend, rows));
  return panels;
}

/// The panels in another precision. Row i comes from row source[i], unless `source` is empty.
template <class To, class From>
Panels<To> convert(Backend& backend, PanelSpan<From> panels, const Buffer<Id>& source) {
  Panels<To> out;
  for (const EigenPanel<From>& from : panels) {
    const auto rows = source.empty() ? sequence(backend, from.rows()) : source;
    const auto to = out.emplace_back(allocate_panel<To, kEigenWidth>(backend, from.rows()));
    for_cells<kEigenWidth>(backend, from.rows(),
                           [=] GOKU_DEVICE(Index i, int c) { to(i, c) = To(from(rows[i], c)); });
  }
  return out;
}

/// The problem in one precision, and the vectors that a block must stay orthogonal to.
template <class T>
struct Space : EigenOperator<T> {
  double total_mass;
  /// The pairs found so far, M-orthonormal.
  Panels<T> locked = {};
};

/// Makes v M-orthogonal to the M-orthonormal `basis` or, if v is a residual, plainly orthogonal.
template <class T>
void project_out(Backend& backend, const Space<T>& space, PanelSpan<T> basis, PanelSpan<T> v,
                 PanelSpan<T> spare, bool is_residual) {
  const auto mass = space.mass;
  for (Index done = 0; done < std::ssize(basis); done += kMostPanels) {
    const auto some = List<T>::from(basis, done);
    const auto targets = List<T>::of(v);
    const auto along = allocate<double>(backend, some.columns() * targets.columns());
    multiply_panels(backend, some, targets, along.data(),
                    RowScale<T>{mass.data(), is_residual ? 0 : targets.count});
    const auto factors =
        tabulate<T>(backend, along.size(), [=] GOKU_DEVICE(Index i) { return -along[i]; });
    combine_panels(backend, some, factors.data(),
                   is_residual ? List<T>::of(spare.first(v.size())) : targets, !is_residual);
    for (std::size_t k = 0; is_residual && k < v.size(); ++k) {
      const EigenPanel<T>& r = v[k];
      const EigenPanel<T>& change = spare[k];
      for_cells<kEigenWidth>(backend, r.rows(), [=] GOKU_DEVICE(Index u, int c) {
        r(u, c) += mass[u] * change(u, c);
      });
    }
  }
}

/// The mean of each column of v, weighted by the mass.
template <class T>
Buffer<T> column_means(Backend& backend, const Space<T>& space, const EigenPanel<T>& v) {
  const auto mass = space.mass;
  const double total_mass = space.total_mass;
  const auto mean = allocate<T>(backend, kEigenWidth);
  sum_columns<kEigenWidth>(
      backend, v.rows(), [=] GOKU_DEVICE(Index u, int c) { return Terms<T>{mass[u] * v(u, c)}; },
      [=] GOKU_DEVICE(int c, Sums total) { mean[c] = T(total.first / total_mass); });
  return mean;
}

/// Makes v M-orthogonal to the constants and the locked vectors.
template <class T>
void deflate(Backend& backend, const Space<T>& space, PanelSpan<T> panels) {
  for (const EigenPanel<T>& v : panels) {
    const auto mean = column_means(backend, space, v);
    for_cells<kEigenWidth>(backend, v.rows(),
                           [=] GOKU_DEVICE(Index u, int c) { v(u, c) -= mean[c]; });
  }
  project_out<T>(backend, space, space.locked, panels, {}, false);
}

template <class T>
void apply_laplacian(Backend& backend, const Space<T>& space, PanelSpan<T> v, PanelSpan<T> out) {
  for (std::size_t k = 0; k < v.size(); ++k) {
    const EigenPanel<T>& lv = out[k];
    multiply(backend, space.matrix, v[k],
             [=] GOKU_DEVICE(Index u, int c, T flow) { lv(u, c) = flow; });
  }
}

/// Sets r = Lx − θMx for the given θ, and the estimates of x's columns. In fp32, which decides no
/// result, the energy is predicted from its last ratio to the residual.
template <class T>
void find_residuals(Backend& backend, const Space<T>& space, const EigenPanel<T>& x, const T* theta,
                    const EigenPanel<T>& r, const EigenPanel<T>& spare,
                    const Buffer<Estimate>& estimates) {
  const auto mass = space.mass;
  const auto inverse_mass = space.inverse_mass;
  const auto degree = space.degree;
  const auto record = [=] GOKU_DEVICE(int c, double residual_squared) {
    estimates[c].residual_squared = residual_squared;
    estimates[c].energy =
        std::is_same_v<T, float> ? estimates[c].energy_ratio * residual_squared : +kInfinity;
  };
  sum_columns<kEigenWidth>(
      backend, x.rows(),
      [=] GOKU_DEVICE(Index u, int c) {
        return Terms<T>{mass[u] * square(x(u, c)), degree[u] * square(x(u, c))};
      },
      [=] GOKU_DEVICE(int c, Sums total) {
        estimates[c].norm_squared = total.first;
        estimates[c].degree = total.second;
      });
  multiply(
      backend, space.matrix, x,
      [=] GOKU_DEVICE(Index u, int c, T lx) {
        const T own = r(u, c) = lx - theta[c] * mass[u] * x(u, c);
        return Terms<T>{x(u, c) * own, own * inverse_mass[u] * own};
      },
      [=] GOKU_DEVICE(int c, Sums total) {
        const double norm_squared = estimates[c].norm_squared;
        estimates[c].value = norm_squared > 0 ? theta[c] + total.first / norm_squared : 0;
        record(c, total.second);
      });
  if (space.locked.empty()) return;
  project_out<T>(backend, space, space.locked, {&r, 1}, {&spare, 1}, true);
  sum_columns<kEigenWidth>(
      backend, x.rows(),
      [=] GOKU_DEVICE(Index u, int c) { return Terms<T>{r(u, c) * inverse_mass[u] * r(u, c)}; },
      [=] GOKU_DEVICE(int c, Sums total) { record(c, total.first); });
}

/// Takes the constants out of w, the preconditioned r, and sets each estimate's energy to |rᵀw|.
template <class T>
void measure_energy(Backend& backend, const Space<T>& space, const EigenPanel<T>& r,
                    const EigenPanel<T>& w, const Buffer<Estimate>& estimates) {
  const auto mean = column_means(backend, space, w);
  sum_columns<kEigenWidth>(
      backend, w.rows(),
      [=] GOKU_DEVICE(Index u, int c) { return Terms<T>{r(u, c) * (w(u, c) -= mean[c])}; },
      [=] GOKU_DEVICE(int c, Sums total) {
        estimates[c].energy = std::abs(total.first);
        estimates[c].energy_ratio = estimates[c].energy / estimates[c].residual_squared;
      });
}

/// A panel of random vectors, which hold every eigenvector about equally. `number` tells it apart
/// from the other panels of the call.
template <class T>
EigenPanel<T> random_panel(Backend& backend, const Space<T>& space, Random random, Index number) {
  const auto mass = space.mass;
  const auto panel = allocate_panel<T, kEigenWidth>(backend, mass.size());
  for_each(backend, mass.size(), [=] GOKU_DEVICE(Index u) {
    const Bits bits = random.bits(Key(u), number);
    const T scale = T(0x1p-15) / std::sqrt(mass[u]);
    for (int c = 0; c < kEigenWidth; ++c)
      panel(u, c) =
          scale * (T(std::int16_t((c < 4 ? bits.low : bits.high) >> c % 4 * 16)) + T(0.5));
  });
  return panel;
}

}  // namespace goku::GOKU_BACKEND::lobpcg_block
