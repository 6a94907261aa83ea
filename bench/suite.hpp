#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "goku/context.hpp"

namespace goku::bench {

struct Processor {
  std::string name;
  ContextOptions options;
  /// Whether a call's arguments and results are on the GPU, so that no copy of them is timed.
  bool device_arrays = false;
};

template <class Call>
double seconds_of(const Call& call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// TASK/GRAPH/PROCESSOR: the public calls. Only cuda:device has device arrays.
/// busy/GRAPH/cpu:all: the default threads against one, while every core has other work.
/// set_weights/GRAPH/PROCESSOR: a solver's new weights against a fresh set-up.
void register_calls(const std::vector<Processor>& processors);

/// batch/GRAPHS/PROCESSOR: the rewiring of many small graphs.
/// laplacian_pe/GRAPHS/PROCESSOR and random_walk_pe/GRAPHS/PROCESSOR: their encodings.
/// growth/METHOD/cpu:1: how each method's time grows with the number of graphs.
void register_batches(const std::vector<Processor>& processors);

/// method/METHOD/GRAPH/PROCESSOR: each rewiring method, on Cora and on a grid of 100,000 nodes.
void register_methods(const std::vector<Processor>& processors);

/// product/GRAPH/COLUMNS/FORM/PRECISION/PROCESSOR: the Laplacian times a panel, against a copy.
void register_products(const std::vector<Processor>& processors);

}  // namespace goku::bench
