#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "goku/array.hpp"
#include "goku/context.hpp"
#include "goku/graph.hpp"
#include "goku/solver_report.hpp"

namespace goku {

/// What an edge's chance of being kept is proportional to.
enum class Sampling {
  /// Importance-based spectral sparsification: weight times effective resistance, as Spielman and
  /// Srivastava sample. Given features, that is multiplied by 1 + S, the similarity of the ends.
  iss,
  /// Unimportant spectral sparsification:
  /// (deg u + deg v + 1)/|f_u − f_v|, with f the Fiedler vector. It takes no features.
  uss,
};

/// "iss" or "uss".
std::string_view name(Sampling sampling);

/// How far to sparsify. Set exactly one of `epsilon` and `edges`.
struct SparsifyOptions {
  /// Keep xᵀLx within 1 ± ε for every x, with 0 < ε < 1.
  std::optional<double> epsilon = std::nullopt;
  /// Keep this many edges, but at least a spanning forest, and at most all.
  std::optional<std::int64_t> edges = std::nullopt;
  Sampling sampling = Sampling::iss;
  std::uint64_t seed = 0;
};

/// A reweighted subgraph with the input's components.
template <Memory M>
struct BasicSparsified {
  BasicGraph<M> graph;
  /// Distinct edges in the input.
  std::int64_t edges_before = 0;
  /// How many graphs were drawn.
  int draws = 0;
  /// The largest |xᵀL'x/xᵀLx − 1| that was found. Measured only where `epsilon` was asked for.
  std::optional<double> epsilon;
  std::vector<std::string> warnings;
  SolverReport solver = {};
};

using Sparsified = BasicSparsified<Memory::host>;
using DeviceSparsified = BasicSparsified<Memory::device>;

/// Keeps a reweighted subgraph with nearly the same Laplacian. With `epsilon`, it samples more
/// edges until the bound is measured to hold. The measurement misses a violation with a probability
/// under 1e-4.
template <Memory M = Memory::host>
BasicSparsified<M> sparsify(const Context& context, const BasicGraphView<M>& graph,
                            const SparsifyOptions& options);

}  // namespace goku
