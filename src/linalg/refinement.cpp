#include "linalg/refinement.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <optional>
#include <vector>

#include "core/convergence.hpp"
#include "core/input_checks.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// The factor by which one round of refinement is asked to shrink the residual. fp32 cannot deliver
/// more on a large mesh.
template <class T>
constexpr double kReach = std::is_same_v<T, float> ? 1e-4 : 1e-10;
/// Four rounds in fp32 usually reach any tolerance. The further rounds are for weights that slow
/// the convergence.
constexpr int kMaxRefinements = 10;

/// Some columns of the caller's b, and the scale by which each is divided so that no square
/// overflows.
template <int W>
struct Columns {
  Panel<double, W> b;
  Buffer<double> scale;
};

/// The columns whose cells are read(u, c).
template <int W, class Read>
Columns<W> copy_columns(Backend& backend, Index rows, const Read& read) {
  const auto cells = allocate_panel<double, W>(backend, rows);
  const auto scale = allocate<double>(backend, W);
  // The scale is Σ|b|. The second sum replaces it if that overflows, since the second sum is finite
  // whenever all of its terms are.
  sum_columns<W>(
      backend, rows,
      [=] GOKU_DEVICE(Index u, int c) {
        const double value = cells(u, c) = read(u, c);
        return Sums{std::abs(value), 0x1p-40 * std::abs(value)};
      },
      [=] GOKU_DEVICE(int c, Sums total) {
        scale[c] = total.first < 1e300 ? larger(total.first, DBL_MIN) : total.second;
      });
  return {cells, scale};
}

template <int W>
Columns<W> read_columns(Backend& backend, const MatrixView& b, Index first) {
  // A whole panel in fp64 needs no test for each cell, so its loop becomes vector instructions.
  const auto read_whole = [=]
      GOKU_DEVICE(Index u, int c) { return b.values.wide[u * b.columns + first + c]; };
  const auto read_any = [=] GOKU_DEVICE(Index u, int c) {
    return first + c < b.columns ? b.values[u * b.columns + first + c] : 0;
  };
  const Columns<W> out = b.values.wide != nullptr && first + W <= b.columns
                             ? copy_columns<W>(backend, b.rows, read_whole)
                             : copy_columns<W>(backend, b.rows, read_any);
  if (!std::ranges::all_of(download(backend, out.scale),
                           [](double size) { return std::isfinite(size); })) {
    const Index bad = find_first(backend, b.rows * b.columns, [=] GOKU_DEVICE(Index cell) {
      return !(std::abs(b.values[cell]) <= DBL_MAX);
    });
    refuse_right_hand_side(bad / b.columns, bad % b.columns);
  }
  return out;
}

/// What to subtract from value(u, c) on each component: its mean, or its value at the ground.
template <int W, class Value>
Panel<double, W> find_offsets(Backend& backend, const Components& components, Index ground,
                              const Value& value) {
  const auto out = mean_by_component<W>(backend, components, value);
  const auto of = components.of;
  if (ground != kNone) {
    for_each(backend, W,
             [=] GOKU_DEVICE(Index c) { out(of[ground], int(c)) = value(Id(ground), int(c)); });
  }
  return out;
}

/// Sets the ground's row of b, which is 0, so that its component sums to 0.
template <int W>
void drain(Backend& backend, const Components& components, const Panel<double, W>& b,
           Index ground) {
  const auto total =
      sum_by_component<W>(backend, components, [=] GOKU_DEVICE(Id u, int c) { return b(u, c); });
  const auto of = components.of;
  for_each(backend, W,
           [=] GOKU_DEVICE(Index c) { b(ground, int(c)) = -total(of[ground], int(c)); });
}

