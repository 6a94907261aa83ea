#pragma once

#include <functional>
#include <vector>

#include "core/random.hpp"
#include "reference/graph.hpp"

// Each function here builds every component's dense Laplacian, and throws InputError if a component
// is too large.
namespace goku::reference {

/// Only checks the components' sizes, and builds nothing.
void check_size(const Components& components);

/// The eigenvalues of each component, increasing, in the order of find_components().
std::vector<std::vector<double>> component_spectra(const Network& graph);

/// On each component, the projection of a random start vector onto λ₂'s eigenspace, scaled to the
/// norm √(size/n).
std::vector<double> fiedler_guide(const Network& graph, Random random);

/// The effective resistance of each pair; infinite across components.
std::vector<double> pair_resistances(const Network& graph,
                                     const std::vector<std::pair<Id, Id>>& pairs);

/// In the order of the edges.
std::vector<double> edge_resistances(const Network& graph);

double total_resistance(const Network& graph);

/// L⁺b, both row-major with `columns` columns.
std::vector<double> solve(const Network& graph, const std::vector<double>& b, Index columns);

struct Eigenpair {
  double value;
  std::vector<double> vector;
};

/// Calls visit(nodes, pairs) for each component, with its `count` smallest eigenpairs after the
/// zero, or with all of them if it has fewer. The pairs are those of M^-½·L·M^-½, for M =
/// diag(mass), and each vector has an entry for each of `nodes`.
void each_components_pairs(
    const Network& graph, Index count, const std::vector<double>& mass,
    const std::function<void(const std::vector<Id>&, const std::vector<Eigenpair>&)>& visit);

/// The greatest xᵀL'x/xᵀLx, for L' of `other` and L of `base`.
double greatest_ratio(const Network& other, const Network& base);

}  // namespace goku::reference
