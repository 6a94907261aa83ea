// LOBPCG (Knyazev 2001). Each step takes the best block X in the span of the previous block, its
// preconditioned residuals W and its last change P. A block has at least as many random starts as
// it finds pairs, and so misses no copy of a repeated eigenvalue. The block's last columns are
// guards, which speed up the other columns and show the gap above them. Later blocks are kept
// orthogonal to the finished blocks, which are called locked.
// Where the weights allow, a block iterates in fp32 for as long as that makes progress. It always
// ends in fp64, which alone decides whether the block has converged, and which usually only
// confirms the result of fp32.

#include "linalg/eigen/lobpcg.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <optional>
#include <vector>

#include "core/convergence.hpp"
#include "core/text.hpp"
#include "linalg/eigen/lobpcg_block.hpp"
#include "linalg/eigen/rayleigh_ritz.hpp"

namespace goku::GOKU_BACKEND {
namespace lobpcg_block {
namespace {

/// Tens of iterations are usual, and hundreds where eigenvalues cluster.
constexpr int kMaxIterations = 3000;
/// fp32 hands over to fp64 after this many steps that have not halved the squared error.
constexpr int kMostIdleSteps = 12;

/// A bound on the error that the implied products of X and P may have.
constexpr double kMostDrift = 1e-3;

/// The block and its basis, from one step to the next.
template <class T>
class Iteration {
 public:
  static constexpr bool kIsFp32 = std::is_same_v<T, float>;

  /// Begins with the Ritz vectors in the span of `start`.
  Iteration(Backend& backend, const Space<T>& space, Panels<T> start)
      : backend_(backend),
        space_(space),
        x_(std::move(start)),
        columns_(int(x_.size()) * kEigenWidth),
        r_(panels_like_x()),
        lw_(panels_like_x()),
        theta_(columns_),
        estimates_(filled(backend, columns_, Estimate{})) {
    deflate<T>(backend, space, x_);
    restart();
  }

  /// Sets the residuals, and all of each estimate except its energy.
  void update_residuals() {
    if (measures_) deflate<T>(backend_, space_, x_);
    for (std::size_t k = 0; k < x_.size(); ++k) {
      find_residuals(backend_, space_, x_[k], numbers_.data() + k * kEigenWidth, r_[k], lw_[k],
                     estimates_of(k));
    }
  }

  /// Sets W for the panels from `first` on. The earlier panels have converged, and only stay in
  /// the basis.
  void precondition(EigenPreconditioner& preconditioner, int first) {
    if (w_.empty()) w_ = panels_like_x();
    first_active_ = first;
    for (std::size_t k = first; k < x_.size(); ++k) {
      preconditioner.apply(r_[k], estimates_of(k), w_[k], lw_[k]);
      measure_energy(backend_, space_, r_[k], w_[k], estimates_of(k));
    }
  }

  /// Starts the products that the next improve() needs. Overwrites the residuals.
  void project_onto_basis() {
    const PanelSpan<T> w = PanelSpan<T>(w_).subspan(first_active_);
    const PanelSpan<T> lw = PanelSpan<T>(lw_).subspan(first_active_);
    const PanelSpan<T> p = PanelSpan<T>(p_).first(change_panels_);
    project_out<T>(backend_, space_, space_.locked, w, {}, false);
    if (!kIsFp32) {
      // Where a few nodes have nearly all of the mass, the new part of W is too small a share of
      // its norm to be told from X by their products alone. Taking X out magnifies the traces of
      // the constants and the locked vectors that rounding left. The minimisation would favour
      // those traces, so they are removed again.
      project_out<T>(backend_, space_, x_, w, {}, false);
      deflate<T>(backend_, space_, w);
    }
    apply_laplacian<T>(backend_, space_, w, lw);
    const int first_w = columns_ + change_panels_ * kEigenWidth;
    if (!measures_) return start_products(first_w, w, lw, {x_, p, w});
    deflate<T>(backend_, space_, p);
    start_products(0, x_, r_, {x_, p, w});
    apply_laplacian<T>(backend_, space_, p, r_);
    start_products(columns_, p, PanelSpan<T>(r_).first(p.size()), {{}, p, w});
    start_products(first_w, w, lw, {{}, {}, w});
  }

