#pragma once

#include <vector>

#include "core/random.hpp"
#include "graph/components.hpp"

namespace goku::GOKU_BACKEND {

/// Whether dense eigenvalues would take no more than seconds or, if `quick`, a moment.
bool suits_exact_spectrum(Backend& backend, const Components& components, bool quick);

/// The Laplacian's eigenvalues, increasing.
std::vector<double> exact_spectrum(Backend& backend, const Edges& edges,
                                   const Components& components);

/// How many panels of 16 probes to take, and how many Lanczos steps for each.
struct Quadrature {
  int panels = 2;
  int steps = 128;
};

/// Estimates the same eigenvalues by stochastic Lanczos quadrature. If two graphs use the same
/// `random`, their errors largely cancel in the difference.
std::vector<double> estimate_spectrum(Backend& backend, const Edges& edges, Random random,
                                      Quadrature effort = {});

/// ‖to − from‖₂/‖from‖₂.
double relative_distance(const std::vector<double>& from, const std::vector<double>& to);

/// The spectral error between two graphs with the same components. It is exact only where the exact
/// spectrum is quick to find.
double quick_spectral_error(Backend& backend, const Edges& before, const Edges& after, Key seed);

}  // namespace goku::GOKU_BACKEND
