// goku's calls for library.py, so that they are timed as the peers' are: within a process that has
// the arrays. Each returns the seconds that the public calls took.

#include <algorithm>
#include <chrono>

#include "goku/goku.hpp"

namespace {

using Clock = std::chrono::steady_clock;

double since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

struct Problem {
  goku::Context context;
  goku::GraphView graph;
};

}  // namespace

/// The arrays must outlive the result.
extern "C" void* goku_problem(int nodes, int edges, const int* u, const int* v, const double* w,
                              int threads) {
  return new Problem{goku::Context({.device = goku::Device::cpu, .threads = threads}),
                     {nodes, edges, u, v, w}};
}

extern "C" double goku_resistances(const Problem* problem, double error, double* out) {
  const auto start = Clock::now();
  const auto found = goku::effective_resistance(problem->context, problem->graph, {.error = error});
  const double seconds = since(start);
  for (std::size_t e = 0; e < found.values.size(); ++e)
    out[found.graph.origins[e]] = found.values[e];
  return seconds;
}

/// A row for each node.
extern "C" double goku_eigenpairs(const Problem* problem, int count, double tolerance,
                                  double* values, double* vectors) {
  const auto start = Clock::now();
  const auto found =
      goku::fiedler(problem->context, problem->graph, {.count = count, .tolerance = tolerance});
  const double seconds = since(start);
  std::ranges::copy(found.eigenvalues, values);
  std::ranges::copy(found.vectors.values, vectors);
  return seconds;
}

extern "C" double goku_solve(const Problem* problem, int count, double tolerance, const double* b,
                             double* x) {
  const auto start = Clock::now();
  const auto found = goku::LaplacianSolver(problem->context, problem->graph)
                         .solve({problem->graph.nodes, count, b}, {.tolerance = tolerance});
  const double seconds = since(start);
  std::ranges::copy(found.x.values, x);
  return seconds;
}
