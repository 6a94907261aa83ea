// The leading eigenvectors of the covariance, which is formed only where there are few columns.

#include "rewire/delaunay/pca.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "backend/cpu/dense.hpp"
#include "core/random.hpp"
#include "linalg/eigen/largest_pair.hpp"

namespace goku::cpu {
namespace {

using Vector = std::vector<double>;
using Axes = std::array<Eigenpair, 2>;

/// Up to here, forming the covariance takes fewer products than Lanczos would.
constexpr Index kFewColumns = 32;
/// A smaller share of the first variance is rounding.
constexpr double kLeastVariance = 1e-14;

double dot(const Vector& x, const Vector& y) {
  double total = 0;
#pragma omp simd reduction(+ : total)
  for (std::size_t i = 0; i < x.size(); ++i) total += x[i] * y[i];
  return total;
}

void add_scaled(Vector& y, double factor, const Vector& x) {
  for (std::size_t i = 0; i < x.size(); ++i) y[i] += factor * x[i];
}

/// The features less their mean, X, scaled so that sums of squares stay finite. If most are 0, it
/// keeps a copy of the rest, and of the columns that they use.
class Centred {
 public:
  Centred(Backend& backend, const Features& features, Index rows)
      : backend_(backend), dense_(features.values), rows_(rows), columns_(features.columns) {
    if (features.offsets || is_mostly_zero()) compress(features);
    double most = 0;
    for (Index u = 0; u < rows; ++u) {
      visit(u, [&](Index, double x) { most = larger(most, std::abs(x)); });
    }
    scale_ = std::ldexp(1, -larger(std::ilogb(most), -1000));
    mean_.resize(columns_);
    for (Index u = 0; u < rows; ++u) visit(u, [&](Index j, double x) { mean_[j] += x; });
    for (double& mean : mean_) mean /= double(rows);
  }

  [[nodiscard]] Index columns() const { return columns_; }

  /// Xv.
  [[nodiscard]] Vector project(const Vector& v) const {
    Vector in(columns_);
    add_scaled(in, scale_, v);
    const double shift = dot(mean_, in);
    Vector out(rows_);
    Backend::split(rows_, backend_.threads_for(entries()), [&](Index, Index begin, Index end) {
      for (Index u = begin; u < end; ++u) {
        double sum = 0;
        visit(u, [&](Index j, double x) { sum += x * in[j]; });
        out[u] = sum - shift;
      }
    });
    return out;
  }

  /// XᵀXv. The parts of the sum depend on the sizes alone.
  [[nodiscard]] Vector covariance_times(const Vector& v) const {
    const Vector t = project(v);
    const Index parts = smaller<Index>(1 + entries() / (65536 + 8 * columns_), 64);
    std::vector<Vector> sums(parts, Vector(columns_));
    Backend::run(parts, smaller(parts, backend_.threads_for(entries())), [&](Index part) {
      for (Index u = rows_ * part / parts; u < rows_ * (part + 1) / parts; ++u) {
        visit(u, [sum = sums[part].data(), by = scale_ * t[u]](Index j, double x) {
          sum[j] += x * by;
        });
      }
    });
    Vector out(columns_);
    add_scaled(out, -scale_ * std::reduce(t.begin(), t.end()), mean_);
    for (const Vector& sum : sums) add_scaled(out, 1, sum);
    return out;
  }

 private:
  struct Entry {
    Index column;
    double value;
  };

  [[nodiscard]] Index entries() const {
    return offsets_.empty() ? rows_ * columns_ : offsets_.back();
  }

  template <class F>
  void visit(Index u, const F& f) const {
    const Index columns = columns_;
    if (!offsets_.empty()) {
      for (Index k = offsets_[u]; k < offsets_[u + 1]; ++k) f(sparse_[k].column, sparse_[k].value);
    } else if (dense_.narrow != nullptr) {
      for (Index j = 0; j < columns; ++j) f(j, dense_.narrow[u * columns + j]);
    } else {
      for (Index j = 0; j < columns; ++j) f(j, dense_.wide[u * columns + j]);
    }
  }

