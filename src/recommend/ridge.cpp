// With FᵀF = V·diag(s)·Vᵀ and U = FV, the fit to T at the penalty λ is U·diag(1/(s + λ))·UᵀT.
// Among m rows, row i has the leverage h = 1/m + Σ_j U_ij²/(s_j + λ), and leaving it out divides
// its error by 1 − h. So one eigenproblem serves every row and every penalty.

#include "recommend/ridge.hpp"

#include <cmath>
#include <numeric>

namespace goku::GOKU_BACKEND {
namespace {

/// The inputs in the basis of their Gram matrix's eigenvectors.
struct Rotated {
  Columns u;
  Buffer<double> values;
  /// For each column of a panel, a penalty.
  Buffer<double> penalties;
};

Columns centred_rows(Backend& backend, const Columns& inputs, const Buffer<Id>& rows) {
  const Columns out = allocate_columns(backend, rows.size(), std::ssize(inputs));
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    const TrialPanel& from = inputs[k];
    const TrialPanel& to = out[k];
    for_cells<kTrialPanelWidth>(backend, rows.size(),
                                [=] GOKU_DEVICE(Index i, int c) { to(i, c) = from(rows[i], c); });
  }
  centre_columns(backend, out, rows.size());
  return out;
}

Rotated rotate(Backend& backend, const Columns& f) {
  const Index d = list_of(f).columns();
  const auto gram = allocate<double>(backend, d * d);
  multiply_panels(backend, list_of(f), list_of(f), gram.data());
  const auto values = allocate<double>(backend, d);
  backend.diagonalize(d, gram, values);
  const auto vectors = tabulate<double>(
      backend, d * d, [=] GOKU_DEVICE(Index cell) { return gram[cell % d * d + cell / d]; });
  const Columns u = allocate_columns(backend, f[0].rows(), std::ssize(f));
  combine_panels(backend, list_of(f), vectors.data(), list_of(u));
  // The floor keeps inputs that differ only by rounding from being fitted.
  const std::vector<double> spectrum = download(backend, values);
  const double mean = larger(std::accumulate(spectrum.begin(), spectrum.end(), 0.0) / double(d),
                             1e-12 * double(f[0].rows()));
  std::vector<double> penalties(kTrialPanelWidth);
  for (int k = 0; k < kTrialPanelWidth; ++k) penalties[k] = mean * kLeastPenalty * std::pow(10, k);
  return {u, values, upload(backend, penalties.data(), kTrialPanelWidth)};
}

/// Column k has each row's Σ_j U_ij²/(s_j + λ) at penalty k.
TrialPanel leverages(Backend& backend, const Rotated& basis) {
  const Index rows = basis.u[0].rows();
  const auto values = basis.values;
  const auto penalties = basis.penalties;
  const auto factors =
      tabulate<double>(backend, values.size() * kTrialPanelWidth, [=] GOKU_DEVICE(Index cell) {
        return 1 / (values[cell / kTrialPanelWidth] + penalties[cell % kTrialPanelWidth]);
      });
  const Columns out = allocate_columns(backend, rows, 1);
  const auto squares = allocate_panel<double, kTrialPanelWidth>(backend, rows);
  for (Index k = 0; k < std::ssize(basis.u); ++k) {
    const TrialPanel& u = basis.u[k];
    for_cells<kTrialPanelWidth>(
        backend, rows, [=] GOKU_DEVICE(Index i, int c) { squares(i, c) = square(u(i, c)); });
    combine_panels(backend, list_of({squares}),
                   factors.data() + k * kTrialPanelWidth * kTrialPanelWidth, list_of(out), k > 0);
  }
  return out[0];
}

/// Writes one panel's errors at penalty k, and returns their sum of squares. `products` is UᵀT.
double errors_at(Backend& backend, const Rotated& basis, const TrialPanel& leverage, int k,
                 const TrialPanel& targets, const Buffer<double>& products, const TrialPanel& out) {
  const Index rows = targets.rows();
  const auto values = basis.values;
  const auto penalties = basis.penalties;
  const auto factors = tabulate<double>(backend, products.size(), [=] GOKU_DEVICE(Index cell) {
    return products[cell] / (values[cell / kTrialPanelWidth] + penalties[k]);
  });
  combine_panels(backend, list_of(basis.u), factors.data(), list_of({out}));
  for_cells<kTrialPanelWidth>(backend, rows, [=] GOKU_DEVICE(Index i, int c) {
    out(i, c) = (targets(i, c) - out(i, c)) / (1 - 1 / double(rows) - leverage(i, k));
  });
  return sum(backend, out.cells.size(),
             [=] GOKU_DEVICE(Index cell) { return square(out.cells[cell]); });
}

}  // namespace

Columns leave_one_out_errors(Backend& backend, const Columns& inputs, const Buffer<Id>& rows,
                             const Columns& targets) {
  const Rotated basis = rotate(backend, centred_rows(backend, inputs, rows));
  const TrialPanel leverage = leverages(backend, basis);
  std::vector<Buffer<double>> products;
  for (const TrialPanel& own : targets) {
    products.push_back(allocate<double>(backend, basis.values.size() * kTrialPanelWidth));
    multiply_panels(backend, list_of(basis.u), list_of({own}), products.back().data());
  }
  Columns best;
  double least = kInfinity;
  for (int k = 0; k < kPenalties; ++k) {
    const Columns errors = allocate_columns(backend, rows.size(), std::ssize(targets));
    double total = 0;
    for (std::size_t p = 0; p < targets.size(); ++p)
      total += errors_at(backend, basis, leverage, k, targets[p], products[p], errors[p]);
    if (total < least) {
      least = total;
      best = errors;
    }
  }
  if (best.empty()) throw ConvergenceError("a ridge regression's errors are not finite");
  return best;
}

}  // namespace goku::GOKU_BACKEND
