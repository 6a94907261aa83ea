#pragma once

// A sparse LDLᵀ of a Laplacian, on the CPU. Eliminating a node of degree d joins each two of its
// neighbours by w_a·w_b/d, and leaves a Laplacian again. So each pivot is summed from its column,
// as Grassmann, Taksar and Heyman do, and nothing is ever subtracted: every entry is accurate to
// rounding, whatever the weights. A component's last node has the pivot 0, and is its ground.

#include <memory>
#include <optional>

#include "core/tuning.hpp"
#include "graph/adjacency.hpp"

namespace goku::GOKU_BACKEND {

/// Whether this backend has the functions below. A GPU does not, and uses multigrid instead.
inline constexpr bool kCanFactor = Backend::kDevice == Device::cpu;

struct Factor;

/// Factors the Laplacian of `edges`. Returns null if the factor would exceed the budget, or the
/// memory that a call may take. `adjacency` is the adjacency of `edges`, if the caller has it.
std::shared_ptr<const Factor> try_factor(Backend& backend, const Edges& edges,
                                         const FactorBudget& budget,
                                         const Adjacency* adjacency = nullptr);

/// The factor of `edges`, which must differ only in their weights from the edges that `factor` was
/// made for. The elimination order does not depend on the weights, and no pivot can cancel, so the
/// result is as good as a new factor.
std::shared_ptr<const Factor> refactor(Backend& backend, const Factor& factor, const Edges& edges);

/// The factor of L − shift·diag(mass), where `factor` is that of L, the Laplacian of `edges`. It
/// keeps the order of `factor`, so a pivot may be small: check what substitute() finds with it.
std::shared_ptr<const Factor> shift_factor(Backend& backend, const Factor& factor,
                                           const Edges& edges, const Buffer<double>& mass,
                                           double shift);

/// How many eigenvalues of Lx = λ·diag(mass)·x lie below `shift`, zeros included. By Sylvester's
/// law of inertia, that is the number of negative pivots of the shifted matrix. It is empty if a
/// pivot overflowed.
std::optional<Index> count_eigenvalues_below(Backend& backend, const Factor& factor,
                                             const Edges& edges, const Buffer<double>& mass,
                                             double shift);

double flops_of(const Factor& factor);

/// Each node's row in the panels of substitute().
Buffer<Id> factor_positions(const Factor& factor);

/// Solves Lx = b, with x = 0 at each ground. Overwrites b.
template <int W>
void substitute(Backend& backend, const Factor& factor, const Panel<double, W>& b,
                const Panel<double, W>& x);

/// What selected inversion finds.
struct FactorResistances {
  Buffer<double> of_edges;
  /// From each node to its component's ground, by the factor's rows: the inverse's diagonal.
  Buffer<double> to_ground;
};

/// Finds the resistances by selected inversion, which takes about twice as long as the factor's own
/// arithmetic.
FactorResistances invert_selected(Backend& backend, const Factor& factor);

/// The resistance between every two rows of one component, as a square.
Buffer<double> all_resistances(Backend& backend, const Factor& factor);

}  // namespace goku::GOKU_BACKEND
