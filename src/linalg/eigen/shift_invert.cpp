// The operator is M^½·L⁺·M^½, whose largest eigenvalues θ are the 1/λ that are wanted. Vectors are
// in the factor's order, and orthogonal to M^½·1.

#include "linalg/eigen/shift_invert.hpp"

#include <array>
#include <cfloat>
#include <cmath>

#include "backend/cpu/dense.hpp"
#include "linalg/eigen/inertia.hpp"
#include "linalg/eigen/rayleigh_ritz.hpp"

namespace goku::cpu {
namespace {

/// A solve of four columns takes hardly longer than one of a single column.
constexpr int kBlockWidth = 4;
using Vectors = Panel<double, kBlockWidth>;
using List = PanelList<double, kBlockWidth>;
/// Row-major.
using Square = std::array<double, std::size_t{kBlockWidth} * kBlockWidth>;

/// L⁺·V_j = V_{j−1}·B_{j−1}ᵀ + V_j·A_j + V_{j+1}·B_j, with each B upper triangular.
class BlockLanczos {
 public:
  BlockLanczos(Backend& backend, const EigenProblem& problem, const Factor& factor)
      : backend_(backend),
        factor_(factor),
        n_(problem.mass.size()),
        root_mass_(allocate<double>(backend, n_)),
        b_(allocate_panel<double, kBlockWidth>(backend, n_)),
        total_mass_(sum(backend, n_, [&](Index u) { return problem.mass[u]; })),
        // The Ritz vectors are as far from orthogonal as the basis is.
        most_drift_(1e-4 * smaller(problem.tolerance, 1e-6)) {
    const auto position = factor_positions(factor);
    const Vectors start = allocate_panel<double, kBlockWidth>(backend, n_);
    for_each(backend, n_, [&](Index u) {
      root_mass_[position[u]] = std::sqrt(problem.mass[u]);
      const Bits bits = problem.random.bits(Key(u));
      for (int c = 0; c < kBlockWidth; ++c)
        start(position[u], c) = std::int32_t((c < 2 ? bits.low : bits.high) >> c % 2 * 32);
    });
    centre(start, [=](Index u, int c) { return start(u, c); });
    append(start);
    off_diagonal.clear();
  }

  /// Takes one step. Returns false if the block has lost a dimension.
  bool step() {
    const Vectors w = allocate_panel<double, kBlockWidth>(backend_, n_);
    substitute(backend_, factor_, b_, w);
    const double* root_mass = root_mass_.data();
    const double* last = basis[basis.size() - smaller<std::size_t>(basis.size(), 2)].cells.data();
    Square turned{};
    for (int cell = 0; !diagonal.empty() && cell < kBlockWidth * kBlockWidth; ++cell) {
      turned[cell] = off_diagonal.back()[cell % kBlockWidth * kBlockWidth + cell / kBlockWidth];
    }
    for_cells<kBlockWidth>(backend_, n_, [=](Index u, int c) {
      w(u, c) = root_mass[u] * w(u, c) - times(last, u, turned, c);
    });
    const Square along = diagonal.emplace_back(overlap(basis.back(), w));
    // The constant vector is projected out last. Otherwise the recurrence would magnify the basis's
    // component along it.
    const double* current = basis.back().cells.data();
    centre(w, [=](Index u, int c) { return w(u, c) - times(current, u, along, c); });
    // Two blocks in a row are reorthogonalised, since the recurrence would bring back the error
    // that either block still had (Simon 1984).
    if (drift_ > most_drift_) {
      reorthogonalize(w);
      if (std::exchange(second_turn_, !second_turn_)) drift_ = DBL_EPSILON;
    }
    return append(w);
  }

  std::vector<Vectors> basis;
  std::vector<Square> diagonal;
  std::vector<Square> off_diagonal;

 private:
  static double times(const double* panel, Index u, const Square& by, int c) {
    double total = 0;
    GOKU_UNROLL
    for (int k = 0; k < kBlockWidth; ++k)
      total += panel[u * kBlockWidth + k] * by[k * kBlockWidth + c];
    return total;
  }

