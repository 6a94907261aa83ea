#include "linalg/solver.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "linalg/cg/jacobi.hpp"
#include "linalg/multigrid/k_cycle.hpp"

namespace goku::GOKU_BACKEND {
namespace {

template <class T, int W>
int iterate(Backend& backend, Workspace<T, W>& work, Tolerance tolerance) {
  // fp32 gives up early, since fp64 is there to take over.
  constexpr int kMostSteps = std::is_same_v<T, float> ? 160 : 1000;
  const CgState<T, W>& state = work.levels.front();
  const double gap = work.system.jacobi_gap;
  if (std::exchange(work.tolerance, tolerance) != tolerance) work.first_step = work.later_step = {};
  // A column that has converged stays as it is, so checking for convergence late changes no result.
  const int steps_per_check = gap > 0 ? kTuning.jacobi_steps_per_read : kTuning.cycles_per_read;
  int next_check = kOnGpu && work.iterations > 0 ? work.iterations : steps_per_check;
  if (gap > 0) start_jacobi(backend, state);
  for (int step = 1; step <= kMostSteps; ++step) {
    backend.repeat(step == 1 && gap == 0 ? work.first_step : work.later_step, [&] {
      if (gap > 0) return step_jacobi(backend, state, tolerance, gap);
      step_flexible(backend, work, 0, step == 1, tolerance);
    });
    if (step < std::min({next_check, kMostSteps, tolerance.most_steps})) continue;
    next_check = step + steps_per_check;
    backend.progress.tick();
    const auto columns = download(backend, state.columns);
    const auto count = [&](Status status) {
      return std::ranges::count(columns, status, &Column::status);
    };
    if (count(Status::broken) > 0) {
      throw ConvergenceError("a Laplacian solve overflowed: the weights span too wide a range");
    }
    if (count(Status::running) == 0 || step == tolerance.most_steps) {
      return work.iterations = std::ranges::max(columns, {}, &Column::iterations).iterations;
    }
  }
  throw ConvergenceError(text("a Laplacian solve did not converge in ", kMostSteps,
                              " iterations; the weights may span too wide a range"));
}

template <class From, int V, class To, int W>
void copy_column(Backend& backend, const Panel<From, V>& from, int source, const Panel<To, W>& to,
                 int target, Index rows) {
  for_each(backend, rows, [=] GOKU_DEVICE(Index u) { to(u, target) = To(from(u, source)); });
}

/// Calls run() for each column in turn, with the column copied into and out of `single`.
template <class T, int W, class Run>
void by_columns(Backend& backend, const PanelSolver<double, 1>& single, const Panel<T, W>& b,
                const Panel<T, W>& x, const Run& run) {
  const auto one_b = single.b().panel;
  const auto one_x = single.x().panel;
  for (int c = 0; c < W; ++c) {
    copy_column(backend, b, c, one_b, 0, b.rows());
    run();
    copy_column(backend, one_x, 0, x, c, b.rows());
  }
}

}  // namespace

template <class T, int W>
PanelSolver<T, W>::PanelSolver(Backend& backend, const System& system)
    : backend_(backend), b_{{}, system.position}, x_{{}, system.position} {
  if (W >= 8 && larger(W * sizeof(T), 16 * sizeof(float)) > system.panel_row_bytes) {
    backend.solves.note_fallback("one column at a time, since panels exceed the memory");
    single_ = std::make_shared<PanelSolver<double, 1>>(backend, system);
  }
  if (factor_ = system.factor; single_ || factor_) {
    b_.panel = allocate_panel<T, W>(backend, b_.position.size());
    x_.panel = allocate_panel<T, W>(backend, x_.position.size());
    return;
  }
  work_ = std::make_shared<Workspace<T, W>>(Workspace<T, W>{system, {}});
  for (const Level& level : system.levels) {
    work_->levels.emplace_back(backend, system, level);
  }
  b_.panel = work_->levels.front().b;
  x_.panel = work_->levels.front().x;
}

template <class T, int W>
int PanelSolver<T, W>::solve(Tolerance tolerance) {
  if (single_) {
    int most = 0;
    by_columns(backend_, *single_, b_.panel, x_.panel,
               [&] { most = larger(most, single_->solve(tolerance)); });
    return most;
  }
  if constexpr (kCanFactor && std::is_same_v<T, double>) {
    if (factor_) {
      substitute(backend_, *factor_, b_.panel, x_.panel);
      return 0;
    }
  }
  const Level& level = work_->system.levels.front();
  const CgState<T, W>& state = work_->levels.front();
  backend_.progress.tick();
  if (tolerance.measure == Tolerance::energy && level.inverse_error <= tolerance.value) {
    approximate();
    return 0;
  }
  reduce(backend_, level.reduction, state.b);
  eliminated_energy(backend_, level.reduction, state.b, state.settled);
  const int iterations = level.remaining() > 0 ? iterate(backend_, *work_, tolerance) : 0;
  substitute_back(backend_, level.reduction, state.b, state.x);
  backend_.solves.count_iterations(iterations);
  return iterations;
}

template <class T, int W>
void PanelSolver<T, W>::approximate() {
  if (factor_) {
    solve({Tolerance::energy, 0});
    return;
  }
  if (single_)
    return by_columns(backend_, *single_, b_.panel, x_.panel, [&] { single_->approximate(); });
  const Level& level = work_->system.levels.front();
  const CgState<T, W>& state = work_->levels.front();
  backend_.solves.count_iterations(1);
  backend_.repeat(work_->cycle, [&] {
    reduce(backend_, level.reduction, state.b);
    if (work_->system.jacobi_gap > 0) {
      apply_jacobi(backend_, state);
    } else {
      precondition(backend_, *work_, 0, state.x);
    }
    substitute_back(backend_, level.reduction, state.b, state.x);
  });
}

template class PanelSolver<float, 16>;
template class PanelSolver<float, 8>;
template class PanelSolver<float, 4>;
template class PanelSolver<double, 8>;
template class PanelSolver<double, 4>;
template class PanelSolver<double, 1>;
template class PanelSolver<double, 16>;

}  // namespace goku::GOKU_BACKEND
