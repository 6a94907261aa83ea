// The leading eigenvectors of the features' covariance matrix, which is formed only if there are
// few columns. Lanczos's method finds two eigenvectors accurately, and subspace iteration finds
// many of them roughly.

#include "rewire/delaunay/pca.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "backend/cpu/dense.hpp"
#include "core/random.hpp"
#include "linalg/eigen/largest_pair.hpp"

namespace goku::cpu {
namespace {

using Vector = std::vector<double>;
using Axes = std::array<Eigenpair, 2>;

/// Up to this many columns, forming the covariance takes fewer products than Lanczos would.
constexpr Index kFewColumns = 32;
/// A variance below this share of the largest variance is only rounding error.
constexpr double kLeastVariance = 1e-14;
/// The columns of a block of axes.
constexpr int kAxesInBlock = 16;
/// A regression needs only a subspace that holds most of the variance. This many steps of subspace
/// iteration find such a subspace.
constexpr int kSubspaceSteps = 5;

double dot(const Vector& x, const Vector& y) {
  double total = 0;
#pragma omp simd reduction(+ : total)
  for (std::size_t i = 0; i < x.size(); ++i) total += x[i] * y[i];
  return total;
}

void add_scaled(Vector& y, double factor, const Vector& x) {
  for (std::size_t i = 0; i < x.size(); ++i) y[i] += factor * x[i];
}

/// X, the features minus their column means, scaled so that sums of squares stay finite. If most
/// entries are 0, the class keeps a sparse copy of the others, and drops the columns that are all
/// 0.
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

  /// For each column of X, its greatest entry less its least.
  [[nodiscard]] Vector ranges() const {
    Vector least(columns_, kInfinity);
    Vector most(columns_, -kInfinity);
    std::vector<Index> stored(columns_);
    for (Index u = 0; u < rows_; ++u) {
      visit(u, [&](Index j, double x) {
        least[j] = smaller(least[j], x);
        most[j] = larger(most[j], x);
        ++stored[j];
      });
    }
    for (Index j = 0; j < columns_; ++j) {
      const bool has_zero = stored[j] < rows_;
      most[j] =
          scale_ * (has_zero ? larger(most[j], 0.0) - smaller(least[j], 0.0) : most[j] - least[j]);
    }
    return most;
  }

  /// Xv, for W vectors side by side.
  template <int W = 1>
  [[nodiscard]] Vector project(const Vector& v) const {
    Vector in(columns_ * W);
    add_scaled(in, scale_, v);
    std::array<double, W> shift{};
    for (Index cell = 0; cell < columns_ * W; ++cell) shift[cell % W] += mean_[cell / W] * in[cell];
    Vector out(rows_ * W);
    Backend::split(rows_, backend_.threads_for(entries() * W), [&](Index, Index begin, Index end) {
      vectorized<W>(backend_.simd(), [&] {
        for (Index u = begin; u < end; ++u) {
          std::array<double, W> sum{};
          visit(u, [&](Index j, double x) {
            each_column<W>([&](int c) { sum[c] += x * in[j * W + c]; });
          });
          each_column<W>([&](int c) { out[u * W + c] = sum[c] - shift[c]; });
        }
      });
    });
    return out;
  }

