// What an expert would build on CHOLMOD, for cholmod.py to call: solves, every edge's resistance by
// Takahashi's selected inversion, and eigenpairs by Spectra's Lanczos method on the factor.
// CHOLMOD's supernodal code is under the GPL, so this is a peer, and no part of goku.

#include <Spectra/SymEigsSolver.h>
#include <cholmod.h>

#include <Eigen/Dense>
#include <algorithm>
#include <vector>

namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// A Laplacian with its first node's degree doubled, which grounds it.
struct Peer {
  using Scalar = double;

  mutable cholmod_common common{};
  cholmod_sparse matrix{};
  cholmod_factor* factor = nullptr;
  mutable cholmod_dense* work[3] = {};

  [[nodiscard]] Index rows() const { return Index(matrix.nrow); }
  [[nodiscard]] Index cols() const { return rows(); }

  /// By columns.
  void solve(Index count, const double* b, double* x) const {
    cholmod_dense sides{matrix.nrow,  size_t(count),          matrix.nrow * count,
                        matrix.nrow,  const_cast<double*>(b), nullptr,
                        CHOLMOD_REAL, CHOLMOD_DOUBLE};
    cholmod_solve2(CHOLMOD_A, factor, &sides, nullptr, &work[0], nullptr, &work[1], &work[2],
                   &common);
    std::copy_n(static_cast<double*>(work[0]->x), rows() * count, x);
  }

  void perform_op(const double* in, double* out) const {
    Eigen::Map<VectorXd> y(out, rows());
    y = Eigen::Map<const VectorXd>(in, rows());
    y.array() -= y.mean();
    solve(1, out, out);
    y.array() -= y.mean();
  }
};

/// The inverse on the pattern of a simplicial LDLᵀ, in the places of its entries.
std::vector<double> invert_columns(const cholmod_factor& factor) {
  const auto* start = static_cast<const int*>(factor.p);
  const auto* count = static_cast<const int*>(factor.nz);
  const auto* row = static_cast<const int*>(factor.i);
  const auto* l = static_cast<const double*>(factor.x);
  std::vector<double> z(factor.nzmax);
  for (int j = int(factor.n) - 1; j >= 0; --j) {
    const int end = start[j] + count[j];
    double diagonal = 1 / l[start[j]];
    for (int a = start[j] + 1; a < end; ++a) {
      int at = start[row[a]];
      double own = z[a] - z[at] * l[a];
      for (int b = a + 1; b < end; ++b) {
        while (row[at] != row[b]) ++at;
        z[b] -= z[at] * l[a];
        own -= z[at] * l[b];
      }
      diagonal -= (z[a] = own) * l[a];
    }
    z[start[j]] = diagonal;
  }
  return z;
}

/// The same for a supernodal LLᵀ. `owner` is each column's supernode.
std::vector<double> invert_supernodes(const cholmod_factor& factor, const std::vector<int>& owner) {
  const auto* first = static_cast<const int*>(factor.super);
  const auto* row_start = static_cast<const int*>(factor.pi);
  const auto* start = static_cast<const int*>(factor.px);
  const auto* rows = static_cast<const int*>(factor.s);
  std::vector<double> z(factor.xsize);
  std::vector<double> room;
  std::vector<int> place(factor.n);
  for (int s = int(factor.nsuper) - 1; s >= 0; --s) {
    const Index k = first[s + 1] - first[s];
    const Index m = row_start[s + 1] - row_start[s] - k;
    const int* below = rows + row_start[s] + k;
    room.resize(std::max<size_t>(room.size(), m * m));
    Eigen::Map<MatrixXd> known(room.data(), m, m);
    for (Index j = 0, mapped = -1; j < m; ++j) {
      const int t = owner[below[j]];
      for (Index i = j, at = below[j] - first[t]; mapped != t && i < m; place[i++] = int(at)) {
        while (rows[row_start[t] + at] != below[i]) ++at;
      }
      mapped = t;
      const double* column =
          &z[start[t] + Index{below[j] - first[t]} * (row_start[t + 1] - row_start[t])];
      for (Index i = j; i < m; ++i) known(i, j) = column[place[i]];
    }
    const Eigen::Map<const MatrixXd> l(static_cast<double*>(factor.x) + start[s], k + m, k);
    Eigen::Map<MatrixXd> own(&z[start[s]], k + m, k);
    MatrixXd inverse = MatrixXd::Identity(k, k);
    l.topRows(k).triangularView<Eigen::Lower>().solveInPlace(inverse);
    own.topRows(k).noalias() = inverse.transpose() * inverse;
    if (m == 0) continue;
    const MatrixXd y = l.bottomRows(m) * inverse;
    own.bottomRows(m).noalias() -= known.selfadjointView<Eigen::Lower>() * y;
    own.topRows(k).noalias() -= y.transpose() * own.bottomRows(m);
  }
  return z;
}

}  // namespace