  /// Replaces X by the lowest Ritz vectors in the span of the basis. `latest` are X's estimates.
  void improve(std::span<const Estimate> latest) {
    const PanelSpan<T> w = PanelSpan<T>(w_).subspan(w_.empty() ? 0 : first_active_);
    const auto basis = List<T>::of(PanelSpan<T>(x_), PanelSpan<T>(p_).first(change_panels_), w);
    GramMatrices grams = grams_.resized(int(basis.columns()));
    for (std::size_t k = 0; !measures_ && k < latest.size(); ++k) {
      grams.mass(int(k), int(k)) = latest[k].norm_squared;
      grams.stiffness(int(k), int(k)) = latest[k].norm_squared * latest[k].value;
    }
    for (const Products& products : std::exchange(products_, {})) copy_products(products, grams);
    is_finite_ = grams.is_finite();
    if (!is_finite_) return;

    change_panels_ = int(w.size());
    const RitzStep step = lobpcg_step(grams, columns_, change_panels_ * kEigenWidth, kIsFp32);
    grams_ = step.next;
    rank_ = step.rank;
    std::vector<T> numbers(step.values.begin(), step.values.end());
    theta_.assign(numbers.begin(), numbers.end());
    numbers.insert(numbers.end(), step.factors.begin(), step.factors.end());
    numbers_ = upload(backend_, numbers.data(), std::ssize(numbers));
    combine_panels(backend_, basis, numbers_.data() + columns_,
                   List<T>::of(PanelSpan<T>(r_), PanelSpan<T>(lw_).first(change_panels_)));
    std::swap(x_, r_);
    if (change_panels_ > 0) std::swap(p_, lw_);
    if (lw_.empty()) lw_ = panels_like_x();

    // In fp32 the products of X and P with each other follow from the last step's, which halves the
    // dense work. They are measured again once their error may have grown, or θ has fallen far
    // below the scale at which they were last rounded.
    if (measures_) {
      drift_ = 0;
      measured_scale_ = theta_.back();
    }
    drift_ = (drift_ + FLT_EPSILON) * step.growth;
    measures_ = !kIsFp32 || drift_ > kMostDrift || 16 * theta_.back() < measured_scale_;
  }

  void measure_next_step() { measures_ = true; }
  /// Takes a step within X alone, which makes it orthonormal.
  void restart() {
    change_panels_ = 0;
    w_.clear();
    products_.clear();
    std::fill(theta_.begin(), theta_.end(), 0.0);
    apply_laplacian<T>(backend_, space_, x_, r_);
    start_products(0, x_, r_, {x_, {}, {}});
    improve({});
  }

  [[nodiscard]] Later<Estimate> read_estimates() const {
    return {backend_, estimates_.slice(0, rank_)};
  }
  [[nodiscard]] const Panels<T>& vectors() const { return x_; }
  [[nodiscard]] bool is_finite() const { return is_finite_; }
  [[nodiscard]] bool has_full_rank() const { return rank_ == columns_; }

 private:
  /// The products of the last `rows` vectors of the basis with MV and LV, where V is `columns`
  /// vectors from `first` on.
  struct Products {
    int first;
    int columns;
    int rows;
    Later<double> cells;
  };
  struct BasisParts {
    PanelSpan<T> x, p, w;
  };

  Panels<T> panels_like_x() { return allocate_panels<T>(backend_, x_[0].rows(), std::ssize(x_)); }
  [[nodiscard]] Buffer<Estimate> estimates_of(std::size_t panel) const {
    return estimates_.slice(Index(panel) * kEigenWidth, kEigenWidth);
  }

  void start_products(int first, PanelSpan<T> v, PanelSpan<T> lv, const BasisParts& with) {
    if (v.empty()) return;
    const auto left = List<T>::of(with.x, with.p, with.w);
    const auto right = List<T>::of(v, lv);
    const auto out = allocate<double>(backend_, left.columns() * right.columns());
    multiply_panels(backend_, left, right, out.data(),
                    RowScale<T>{space_.mass.data(), int(v.size())});
    products_.push_back({first, int(v.size()) * kEigenWidth, int(left.columns()), {backend_, out}});
  }

  /// Each entry has two estimates. This function keeps the estimate from the earlier vector's
  /// image, so that a tiny θ keeps its digits. For X that image is the residual, which lacks θMx.
  void copy_products(const Products& products, GramMatrices& grams) const {
    const std::vector<double>& cells = products.cells.get();
    const int first_row = grams.mass.size - products.rows;
    for (int c = products.columns - 1; c >= 0; --c) {
      const int j = products.first + c;
      for (int i = first_row; i < grams.mass.size; ++i) {
        const double* row = &cells[Index{2} * (i - first_row) * products.columns];
        grams.mass(i, j) = grams.mass(j, i) = row[c];
        grams.stiffness(i, j) = grams.stiffness(j, i) =
            row[products.columns + c] + (j < columns_ ? theta_[j] * row[c] : 0);
      }
    }
  }

