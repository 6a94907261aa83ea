#pragma once

// About how long one CPU core takes over a call, from docs/performance.md. An automatic context
// compares that with the time to start CUDA, so a factor of two matters little. Only sizes count:
// with the threads or the load in it, results would not repeat.

#include <algorithm>
#include <cmath>
#include <variant>

#include "core/limits.hpp"
#include "goku/goku.hpp"
#include "rewire/goku/budget.hpp"

namespace goku::cost {

/// In microseconds for each listed edge. A solver is taken to serve some dozens of columns.
inline constexpr double kLaplacian = 0.05;
inline constexpr double kCurvature = 0.5;
inline constexpr double kOneSolve = 0.06;
inline constexpr double kSolver = 2;
inline constexpr double kFiedler = 1.2;
inline constexpr double kRewire = 2;

struct Size {
  double nodes;
  double edges;
};

inline double of_edges(Size size, double microseconds) { return 1e-6 * microseconds * size.edges; }

/// Pairs are found four at a time.
inline double of_fiedler(Size size, const FiedlerOptions& options) {
  return of_edges(size, kFiedler * std::max(1.0, double(options.count) / 4));
}

/// 5% takes about the work of 14 solves, and exact values a solve for each node.
inline double of_resistances(Size size, double error) {
  return of_edges(size, kOneSolve * std::min(size.nodes, 14 * std::pow(0.05 / error, 2)));
}

/// It has 2/error² columns, solved about a third as closely as a user's.
inline double of_sketch(Size size, double error) {
  return of_edges(size, kOneSolve / 3 * 2 / (error * error));
}

/// Two dense spectra take 12 s on Cora.
inline double of_comparison(Size size) {
  return of_edges(size, 10) +
         (size.nodes <= kMaxExactSpectrum ? 6e-10 * std::pow(size.nodes, 3) : 0);
}

inline double of_method(Size size, const MethodOptions& options) {
  if (const auto* goku = std::get_if<RewireOptions>(&options)) {
    return of_edges(size, goku->method == Method::goku_features ? 25 : kRewire);
  }
  if (const auto* gtr = std::get_if<GtrOptions>(&options)) {
    return gtr->exact.value_or(size.nodes <= double(usually_exact_gtr(gtr->steps)))
               ? 5e-11 * std::pow(size.nodes, 3)
               : of_edges(size, 0.6 * double(gtr->steps));
  }
  if (const auto* fosr = std::get_if<FosrOptions>(&options)) {
    return of_edges(size, (fosr->converged ? kFiedler : 0.02) * double(fosr->steps));
  }
  if (std::holds_alternative<SwapOptions>(options)) return of_edges(size, kRewire);
  if (std::holds_alternative<HierarchyOptions>(options)) return of_edges(size, 0.3);
  // The others only list edges, which takes no longer than copying them from a GPU would.
  return std::holds_alternative<LaserOptions>(options) ? of_edges(size, 8) : 0;
}

/// A batch's time on a CPU, less the launches of the graphs that a GPU takes one after another. One
/// of Cora's size has 1,800 launches of 4 µs, and 150 reads of 10 µs.
inline double of_batch(Size mean, double graphs, const MethodOptions& options) {
  constexpr double kLaunchesOfAGraph = 9e-3;
  const auto* goku = std::get_if<RewireOptions>(&options);
  const auto* hierarchy = std::get_if<HierarchyOptions>(&options);
  const bool together =
      (goku != nullptr && has_dense_path(*goku) && mean.nodes <= kMaxDenseNodesOnGpu) ||
      (hierarchy != nullptr && !hierarchy->verify.value_or(false));
  return graphs * (of_method(mean, options) - (together ? 0 : kLaunchesOfAGraph));
}

}  // namespace goku::cost