/// Scales and centres the columns, and returns each column's ‖b‖². It refuses a column whose |Σb|
/// on a component is above `slack` times its Σ|b| there.
template <int W>
std::vector<Sums> centre(Backend& backend, const Components& components, const Columns<W>& columns,
                         Index first, double slack, Index ground) {
  const auto b = columns.b;
  const auto of = components.of;
  if (ground != kNone) drain(backend, components, b, ground);
  const auto scale = columns.scale;
  const auto unit = tabulate<double>(backend, W, [=] GOKU_DEVICE(Index c) { return 1 / scale[c]; });
  const auto mean = mean_by_component<W>(
      backend, components, [=] GOKU_DEVICE(Id u, int c) { return b(u, c) * unit[c]; });
  const auto size = mean_by_component<W>(
      backend, components, [=] GOKU_DEVICE(Id u, int c) { return std::abs(b(u, c)) * unit[c]; });
  const Index bad = find_first(backend, mean.cells.size(), [=] GOKU_DEVICE(Index cell) {
    return std::abs(mean.cells[cell]) > slack * size.cells[cell] &&
           (ground == kNone || cell / W != of[ground]);
  });
  if (bad < mean.cells.size()) {
    const Index begin = fetch(backend, components.rows.offsets, bad / W);
    const Index nodes = fetch(backend, components.rows.offsets, bad / W + 1) - begin;
    refuse_unbalanced(
        first + bad % W, fetch(backend, components.members, begin), nodes,
        fetch(backend, mean.cells, bad) * double(nodes) * fetch(backend, columns.scale, bad % W));
  }
  const auto out = allocate<Sums>(backend, W);
  sum_columns<W>(
      backend, b.rows(),
      [=] GOKU_DEVICE(Index u, int c) {
        const double value = b(u, c) = b(u, c) * unit[c] - mean(of[u], c);
        return Sums{u == ground ? 0 : square(value)};
      },
      [=] GOKU_DEVICE(int c, Sums total) { out[c] = total; });
  return download(backend, out);
}

/// Sets r = b − Lx. Returns ‖r‖² and ‖Dx‖² for each column.
template <int W>
std::vector<Sums> find_residual(Backend& backend, const System& system, const Panel<double, W>& b,
                                const Panel<double, W>& x, const Panel<double, W>& r,
                                Index ground) {
  const auto out = allocate<Sums>(backend, W);
  const auto inverse_degree = system.matrix().inverse_degree;
  multiply(
      backend, system.matrix(), x,
      [=] GOKU_DEVICE(Index u, int c, double lx) {
        const double degree =
            1 / larger(inverse_degree[u], DBL_MIN);  // An isolated node has x = 0.
        r(u, c) = b(u, c) - lx;
        return Sums{u == ground ? 0 : square(r(u, c)), square(degree * x(u, c))};
      },
      [=] GOKU_DEVICE(int c, Sums total) { out[c] = total; });
  return download(backend, out);
}

/// xᵀa and xᵀb for each column.
template <int W>
std::vector<Sums> dots(Backend& backend, const Panel<double, W>& x, const Panel<double, W>& a,
                       const Panel<double, W>& b) {
  const auto out = allocate<Sums>(backend, W);
  sum_columns<W>(
      backend, x.rows(),
      [=] GOKU_DEVICE(Index u, int c) { return Sums{x(u, c) * a(u, c), x(u, c) * b(u, c)}; },
      [=] GOKU_DEVICE(int c, Sums total) { out[c] = total; });
  return download(backend, out);
}

/// Sets x += L⁺r, or x = L⁺r if `is_first`, solving until column c's residual is under targets[c].
/// A target of 0 leaves the column alone. Returns the iterations taken.
template <class T, int W>
int correct(Backend& backend, const Components& components, PanelSolver<T, W>& solver,
            const Panel<double, W>& r, const std::vector<double>& targets,
            const Panel<double, W>& x, bool is_first, int most_steps, Index ground) {
  const auto target = upload(backend, targets.data(), W);
  const auto gain = tabulate<double>(
      backend, W, [=] GOKU_DEVICE(Index c) { return target[c] > 0 ? 1 / target[c] : 0; });
  const auto b = solver.b();
  if (is_first) {  // It has just been centred.
    for_cells<W>(backend, r.rows(),
                 [=] GOKU_DEVICE(Index u, int c) { b(u, c) = T(r(u, c) * gain[c]); });
  } else {
    set_b(backend, components, r, [=] GOKU_DEVICE(int c) { return gain[c]; }, solver);
  }
  const int iterations = solver.solve({Tolerance::residual, 1, most_steps});
  const auto step = solver.x();
  const auto offset = find_offsets<W>(backend, components, ground,
                                      [=] GOKU_DEVICE(Id u, int c) { return step(u, c); });
  const auto of = components.of;
  const auto change = [=]
      GOKU_DEVICE(Index u, int c) { return (step(u, c) - offset(of[u], c)) * target[c]; };
  if (is_first) {
    for_cells<W>(backend, r.rows(), [=] GOKU_DEVICE(Index u, int c) { x(u, c) = change(u, c); });
  } else {
    for_cells<W>(backend, r.rows(), [=] GOKU_DEVICE(Index u, int c) { x(u, c) += change(u, c); });
  }
  return iterations;
}