  template <class Entry>
  void centre(const Vectors& w, const Entry& entry) {
    std::array<double, kBlockWidth> mean{};
    const double* root_mass = root_mass_.data();
    sum_columns<kBlockWidth>(
        backend_, n_, [=](Index u, int c) { return Sums{root_mass[u] * (w(u, c) = entry(u, c))}; },
        [&](int c, Sums total) { mean[c] = total.first / total_mass_; });
    for_cells<kBlockWidth>(backend_, n_,
                           [=](Index u, int c) { w(u, c) -= root_mass[u] * mean[c]; });
  }

  Square overlap(const Vectors& a, const Vectors& b) {
    Square product{};
    multiply_panels(backend_, List::of(a), List::of(b), product.data());
    return product;
  }

  void reorthogonalize(const Vectors& w) {
    for (Index done = 0; done < std::ssize(basis); done += kMostPanels) {
      const List some = List::from(basis, done);
      std::vector<double> along(some.columns() * kBlockWidth);
      multiply_panels(backend_, some, List::of(w), along.data());
      for (double& cell : along) cell = -cell;
      combine_panels(backend_, some, along.data(), List::of(w), true);
    }
  }

  /// Factors w = V·B by a Cholesky factor of wᵀw, whose error grows as the square of B's condition
  /// number. So if the factor is ill-conditioned, the step is repeated on its result.
  bool append(const Vectors& w) {
    Square total{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    for (double least_share = 0; least_share < 1e-3;) {
      Square r = overlap(w, w);
      least_share = factorize(r);
      if (!(least_share > 1e-12)) return false;
      const Square inverse = upper_inverse(r);
      double* b = b_.cells.data();
      double* v = w.cells.data();
      const double* root_mass = root_mass_.data();
      for_cells<kBlockWidth>(
          backend_, n_, [=](Index u, int c) { b[u * kBlockWidth + c] = times(v, u, inverse, c); });
      for_cells<kBlockWidth>(backend_, n_, [=](Index u, int c) {
        b[u * kBlockWidth + c] = root_mass[u] * (v[u * kBlockWidth + c] = b[u * kBlockWidth + c]);
      });
      const Square before = total;
      for (int cell = 0; cell < kBlockWidth * kBlockWidth; ++cell) {
        total[cell] = times(r.data(), cell / kBlockWidth, before, cell % kBlockWidth);
      }
    }
    double least = kInfinity;
    for (int k = 0; k < kBlockWidth * kBlockWidth; k += kBlockWidth + 1) {
      least = smaller(least, total[k]);
      if (!diagonal.empty()) norm_ = larger(norm_, diagonal.back()[k] + total[k]);
    }
    // A step multiplies the basis's loss of orthogonality by up to this factor.
    drift_ *= larger(1.0, norm_ / least);
    basis.push_back(w);
    off_diagonal.push_back(total);
    return least > 1e-9 * norm_;
  }

  /// Replaces a Gram matrix by its upper Cholesky factor. Returns the least share of a vector's
  /// square that the earlier ones did not account for.
  static double factorize(Square& r) {
    double least_share = 1;
    for (int i = 0; i < kBlockWidth; ++i) {
      const double whole = r[i * kBlockWidth + i];
      for (int j = 0; j < kBlockWidth; ++j) {
        double& cell = r[i * kBlockWidth + j];
        for (int k = 0; k < i; ++k) cell -= r[k * kBlockWidth + i] * r[k * kBlockWidth + j];
        if (j == i && !(cell / whole >= least_share)) least_share = cell > 0 ? cell / whole : 0;
        cell = j < i ? 0 : j == i ? std::sqrt(cell) : cell / r[i * kBlockWidth + i];
      }
    }
    return least_share;
  }

  static Square upper_inverse(const Square& r) {
    Square inverse{};
    for (int j = 0; j < kBlockWidth; ++j) {
      for (int i = j; i >= 0; --i) {
        inverse[i * kBlockWidth + j] =
            (double(i == j) - times(r.data(), i, inverse, j)) / r[i * kBlockWidth + i];
      }
    }
    return inverse;
  }

  Backend& backend_;
  const Factor& factor_;
  Index n_;
  Buffer<double> root_mass_;
  /// The next solve's right-hand sides.
  Vectors b_;
  double total_mass_;
  double most_drift_;
  double drift_ = DBL_EPSILON;
  double norm_ = 0;
  bool second_turn_ = false;
};

/// The Ritz pairs of a run, the largest first.
struct RitzPairs {
  Index size;
  std::vector<double> values;
  std::vector<double> vectors;
  Square last;

