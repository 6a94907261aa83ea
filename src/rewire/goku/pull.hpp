#pragma once

// What goku-features adds to GOKU's steps. The pull, from 0 to 1, is how strongly the features
// steer. At a pull of 0, none of these functions would change anything.

#include <optional>

#include "analysis/neighbours/points.hpp"
#include "rewire/goku/densify.hpp"

namespace goku::GOKU_BACKEND {

/// What the features say of a graph's pairs.
struct Affinities {
  Points points;
  /// Each node's mean cosine with its nearest neighbours.
  Buffer<double> crowding;
  /// The edges that the features propose. The graph may have some of them already.
  Edges proposed;
  double recall = 1;
};

/// Finds the pairs of nearest neighbours, and proposes the share `pull` of them that has the
/// greatest affinity. Returns nothing if all nodes have the same features.
std::optional<Affinities> find_affinities(Backend& backend, const Original& original,
                                          const Features& features, double pull, Key seed);

/// The latent graph with the proposed edges, each component scaled back to its weight.
Derived add_proposed(Backend& backend, const Original& original, const Derived& latent,
                     const Affinities& affinities);

/// Multiplies each score by exp(γ·pull·r), with r the rank of the edge's affinity, from 0 to 1.
void sharpen(Backend& backend, const Edges& edges, const Affinities& affinities, double pull,
             const Buffer<double>& scores);

/// Moves the weights towards those at which each node shares its original weighted degree equally
/// among its edges. They move by the fraction `pull` of the way, on a log scale. Then each
/// component is scaled back to its original weight.
void share_degrees(Backend& backend, const Original& original, const Edges& edges,
                   const Adjacency& adjacency, double pull);

}  // namespace goku::GOKU_BACKEND
