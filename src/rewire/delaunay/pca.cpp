// Block Lanczos with thick restarts on the covariance, which is never formed.

#include "rewire/delaunay/pca.hpp"

#include <array>
#include <cmath>

#include "backend/cpu/dense.hpp"
#include "core/random.hpp"

namespace goku::cpu {
namespace {

using Vector = std::vector<double>;
using Two = std::array<Vector, 2>;

constexpr Index kMostBasis = 24;
constexpr Index kKeptBasis = 8;
constexpr int kMostSteps = 5000;
constexpr double kTolerance = 1e-10;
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

  /// Xv for both vectors.
  [[nodiscard]] std::vector<Point> project(const Two& v) const {
    std::vector<Point> in(columns_);
    for (Index j = 0; j < columns_; ++j) in[j] = {scale_ * v[0][j], scale_ * v[1][j]};
    const Point shift{scale_ * dot(mean_, v[0]), scale_ * dot(mean_, v[1])};
    std::vector<Point> out(rows_);
    Backend::split(rows_, backend_.threads_for(entries()), [&](Index, Index begin, Index end) {
      for (Index u = begin; u < end; ++u) {
        Point sum{0, 0};
        visit(u, [&](Index j, double x) { sum = {sum.x + x * in[j].x, sum.y + x * in[j].y}; });
        out[u] = {sum.x - shift.x, sum.y - shift.y};
      }
    });
    return out;
  }

  /// XᵀXv for both vectors. The parts of the sum depend on the sizes alone.
  [[nodiscard]] Two covariance_times(const Two& v) const {
    const std::vector<Point> t = project(v);
    const Index parts = smaller<Index>(1 + entries() / (65536 + 8 * columns_), 64);
    std::vector<Point> sums(parts * columns_);
    Backend::run(parts, smaller(parts, backend_.threads_for(entries())), [&](Index part) {
      Point* sum = sums.data() + part * columns_;
      for (Index u = rows_ * part / parts; u < rows_ * (part + 1) / parts; ++u) {
        visit(u, [sum, by = t[u]](Index j, double x) {
          sum[j] = {sum[j].x + x * by.x, sum[j].y + x * by.y};
        });
      }
    });
    Point total{0, 0};
    for (const Point each : t) total = {total.x + each.x, total.y + each.y};
    Two out{Vector(columns_), Vector(columns_)};
    for (Index j = 0; j < columns_; ++j) {
      Point sum{-total.x * mean_[j], -total.y * mean_[j]};
      for (Index i = j; i < parts * columns_; i += columns_) {
        sum = {sum.x + sums[i].x, sum.y + sums[i].y};
      }
      out[0][j] = scale_ * sum.x;
      out[1][j] = scale_ * sum.y;
    }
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

/// Orthonormal vectors, and the covariance times each.
class Subspace {
 public:
  explicit Subspace(const Centred& x) : x_(x) {}

  [[nodiscard]] Index size() const { return std::ssize(basis_); }

  /// Returns whether either vector had a new direction.
  bool extend(Two fresh) {
    const Index before = size();
    for (Vector& v : fresh) {
      const double length = dot(v, v);
      for (int pass = 0; pass < 2; ++pass) {
        for (const Vector& q : basis_) add_scaled(v, -dot(q, v), q);
      }
      const double left = dot(v, v);
      if (!(left > 1e-20 * length)) continue;
      for (double& item : v) item /= std::sqrt(left);
      basis_.push_back(v);
    }
    if (size() == before) return false;
    Two images = x_.covariance_times({basis_[before], basis_.back()});
    for (Index i = before; i < size(); ++i) {
      images_.push_back(std::move(images[i - before]));
      for (Index j = 0; j <= i; ++j) projected_[i][j] = dot(basis_[j], images_[i]);
    }
    return true;
  }

  /// Finds the Ritz pairs. Pair 0 has the largest value.
  void diagonalize() {
    rotation_.resize(size() * size());
    values_.resize(size());
    for (Index i = 0; i < size(); ++i) {
      for (Index j = 0; j < size(); ++j) {
        rotation_[i * size() + j] = projected_[larger(i, j)][smaller(i, j)];
      }
    }
    if (!dense::diagonalize(size(), rotation_.data(), values_.data(), true)) {
      throw ConvergenceError("a dense eigenproblem did not converge");
    }
  }
  [[nodiscard]] double value(Index pair) const { return values_[size() - 1 - pair]; }
  [[nodiscard]] Vector vector(Index pair) const { return combine(basis_, pair); }
  [[nodiscard]] Vector residual(Index pair) const {
    Vector out = combine(images_, pair);
    add_scaled(out, -value(pair), vector(pair));
    return out;
  }

  /// Keeps only the leading Ritz vectors.
  void restart() {
    std::vector<Vector> basis;
    std::vector<Vector> images;
    projected_ = {};
    for (Index pair = 0; pair < kKeptBasis; ++pair) {
      basis.push_back(vector(pair));
      images.push_back(combine(images_, pair));
      projected_[pair][pair] = value(pair);
    }
    basis_.swap(basis);
    images_.swap(images);
  }

 private:
  [[nodiscard]] Vector combine(const std::vector<Vector>& vectors, Index pair) const {
    Vector out(x_.columns());
    const double* weights = &rotation_[(size() - 1 - pair) * size()];
    for (Index i = 0; i < size(); ++i) add_scaled(out, weights[i], vectors[i]);
    return out;
  }

  const Centred& x_;
  std::vector<Vector> basis_;
  std::vector<Vector> images_;
  /// The lower triangle of the covariance in this basis.
  std::array<std::array<double, kMostBasis>, kMostBasis> projected_{};
  Vector rotation_;
  Vector values_;
};

/// Grows the space until its two leading Ritz pairs have converged.
void converge(Backend& backend, Subspace& space, Index columns) {
  const Random random{0, Purpose::start_vector};
  const auto random_vectors = [&](Index block) {
    Two out{Vector(columns), Vector(columns)};
    for (Index j = 0; j < 2 * columns; ++j) out[j % 2][j / 2] = random.centred(j, block);
    return out;
  };
  // A space this small is quicker to span than to search.
  const Index start = columns <= kMostBasis ? columns : 2;
  for (Index block = 0; space.size() < start; ++block) space.extend(random_vectors(block));
  space.diagonalize();
  for (int step = 0; space.size() < columns; ++step) {
    if (step == kMostSteps) {
      throw ConvergenceError("the principal components did not converge; give coordinates");
    }
    backend.progress.tick();
    const Two residuals{space.residual(0), space.residual(1)};
    const double worst = larger(dot(residuals[0], residuals[0]), dot(residuals[1], residuals[1]));
    if (worst <= square(kTolerance * space.value(1) + kLeastVariance * space.value(0))) return;
    if (space.size() + 2 > kMostBasis) space.restart();
    const bool grew = space.extend(residuals);
    space.diagonalize();
    if (!grew) return;
  }
}

}  // namespace

std::vector<Point> principal_components(Backend& backend, const Features& features, Index rows) {
  backend.progress.enter("principal components");
  const Centred x(backend, features, rows);
  if (x.columns() == 0) return std::vector<Point>(rows);
  Subspace space(x);
  converge(backend, space, x.columns());
  const bool flat = space.size() == 1 || space.value(1) <= kLeastVariance * space.value(0);
  return x.project({space.vector(0), flat ? Vector(x.columns()) : space.vector(1)});
}

}  // namespace goku::cpu