/// The caller's first guess for the columns from `first`, scaled and centred as b is. `sizes` has
/// each column's ‖b‖². A column with b = 0 gets the guess 0.
template <int W>
Panel<double, W> read_start(Backend& backend, const Components& components, const MatrixView& start,
                            Index first, const Buffer<double>& scale, const Buffer<Sums>& sizes,
                            Index ground) {
  const auto guess = [=] GOKU_DEVICE(Id u, int c) {
    return sizes[c].first > 0 ? start.values[u * start.columns + first + c] / scale[c] : 0;
  };
  const auto offset = find_offsets<W>(backend, components, ground, guess);
  const auto x = allocate_panel<double, W>(backend, start.rows);
  const auto of = components.of;
  for_cells<W>(backend, start.rows,
               [=] GOKU_DEVICE(Index u, int c) { x(u, c) = guess(Id(u), c) - offset(of[u], c); });
  return x;
}

/// Solves in the precision T, and corrects by the true residual in fp64. Returns x, and updates the
/// iterations and the residual in `out`. `guess` may be empty.
template <class T, int W>
Panel<double, W> refine(Backend& backend, const System& system, PanelSolver<T, W>& solver,
                        const Panel<double, W>& b, const std::vector<Sums>& start,
                        const Panel<double, W>& guess, const SolveOptions& options, Index ground,
                        Solved& out) {
  const double tolerance = options.tolerance;
  const int limit = int(options.max_iterations.value_or(INT32_MAX));
  const bool is_warm = !guess.cells.empty();
  const auto x = is_warm ? guess : allocate_panel<double, W>(backend, b.rows());
  // In fp64, r shares the memory of the solver's x, which is unused from the end of one round until
  // the next round has read r.
  Panel<double, W> r;
  if constexpr (std::is_same_v<T, double>) {
    r = {solver.x().panel.cells.slice(0, b.cells.size())};
  } else {
    r = allocate_panel<double, W>(backend, b.rows());
  }
  std::vector<Sums> now = is_warm ? find_residual(backend, system, b, x, r, ground) : start;
  for (int round = 0, iterations = 0; round <= kMaxRefinements; ++round) {
    const bool is_cold = round == 0 && !is_warm;
    // The solver's own residual includes the ground's row, so that row also limits how far a round
    // can shrink the residual.
    const std::vector<double> drained =
        ground == kNone ? std::vector<double>(W)
                        : download(backend, (is_cold ? b : r).cells.slice(ground * W, W));
    std::vector<double> targets(W);
    double worst = 0;
    for (int c = 0; c < W; ++c) {
      const double residual = std::sqrt(now[c].first);
      const double wanted = tolerance * std::sqrt(start[c].first);
      const bool at_floor = round > 1 && residual <= 2 * DBL_EPSILON * std::sqrt(now[c].second);
      if (!(residual <= wanted || at_floor))
        targets[c] = larger(0.7 * wanted, kReach<T> * std::hypot(residual, drained[c]));
      if (residual > 0) worst = larger(worst, residual / std::sqrt(start[c].first));
      if (!std::isfinite(residual)) fail_on_weights("a Laplacian solve overflowed");
    }
    if (std::ranges::max(targets) == 0 || iterations >= limit) {
      if (is_cold) fill(backend, x.cells, 0.0);
      // A wrong x that is large enough also seems to be at the floor set by rounding. Such an x is
      // recognised by xᵀLx ≠ xᵀb.
      for (const Sums dot :
           worst > tolerance && iterations < limit ? dots(backend, x, r, b) : std::vector<Sums>()) {
        if (!(std::abs(dot.first) <= larger(tolerance, 1e-6) * dot.second)) {
          fail_on_weights("a Laplacian solve lost its digits");
        }
      }
      out.iterations = larger(out.iterations, iterations);
      out.residual = larger(out.residual, worst);
      return x;
    }
    iterations += correct(backend, system.components, solver, is_cold ? b : r, targets, x, is_cold,
                          limit - iterations, ground);
    now = find_residual(backend, system, b, x, r, ground);
  }
  fail_on_weights("a Laplacian solve did not reach its tolerance");
}