  Backend& backend_;
  const Space<T>& space_;
  Panels<T> x_;
  int columns_;
  Panels<T> r_, lw_, w_, p_;
  int change_panels_ = 0;
  int first_active_ = 0;
  int rank_ = 0;
  /// The Ritz values as T rounds them. On the device they are followed by the last step's factors.
  std::vector<double> theta_;
  Buffer<T> numbers_;
  Buffer<Estimate> estimates_;
  /// The products of X and P with each other, as the last step implies them.
  GramMatrices grams_;
  std::vector<Products> products_;
  bool measures_ = true;
  bool is_finite_ = true;
  double drift_ = 0;
  double measured_scale_ = 0;
};

/// What both precisions share while they work on one block.
struct Search {
  Backend& backend;
  EigenPreconditioner& preconditioner;
  StoppingRule rule;
  /// `first` counts the pairs that earlier blocks found, and `wanted` the pairs that this block is
  /// to find.
  Index first = 0;
  int wanted = 0;
  int steps = 0;

  [[nodiscard]] std::vector<double> shortfalls(const std::vector<Estimate>& block) const {
    std::vector<double> out = rule.shortfalls(block, wanted);
    // A later block starts with the previous block's guards. Until the block's own guards are near
    // some eigenpair, they would overstate the gap.
    if (first > 0 && !block.empty() && !(block.back().eta_squared() <= 0.01))
      out.back() = larger(out.back(), 1 + block.back().eta_squared());
    return out;
  }
};

/// Iterates until the pairs pass the stopping rule with a margin, or until fp32 cannot improve
/// them. Returns no panels if fp32 has overflowed or lost a vector.
Panels<float> search_in_fp32(Search& search, const Space<float>& space, Panels<float> start) {
  constexpr double kRoom = 0.7;
  Iteration<float> block(search.backend, space, std::move(start));
  int first_active = 0;
  double best = kInfinity;
  int best_step = 0;
  const auto is_over = [&](const std::vector<Estimate>& now) {
    const std::vector<double> shortfalls = search.shortfalls(now);
    int done = 0;
    while (done < search.wanted &&
           (shortfalls[done] <= kRoom ||
            now[done].energy <= square(2 * FLT_EPSILON) * now[done].degree)) {
      ++done;
    }
    first_active = done / kEigenWidth;
    // While a Ritz value still falls, a new eigenvector may be coming in, and the error may rise.
    const double worst = std::ranges::max(shortfalls);
    if (worst < best / 2 || !(now[search.wanted - 1].eta_squared() < 1e-4)) {
      best = worst;
      best_step = search.steps;
    }
    if (search.steps - best_step == 2) block.measure_next_step();
    search.preconditioner.adapt(now, search.wanted, search.steps);
    return done == search.wanted || search.steps - best_step >= kMostIdleSteps ||
           search.steps >= kMaxIterations / 10 || !search.preconditioner.suits_fp32();
  };
  for (; block.is_finite() && block.has_full_rank(); ++search.steps) {
    search.backend.progress.tick();
    block.update_residuals();
    const Later<Estimate> latest = block.read_estimates();
    // A GPU runs ahead, so that one read serves both the estimates and the products.
    if (!kOnGpu && is_over(latest.get())) return block.vectors();
    block.precondition(search.preconditioner, first_active);
    block.project_onto_basis();
    if (kOnGpu && is_over(latest.get())) return block.vectors();
    block.improve(latest.get());
  }
  return {};
}

struct FoundPairs {
  Panels<double> vectors;
  std::vector<double> values;
};

/// Iterates until the pairs pass the rule. Throws ConvergenceError.
FoundPairs search_in_fp64(Search& search, const Space<double>& space, Panels<double> start) {
  Iteration<double> block(search.backend, space, std::move(start));
  const auto passes = [&](const std::vector<Estimate>& now) {
    return std::ranges::max(search.shortfalls(now)) <= 1;
  };
  for (bool is_first = true;; ++search.steps, is_first = false) {
    if (!block.is_finite()) fail_on_weights("an eigenproblem overflowed");
    if (search.steps >= kMaxIterations) {
      throw ConvergenceError(text("eigenvector ", search.first + 1,
                                  " or one of the next did not converge; a smaller count, a "
                                  "larger tolerance or a narrower range of weights may help"));
    }
    search.backend.progress.tick();
    block.update_residuals();
    // After fp32 the residuals of a small world mostly pass the rule without their energy.
    const bool looks_early = is_first && !search.preconditioner.uses_solver();
    std::vector<Estimate> now;
    if (looks_early) now = block.read_estimates().get();
    bool is_projected = false;
    if (!looks_early || !passes(now)) {
      block.precondition(search.preconditioner, 0);
      const Later<Estimate> latest = block.read_estimates();
      is_projected = kOnGpu && !is_first;
      if (is_projected) block.project_onto_basis();
      now = latest.get();
    }
    if (square(DBL_EPSILON) * now.at(0).degree > search.rule.tolerance * now[0].value)
      fail_on_weights("an eigenvalue is lost in rounding");
    if (passes(now)) {
      now.resize(search.wanted);
      FoundPairs found{block.vectors(), {}};
      for (const Estimate& pair : now) {
        if (std::abs(pair.norm_squared - 1) <= 1e-10) found.values.push_back(pair.value);
      }
      if (found.values.size() == now.size()) return found;
      // A nearly dependent basis has spoilt the norms.
      block.restart();
      continue;
    }
    search.preconditioner.leave_fp32();
    search.preconditioner.adapt(now, search.wanted, search.steps);
    if (!is_projected) block.project_onto_basis();
    block.improve(now);
  }
}

/// Random panels, and then `guards`, which are nearly the next pairs.
template <class T>
Panels<T> start_block(const Search& search, const Space<T>& space, Random random, Index panels,
                      const Panels<double>& guards) {
  Panels<T> start = convert<T, double>(search.backend, guards, space.node);
  while (std::ssize(start) < panels) {
    start.push_back(
        random_panel<T>(search.backend, space, random, search.first + std::ssize(start)));
  }
  return start;
}

void write_pairs(Backend& backend, const FoundPairs& found, Index first, const PairTable& out) {
  const Index wanted = std::ssize(found.values);
  backend.copy_from_host(out.values.data() + first, found.values.data(), wanted * sizeof(double));
  for (Index done = 0; done < wanted; done += kEigenWidth) {
    const EigenPanel<double> x = found.vectors[done / kEigenWidth];
    for_cells<kEigenWidth>(backend, x.rows(), [=] GOKU_DEVICE(Index u, int c) {
      if (done + c < wanted) out.vectors[u * out.stride + first + done + c] = x(u, c);
    });
  }
}

int find_pairs(Backend& backend, const EigenProblem& problem, const System* system, Index count,
               const PairTable& out) {
  // A block has up to three panels, and at least four guards.
  const auto panels_for = [](Index pairs) {
    return smaller<Index>(divide_up(pairs + 4, kEigenWidth), 3);
  };
  // In fp64 the iteration has five arrays of the block's size. Found pairs are kept in both
  // precisions.
  const double bytes_per_node = 40.0 * kEigenWidth * double(panels_for(count)) + 12 * double(count);
  backend.memory.require_spare("LOBPCG", bytes_per_node * double(problem.edges.nodes));
  EigenPreconditioner preconditioner(backend, problem, system, bytes_per_node);
  Space<float> rough{preconditioner.matrices<float>(), preconditioner.total_mass()};
  Space<double> precise{preconditioner.matrices<double>(), preconditioner.total_mass()};
  Search search{backend,
                preconditioner,
                {problem.tolerance, preconditioner.mean_degree(), problem.edges.nodes}};
  int iterations = 0;
  Panels<double> guards;
  for (; search.first < count; search.first += search.wanted) {
    const Index left = count - search.first;
    search.wanted = int(left <= 3 * kEigenWidth - 4 ? left : Index{2} * kEigenWidth);
    const Index panels = panels_for(search.wanted);
    if ((panels - 1) * kEigenWidth < search.wanted) guards.clear();
    search.steps = 0;
    Panels<double> start;
    if (preconditioner.suits_fp32()) {
      start = convert<double, float>(
          backend,
          search_in_fp32(search, rough, start_block(search, rough, problem.random, panels, guards)),
          rough.row);
    }
    if (start.empty()) start = start_block(search, precise, problem.random, panels, guards);
    const FoundPairs found = search_in_fp64(search, precise, std::move(start));
    iterations += search.steps;
    write_pairs(backend, found, search.first, out);
    if (search.wanted == left) break;
    guards = {found.vectors.back()};
    const auto finished = PanelSpan<double>(found.vectors).first(2);
    precise.locked.insert(precise.locked.end(), finished.begin(), finished.end());
    if (!preconditioner.suits_fp32()) continue;
    for (const auto& panel : convert<float>(backend, finished, rough.node))
      rough.locked.push_back(panel);
  }
  preconditioner.note_path();
  return iterations;
}

}  // namespace
}  // namespace lobpcg_block

int lobpcg(Backend& backend, const EigenProblem& problem, const System* system, Index count,
           const PairTable& out) {
  return lobpcg_block::find_pairs(backend, problem, system, count, out);
}

}  // namespace goku::GOKU_BACKEND
