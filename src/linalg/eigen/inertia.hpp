#pragma once

// With a factor, goku can count a connected graph's eigenvalues below any shift. These functions
// use such counts to check eigenvalues that another method found, and to find eigenpairs by
// bisection.

#include <span>

#include "linalg/direct/factor.hpp"
#include "linalg/eigen/problem.hpp"

namespace goku::GOKU_BACKEND {

/// Whether `values`, increasing Ritz values, are the smallest eigenvalues after 0 to within the
/// tolerance. `residuals` are the relative residuals of their vectors under L⁺.
bool misses_no_eigenvalue(Backend& backend, const EigenProblem& problem, const Factor& factor,
                          std::span<const double> values, std::span<const double> residuals);

/// The `count` smallest eigenpairs after the eigenvalue 0, by spectrum slicing: bisection finds
/// each eigenvalue, and inverse iteration with a shift next to it finds the vector. That takes
/// about 25 factorisations for each distinct eigenvalue, however the eigenvalues cluster. Returns
/// false if a vector failed its check.
bool slice_spectrum(Backend& backend, const EigenProblem& problem, const Factor& factor,
                    Index count, const PairTable& out);

}  // namespace goku::GOKU_BACKEND
