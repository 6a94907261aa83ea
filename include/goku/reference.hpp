#pragma once

#include <cstdint>
#include <vector>

#include "goku/graph.hpp"

/// Serial, dense, fp64 measurements, for checking results. Each takes time cubic in the size of
/// the largest component, and loses digits as the weights' range nears 1e13. To run a whole call
/// this way, make a context with Device::reference.
namespace goku::reference {

/// The most nodes in one component that the reference accepts.
inline constexpr std::int64_t kMaxComponentSize = 5000;

/// Every eigenvalue of the Laplacian, increasing.
std::vector<double> spectrum(const GraphView& graph);

/// ‖λ(changed) − λ(original)‖₂ / ‖λ(original)‖₂ over the sorted Laplacian eigenvalues.
double spectral_error(const GraphView& original, const GraphView& changed);

/// The effective resistance between the ends of each listed edge, in the view's order.
std::vector<double> effective_resistance(const GraphView& graph);

/// The sum of effective resistances over all connected pairs of nodes.
double total_resistance(const GraphView& graph);

}  // namespace goku::reference