/// The lower triangle by columns, whose arrays must outlive the result. `ordering` is CHOLMOD's
/// number for it.
extern "C" void* peer_factor(int n, int* starts, int* rows, double* values, int ordering,
                             int supernodal) {
  auto* peer = new Peer;
  cholmod_start(&peer->common);
  peer->common.nmethods = 1;
  peer->common.method[0].ordering = ordering;
  peer->common.supernodal = supernodal != 0 ? CHOLMOD_SUPERNODAL : CHOLMOD_SIMPLICIAL;
  peer->matrix = {
      size_t(n), size_t(n), size_t(starts[n]), starts,       rows,           nullptr, values,
      nullptr,   -1,        CHOLMOD_INT,       CHOLMOD_REAL, CHOLMOD_DOUBLE, 1,       1};
  peer->factor = cholmod_analyze(&peer->matrix, &peer->common);
  const bool worked =
      peer->factor != nullptr && cholmod_factorize(&peer->matrix, peer->factor, &peer->common) != 0;
  return worked && peer->common.status == CHOLMOD_OK ? peer : nullptr;
}

extern "C" void peer_solve(const Peer* peer, int count, const double* b, double* x) {
  peer->solve(count, b, x);
}

extern "C" void peer_resistances(const Peer* peer, int count, const int* u, const int* v,
                                 double* out) {
  const cholmod_factor& factor = *peer->factor;
  const auto ints = [](void* array) { return static_cast<const int*>(array); };
  std::vector<int> position(factor.n);
  std::vector<int> owner(factor.n);
  for (int j = 0; j < int(factor.n); ++j) position[ints(factor.Perm)[j]] = j;
  for (int s = 0; factor.is_super != 0 && s < int(factor.nsuper); ++s) {
    std::fill(owner.data() + ints(factor.super)[s], owner.data() + ints(factor.super)[s + 1], s);
  }
  const std::vector<double> z =
      factor.is_super != 0 ? invert_supernodes(factor, owner) : invert_columns(factor);
  const auto entry = [&](int i, int j) {
    const bool super = factor.is_super != 0;
    const int s = owner[j];
    const int* rows =
        super ? ints(factor.s) + ints(factor.pi)[s] : ints(factor.i) + ints(factor.p)[j];
    const Index length = super ? ints(factor.pi)[s + 1] - ints(factor.pi)[s] : ints(factor.nz)[j];
    const Index own = super ? j - ints(factor.super)[s] : 0;
    const Index column = super ? ints(factor.px)[s] + own * length : ints(factor.p)[j];
    return z[column + (i == j ? own : std::lower_bound(rows, rows + length, i) - rows)];
  };
  for (int e = 0; e < count; ++e) {
    const int i = std::max(position[u[e]], position[v[e]]);
    const int j = std::min(position[u[e]], position[v[e]]);
    out[e] = entry(i, i) + entry(j, j) - 2 * entry(i, j);
  }
}

/// Writes the vectors by columns, and returns how many converged.
extern "C" int peer_eigenvectors(Peer* peer, int count, int basis, double tolerance, double* out) {
  Spectra::SymEigsSolver<Peer> solver(*peer, count, basis);
  solver.init();
  const Index found = solver.compute(Spectra::SortRule::LargestAlge, 1000, tolerance);
  Eigen::Map<MatrixXd>(out, peer->rows(), found) = solver.eigenvectors();
  return int(found);
}
