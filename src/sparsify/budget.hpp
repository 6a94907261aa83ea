#pragma once

// How many edges a sparsifier keeps. The backends and the reference share this.

#include <string>
#include <vector>

#include "core/types.hpp"
#include "goku/sparsify.hpp"

namespace goku {

/// The RMS relative error of the resistances that sparsifying samples by.
inline constexpr double kSparsifyResistanceError = 0.1;
/// Unimportant spectral sparsification (USS) raises each |f_u − f_v| to at least this share of the
/// mean over the edges.
inline constexpr double kLeastSeparation = 0.01;

/// The score of an edge that must be kept with its weight unchanged. The scores of all other edges
/// together are far smaller.
inline constexpr double kCertainScore = 1e200;

/// `asked`, clamped between the size of a spanning forest and the number of edges. Adds a warning
/// if the clamp changes the count.
Index edges_to_keep(Index asked, Index edges, Index forest, std::vector<std::string>& warnings);

/// How many samples the first draw takes for each edge of a spanning forest: ½·ln n/ε². The proven
/// constants are ten times what graphs need, so the first draw takes few samples, and later draws
/// take more according to the deviation that was measured.
double first_oversampling(Index nodes, double epsilon);
double next_oversampling(double oversampling, double epsilon, double found);

std::string kept_all_warning(double epsilon);

}  // namespace goku
