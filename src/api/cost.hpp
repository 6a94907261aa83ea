#pragma once

// About how long one CPU core takes for a call, from docs/performance.md. An automatic context
// compares that with the time to start CUDA, so a factor of two matters little. Only sizes count:
// if the threads or the load counted, the device and so the results could differ between runs.

#include <algorithm>
#include <cmath>

#include "core/cost.hpp"
#include "core/limits.hpp"
#include "core/tuning.hpp"
#include "goku/goku.hpp"
#include "rewire/catalog.hpp"

namespace goku::cost {

/// Sixteen pairs take about four times as long as one pair, and each further sixteen add about as
/// much time again.
inline double of_fiedler(Size size, const FiedlerOptions& options) {
  return of_edges(size, kFiedler * (0.8 + 0.2 * double(options.count)));
}

/// An error of 5% takes about the work of 14 solves, and exact values take a solve for each node.
inline double of_resistances(Size size, double error) {
  return of_edges(size, kOneSolve * std::min(size.nodes, 14 * std::pow(0.05 / error, 2)));
}

/// How much longer the CPU's factor takes than a GPU's solves, if a GPU is taken to solve a hundred
/// times as fast as a core. For exact values a GPU would only hand the graph to that factor.
inline double of_factor_beyond_gpu(Size size, double error) {
  return error < kLeastSketchError ? 0
                                   : of_edges(size, kFactor) - of_resistances(size, error) / 100;
}

/// A sketch has 2/error² columns. Each is solved loosely, in about a third of the time of a user's
/// solve.
inline double of_sketch(Size size, double error) {
  return of_edges(size, kOneSolve / 3 * 2 / (error * error));
}

/// A step of the walks takes 0.01 µs an edge on molecules. In a large graph the walks spread
/// further, and on road networks they take ten times as long. Estimates to 5% also take ten times
/// as long, on any graph.
inline double of_walks(Size size, double graphs, const RandomWalkOptions& options) {
  const double spread = std::clamp(size.nodes / std::max(graphs, 1.0) / 200, 1.0, 10.0);
  return of_edges(size, 0.01 * spread * double(options.walk_length));
}

/// Two dense spectra take 12 s on Cora.
inline double of_comparison(Size size) {
  return of_edges(size, 10) +
         (size.nodes <= kMaxExactSpectrum ? 6e-10 * std::pow(size.nodes, 3) : 0);
}

/// A recommendation's trials are mostly dense products, with a row for each node.
inline double of_recommendation(Size size) { return 2e-4 * size.nodes + of_edges(size, 5); }

inline double of_method(Size size, const MethodOptions& options) {
  return traits_of(options).cost.seconds(size);
}

/// A batch's time on a CPU, minus the time that a GPU spends on launches if it takes the graphs one
/// after another. A graph of Cora's size needs 1,800 launches of 4 µs, and 150 reads of 10 µs.
inline double of_batch(Size mean, double graphs, const MethodOptions& options) {
  constexpr double kLaunchesOfAGraph = 9e-3;
  const Batching batching = traits_of(options).batching;
  const bool together =
      batching == Batching::all_at_once ||
      (batching == Batching::small_graphs_at_once && mean.nodes <= kGpuTuning.dense_batch_nodes);
  return graphs * (of_method(mean, options) - (together ? 0 : kLaunchesOfAGraph));
}

}  // namespace goku::cost