  explicit RitzPairs(const BlockLanczos& run)
      : size(kBlockWidth * std::ssize(run.diagonal)),
        values(size),
        vectors(size * size),
        last(run.off_diagonal.back()) {
    for (Index i = 0; i < size; ++i) {
      for (Index j = larger<Index>(0, i - kBlockWidth); j <= i; ++j) {
        const auto& blocks = i / kBlockWidth == j / kBlockWidth ? run.diagonal : run.off_diagonal;
        vectors[i * size + j] = vectors[j * size + i] =
            -blocks[j / kBlockWidth][i % kBlockWidth * kBlockWidth + j % kBlockWidth];
      }
    }
    if (!dense::diagonalize(size, vectors.data(), values.data())) values.assign(size, NAN);
    for (double& value : values) value = -value;
  }

  /// L⁺y/θ equals the Ritz vector y plus a combination of the next block's columns. Returns the
  /// coefficient of column c.
  [[nodiscard]] double beyond(Index pair, int c) const {
    double total = 0;
    for (int k = 0; k < kBlockWidth; ++k)
      total += last[c * kBlockWidth + k] * vectors[(pair + 1) * size - kBlockWidth + k];
    return total / values[pair];
  }
  [[nodiscard]] double overlap(Index a, Index b) const {
    double total = 0;
    for (int c = 0; c < kBlockWidth; ++c) total += beyond(a, c) * beyond(b, c);
    return total;
  }
  [[nodiscard]] double residual(Index pair) const { return std::sqrt(overlap(pair, pair)); }
};

/// The largest ratio of a residual ρ to what it may be. θ's error is about ρ²/gap, and L's own
/// residual is λρ. The gap here is only a guess at when to stop, which a count of eigenvalues then
/// checks. The ratio is infinite for an eigenvalue that may have more copies.
double shortfall(const RitzPairs& ritz, Index count, double tolerance, double mean_degree) {
  double worst = 0;
  for (Index k = 0; k < count; ++k) {
    const double theta = ritz.values[k];
    const double gap = larger(10 * tolerance, 1 - ritz.values[count + kBlockWidth - 2] / theta);
    double allowed =
        smaller(std::sqrt(0.1 * tolerance * gap), 0.5 * tolerance * mean_degree * theta);
    if (k + kBlockWidth < count) {
      // A fifth eigenvalue among four that lie this close would leave a residual of about their
      // spread.
      const double spread = 1 - ritz.values[k + kBlockWidth - 1] / theta;
      if (spread < 1e-9) return kInfinity;
      allowed = smaller(allowed, spread / 100);
    }
    if (!(ritz.residual(k) <= worst * allowed)) worst = ritz.residual(k) / allowed;
  }
  return worst;
}

/// Forms the pairs, W at a time, and checks each against L itself. Its vectors are L⁺ of the Ritz
/// vectors, which are far smoother, made orthonormal again.
template <int W>
bool write_pairs(Backend& backend, const EigenProblem& problem, const Buffer<Id>& position,
                 const BlockLanczos& run, const RitzPairs& ritz, int count, double mean_degree,
                 const PairTable& out) {
  SmallMatrix stiffness(count);
  SmallMatrix mass(count);
  for (int i = 0; i < count; ++i) {
    stiffness(i, i) = 1 / ritz.values[i];
    for (int j = 0; j < count; ++j) mass(i, j) = double(i == j) + ritz.overlap(i, j);
  }
  const std::vector<double> mix = lobpcg_step({stiffness, mass}, count, 0, false).factors;
  const Index n = position.size();
  const auto found = allocate_panel<double, W>(backend, n);
  const auto x = allocate_panel<double, W>(backend, n);
  const double* m = problem.mass.data();
  bool holds = true;
  for (int first = 0; first < count && holds; first += W) {
    const int width = smaller(W, count - first);
    std::vector<double> factors((ritz.size + kBlockWidth) * W);
    for (Index row = 0; row < ritz.size + kBlockWidth; ++row) {
      for (int k = 0; k < count; ++k) {
        const double entry = row < ritz.size ? ritz.vectors[k * ritz.size + row]
                                             : ritz.beyond(k, int(row - ritz.size));
        for (int c = 0; c < width; ++c) factors[row * W + c] += entry * mix[k * count + first + c];
      }
    }
    for (Index done = 0; done < std::ssize(run.basis); done += kMostPanels) {
      combine_panels(backend, List::from(run.basis, done), &factors[done * kBlockWidth * W],
                     PanelList<double, W>::of(found), done > 0);
    }
    for_cells<W>(backend, n,
                 [=](Index u, int c) { x(u, c) = found(position[u], c) * (1 / std::sqrt(m[u])); });
    std::array<double, W> value{};
    multiply(
        backend, problem.laplacian.as<double>(), x,
        [=](Index u, int c, double lx) {
          return Sums{x(u, c) * (found(u, c) = lx), m[u] * square(x(u, c))};
        },
        [&](int c, Sums total) {
          if (c >= width) return;
          out.values[first + c] = value[c] = total.first / total.second;
          holds = holds && std::abs(total.second - 1) <= 1e-3 * problem.tolerance &&
                  std::abs(value[c] * ritz.values[first + c] - 1) <= problem.tolerance / 2;
        });
    sum_columns<W>(
        backend, n,
        [=](Index u, int c) {
          return Sums{square(found(u, c) - value[c] * m[u] * x(u, c)) * (1 / m[u])};
        },
        [&](int, Sums total) {
          holds = holds && total.first <= square(problem.tolerance * mean_degree);
        });
    for_each(backend, n,
             [=](Index u) { std::copy_n(&x(u, 0), width, &out.vectors[u * out.stride + first]); });
  }
  return holds;
}

}  // namespace

std::optional<int> shift_invert(Backend& backend, const EigenProblem& problem, const Factor& factor,
                                Index count, const PairTable& out) {
  const Index n = problem.edges.nodes;
  // A run usually takes about one step for each pair, plus eight.
  const Index most_steps = smaller(3 * count / 2 + 24, (n - 1) / kBlockWidth - 1);
  if (!backend.memory.has_spare(8.0 * double(kBlockWidth * most_steps * n))) return {};
  const double mean_degree = 2 * total_weight(backend, problem.edges) /
                             sum(backend, n, [&](Index u) { return problem.mass[u]; });
  BlockLanczos run(backend, problem, factor);
  for (Index steps = 1, next_check = 3 + 4 * count / 5; steps <= most_steps; ++steps) {
    if (run.basis.empty() || !run.step()) break;
    if (steps < next_check) continue;
    const RitzPairs ritz(run);
    const double ratio = shortfall(ritz, count, problem.tolerance, mean_degree);
    if (!(ratio < kInfinity)) break;
    if (ratio <= 1) {
      const auto write = count <= 4 ? write_pairs<4> : write_pairs<16>;
      if (!write(backend, problem, factor_positions(factor), run, ritz, int(count), mean_degree,
                 out))
        break;
      run.basis.clear();
      std::vector<double> residuals(count);
      for (Index k = 0; k < count; ++k) residuals[k] = ritz.residual(k);
      if (!misses_no_eigenvalue(backend, problem, factor, {out.values.data(), residuals.size()},
                                residuals))
        break;
      return int(steps);
    }
    // Residuals fall about fivefold a step. A check is worth skipping only where it costs more than
    // a step.
    const bool is_dear = std::pow(ritz.size, 3) > 20.0 * double(n);
    next_check = steps + (is_dear ? Index(std::ceil(std::log(ratio) / std::log(5) *
                                                    (1 + std::floor(double(count) / 32))))
                                  : 1);
    next_check = smaller(next_check, most_steps);
  }
  return {};
}

}  // namespace goku::cpu