/// Writes x, at the scale of the caller's b, to the columns from `first` of the matrix `to`. A
/// `Whole` panel needs no test for each cell.
template <int W, bool Whole>
void write_columns(Backend& backend, const Panel<double, W>& x, const Buffer<double>& scale,
                   const Buffer<double>& to, Index columns, Index first) {
  // 0·value is NaN where a value is not finite, and then so is the column's sum.
  const auto checks = allocate<double>(backend, W);
  sum_columns<W>(
      backend, x.rows(),
      [=] GOKU_DEVICE(Index u, int c) {
        const double value = x(u, c) * scale[c];
        if (Whole || first + c < columns) to[u * columns + first + c] = value;
        return Sums{0 * value};
      },
      [=] GOKU_DEVICE(int c, Sums total) { checks[c] = total.first; });
  const auto found = download(backend, checks);
  for (int c = 0; c < W && first + c < columns; ++c) {
    if (std::isnan(found[c])) refuse_overflow(first + c);
  }
}

/// Solves columns [first, last), W at a time.
template <class T, int W>
void solve_range(Backend& backend, const System& system, const MatrixView& b, Index first,
                 Index last, const SolveOptions& options, double slack, Index ground, Solved& out) {
  if (first == last) return;
  std::any own;
  std::any& kept = system.kept_solver ? *system.kept_solver : own;
  if (kept.type() != typeid(PanelSolver<T, W>)) kept.emplace<PanelSolver<T, W>>(backend, system);
  auto& solver = std::any_cast<PanelSolver<T, W>&>(kept);
  for (; first < last; first += W) {
    const Columns<W> columns = read_columns<W>(backend, b, first);
    const auto start = centre(backend, system.components, columns, first, slack, ground);
    const auto guess =
        !options.start
            ? Panel<double, W>()
            : read_start<W>(backend, system.components, {b.rows, b.columns, options.start}, first,
                            columns.scale, upload(backend, start.data(), W), ground);
    const auto x = refine(backend, system, solver, columns.b, start, guess, options, ground, out);
    const auto write = first + W <= last ? write_columns<W, true> : write_columns<W, false>;
    write(backend, x, columns.scale, out.x, b.columns, first);
  }
}

}  // namespace

Solved solve_checked(Backend& backend, const System& system, const MatrixView& b,
                     const SolveOptions& options, double slack, Index ground) {
  backend.progress.enter("solve");
  system.note_in(backend.solves);
  const RealPointer start = options.start;
  const Index cells = b.rows * b.columns;
  if (start && find_first(backend, cells, [=] GOKU_DEVICE(Index i) {
                 return !(std::abs(start[i]) <= DBL_MAX);
               }) < cells) {
    throw InputError("the start has an entry that is not finite");
  }
  Solved out{allocate<double>(backend, b.rows * b.columns)};
  const Index in_panels = b.columns % 16 < kColumnsPerPanel ? b.columns / 16 * 16 : b.columns;
  in_fastest_precision(backend, system, [&](auto zero) {
    solve_range<decltype(zero), 16>(backend, system, b, 0, in_panels, options, slack, ground, out);
  });
  solve_range<double, 1>(backend, system, b, in_panels, b.columns, options, slack, ground, out);
  return out;
}

}  // namespace goku::GOKU_BACKEND