  [[nodiscard]] bool is_mostly_zero() const {
    Index others = 0;
    for (Index u = 0; u < rows_; ++u) visit(u, [&](Index, double x) { others += Index(x != 0); });
    return others < entries() / 8;
  }

  void compress(const Features& features) {
    std::vector<Index> offsets(rows_ + 1);
    const auto keep = [&](Index j, double x) {
      if (x != 0) sparse_.push_back({j, x});
    };
    for (Index u = 0; u < rows_; ++u) {
      if (features.offsets) {
        for (Index k = features.offsets[u]; k < features.offsets[u + 1]; ++k) {
          keep(features.indices[k], features.values[k]);
        }
      } else {
        visit(u, keep);
      }
      offsets[u + 1] = std::ssize(sparse_);
    }
    offsets_ = std::move(offsets);
    auto keys = tabulate<Key>(backend_, entries(), [&](Index k) { return sparse_[k].column; });
    const auto order = sort_positions(backend_, keys, bits_below(columns_));
    columns_ = 0;
    for (Index k = 0; k < entries(); ++k) {
      columns_ += Index(k == 0 || keys[k] != keys[k - 1]);
      sparse_[order[k]].column = columns_ - 1;
    }
  }

  Backend& backend_;
  RealPointer dense_;
  std::vector<Index> offsets_;
  std::vector<Entry> sparse_;
  Index rows_;
  Index columns_;
  double scale_ = 1;
  Vector mean_;
};

Axes axes_densely(const Centred& x) {
  const Index n = x.columns();
  Vector matrix;
  for (Index j = 0; j < n; ++j) {
    Vector unit(n);
    unit[j] = 1;
    for (const double entry : x.covariance_times(unit)) matrix.push_back(entry);
  }
  Vector values(n);
  if (!dense::diagonalize(n, matrix.data(), values.data())) {
    throw ConvergenceError("a dense eigenproblem did not converge");
  }
  const auto pair = [&](Index k) {
    return k < 0 ? Eigenpair{0, {}} : Eigenpair{values[k], {&matrix[k * n], &matrix[k * n] + n}};
  };
  return {pair(n - 1), pair(n - 2)};
}

/// One run finds only one vector of a repeated eigenvalue, so each axis has its own.
Axes axes_by_lanczos(Backend& backend, const Centred& x) {
  const Index n = x.columns();
  Axes axes{Eigenpair{0, Vector(n)}, {0, Vector(n)}};
  for (int k = 0; k < 2; ++k) {
    Vector start(n);
    for (Index j = 0; j < n; ++j) start[j] = Random{0, Purpose::start_vector}.centred(j, k);
    const Vector along = k == 0 ? x.project(start) : Vector();
    const double unit = k == 0 ? dot(along, along) / dot(start, start) : axes[0].value;
    if (!(unit > 0)) break;
    // With this added, a residual of 1e-10 allows for rounding in the first variance.
    constexpr double kShift = kLeastVariance / 1e-10;
    const auto product = [&](const double* in, double* out) {
      backend.progress.tick();
      Vector image = x.covariance_times({in, in + n});
      add_scaled(image, -dot(axes[0].vector, image), axes[0].vector);
      for (Index j = 0; j < n; ++j) out[j] = image[j] / unit + kShift * in[j];
    };
    axes[k] = largest_pair(product, start, 1e-10);
    axes[k].value = (axes[k].value - kShift) * unit;
  }
  return axes;
}

}  // namespace

std::vector<Point> principal_components(Backend& backend, const Features& features, Index rows) {
  backend.progress.enter("principal components");
  const Centred x(backend, features, rows);
  std::vector<Point> points(rows);
  if (x.columns() == 0) return points;
  const Axes axes = x.columns() <= kFewColumns ? axes_densely(x) : axes_by_lanczos(backend, x);
  const bool flat = axes[1].value <= kLeastVariance * std::abs(axes[0].value);
  const Vector first = x.project(axes[0].vector);
  const Vector second = flat ? Vector(rows) : x.project(axes[1].vector);
  for (Index u = 0; u < rows; ++u) points[u] = {first[u], second[u]};
  return points;
}

}  // namespace goku::cpu
