#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "goku/array.hpp"
#include "goku/context.hpp"
#include "goku/graph.hpp"
#include "goku/solver_report.hpp"

namespace goku {

/// A discrete Ricci curvature. Each is negative on a bottleneck, and positive inside a clique.
enum class CurvatureKind {
  forman,       ///< Balanced Forman, as Topping et al. 2022 define it.
  forman_code,  ///< What their code computes, where a walk that doubles back counts as a 4-cycle.
  ollivier,     ///< Ollivier–Ricci. CPU only.
};

/// "forman", "forman-code" or "ollivier".
std::string_view name(CurvatureKind kind);

/// Whether a context for `device` can compute this kind of curvature. Device::automatic can compute
/// every kind, on host arrays.
bool runs_on(CurvatureKind kind, Device device);

/// Which curvature to compute.
struct CurvatureOptions {
  CurvatureKind kind = CurvatureKind::forman;
  /// Only for ollivier: the mass that stays on each end, from 0 to 1. GraphRicciCurvature calls it
  /// alpha, and takes 0.5.
  double idleness = 0;
};

/// The curvature of every edge.
template <Memory M>
struct BasicCurvatures {
  /// The input's distinct edges.
  BasicGraph<M> graph;
  /// The curvature of each edge of `graph`. It is a ratio of exact integers, rounded to a double.
  Array<double, M> values;
  std::vector<std::string> warnings;
  SolverReport solver = {};
};

using Curvatures = BasicCurvatures<Memory::host>;
using DeviceCurvatures = BasicCurvatures<Memory::device>;

/// Computes the curvature of every edge. Throws InputError for a weighted graph, and DeviceError on
/// a device that cannot compute the kind.
template <Memory M = Memory::host>
BasicCurvatures<M> curvature(const Context& context, const BasicGraphView<M>& graph,
                             const CurvatureOptions& options = {});

}  // namespace goku