  /// XᵀXv, for W vectors side by side. How the sum is split into parts depends only on the sizes,
  /// so the result is the same on any number of threads.
  template <int W = 1>
  [[nodiscard]] Vector covariance_times(const Vector& v) const {
    const Vector t = project<W>(v);
    const Index parts = smaller<Index>(1 + entries() / (65536 + 8 * columns_), 64);
    std::vector<Vector> sums(parts, Vector(columns_ * W));
    Backend::run(parts, smaller(parts, backend_.threads_for(entries() * W)), [&](Index part) {
      vectorized<W>(backend_.simd(), [&, sum = sums[part].data()] {
        for (Index u = rows_ * part / parts; u < rows_ * (part + 1) / parts; ++u) {
          std::array<double, W> by{};
          each_column<W>([&](int c) { by[c] = scale_ * t[u * W + c]; });
          visit(u, [&](Index j, double x) {
            each_column<W>([&](int c) { sum[j * W + c] += x * by[c]; });
          });
        }
      });
    });
    std::array<double, W> total{};
    for (Index cell = 0; cell < rows_ * W; ++cell) total[cell % W] += t[cell];
    Vector out(columns_ * W);
    for (Index cell = 0; cell < columns_ * W; ++cell)
      out[cell] = -scale_ * total[cell % W] * mean_[cell / W];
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

/// One Lanczos run finds only one vector of a repeated eigenvalue, so each axis gets its own run.
Axes axes_by_lanczos(Backend& backend, const Centred& x) {
  const Index n = x.columns();
  Axes axes{Eigenpair{0, Vector(n)}, {0, Vector(n)}};
  for (int k = 0; k < 2; ++k) {
    Vector start(n);
    for (Index j = 0; j < n; ++j) start[j] = Random{0, Purpose::start_vector}.centred(j, k);
    const Vector along = k == 0 ? x.project(start) : Vector();
    const double unit = k == 0 ? dot(along, along) / dot(start, start) : axes[0].value;
    if (!(unit > 0)) break;
    // The operator is scaled by the first variance and shifted by this much, so that the relative
    // tolerance of 1e-10 never asks for a residual below the rounding error of that variance.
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

/// A tall matrix, as blocks of kAxesInBlock columns that are each row-major.
using AxisBlocks = std::vector<Vector>;

PanelList<double, kAxesInBlock> as_panels(AxisBlocks& blocks) {
  PanelList<double, kAxesInBlock> list;
  list.rows = std::ssize(blocks[0]) / kAxesInBlock;
  for (Vector& block : blocks) list.cells[list.count++] = block.data();
  return list;
}

/// Y·Q·Λ^-½, where YᵀY = QΛQᵀ. A direction that Y spans only by rounding becomes a column of zeros.
AxisBlocks orthonormal_axes(Backend& backend, AxisBlocks y) {
  const auto in = as_panels(y);
  const Index n = in.columns();
  Vector gram(n * n);
  Vector values(n);
  multiply_panels(backend, in, in, gram.data());
  if (!dense::diagonalize(n, gram.data(), values.data())) {
    throw ConvergenceError("a dense eigenproblem did not converge");
  }
  Vector factors(n * n);
  for (Index k = 0; k < n; ++k) {
    if (values[k] <= kLeastVariance * values.back()) continue;
    for (Index j = 0; j < n; ++j) factors[j * n + k] = gram[k * n + j] / std::sqrt(values[k]);
  }
  AxisBlocks out = y;
  combine_panels(backend, in, factors.data(), as_panels(out));
  return out;
}

Vector with_rows_scaled(Vector block, const Vector& scales) {
  for (std::size_t cell = 0; cell < block.size(); ++cell)
    block[cell] *= scales[cell / kAxesInBlock];
  return block;
}

/// An orthonormal basis that approximately spans the leading principal axes of X·diag(scales).
AxisBlocks axes_by_iteration(Backend& backend, const Centred& x, const Vector& scales, Index blocks,
                             Key seed) {
  AxisBlocks axes(blocks, Vector(x.columns() * kAxesInBlock));
  for (Index k = 0; k < blocks; ++k) {
    for (Index cell = 0; cell < std::ssize(axes[k]); ++cell)
      axes[k][cell] = Random{seed, Purpose::start_vector}.centred(cell, k);
  }
  for (int step = 0; step < kSubspaceSteps; ++step) {
    backend.progress.tick();
    for (Vector& block : axes) {
      block = with_rows_scaled(x.covariance_times<kAxesInBlock>(with_rows_scaled(block, scales)),
                               scales);
    }
    axes = orthonormal_axes(backend, axes);
  }
  return axes;
}

/// Scales centred columns so that each has the variance 1, or without `each` so that their mean
/// variance is 1.
void to_unit_variance(AxisBlocks& blocks, bool each) {
  const auto rows = double(blocks[0].size()) / kAxesInBlock;
  AxisBlocks variances(blocks.size(), Vector(kAxesInBlock));
  double mean = 0;
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    for (std::size_t cell = 0; cell < blocks[k].size(); ++cell)
      variances[k][cell % kAxesInBlock] += square(blocks[k][cell]) / rows;
    for (const double own : variances[k]) mean += own / double(blocks.size() * kAxesInBlock);
  }
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    for (std::size_t cell = 0; cell < blocks[k].size(); ++cell) {
      const double variance = each ? variances[k][cell % kAxesInBlock] : mean;
      if (variance > 0) blocks[k][cell] /= std::sqrt(variance);
    }
  }
}

}  // namespace

std::vector<std::vector<double>> leading_components(Backend& backend, const Features& features,
                                                    Index rows, Index blocks, Key seed) {
  // Each column is divided by its range. A column whose range is below this share of the largest
  // entry counts as constant, since the square of the range's inverse would overflow.
  constexpr double kLeastRange = 1e-100;
  backend.progress.enter("principal components");
  const Centred x(backend, features, rows);
  Vector scales = x.ranges();
  for (double& scale : scales) scale = scale > kLeastRange ? 1 / scale : 0;
  const Index varying = std::ssize(scales) - std::ranges::count(scales, 0.0);
  if (varying == 0) return {};
  const bool keeps_columns = varying <= blocks * kAxesInBlock;
  AxisBlocks out;
  if (keeps_columns) {
    out.assign(divide_up(varying, kAxesInBlock), Vector(x.columns() * kAxesInBlock));
    for (Index j = 0, k = 0; j < x.columns(); ++j) {
      if (scales[j] == 0) continue;
      out[k / kAxesInBlock][j * kAxesInBlock + k % kAxesInBlock] = 1;
      ++k;
    }
  } else {
    out = axes_by_iteration(backend, x, scales, blocks, seed);
  }
  for (Vector& block : out) block = x.project<kAxesInBlock>(with_rows_scaled(block, scales));
  to_unit_variance(out, keeps_columns);
  return out;
}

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
