#pragma once

// How many edges a sparsifier keeps. The backends and the reference share this.

#include <string>
#include <vector>

#include "core/types.hpp"
#include "goku/sparsify.hpp"

namespace goku {

/// The RMS relative error of the resistances that sparsifying samples by.
inline constexpr double kSparsifyResistanceError = 0.1;
/// USS floors each |f_u − f_v| at this share of their mean.
inline constexpr double kLeastSeparation = 0.01;

/// The score of an edge that must be kept, and keeps its weight. All others together are far less.
inline constexpr double kCertainScore = 1e200;

/// The count asked for, held between a spanning forest's and all, with a warning where that binds.
Index edges_to_keep(Index asked, Index edges, Index forest, std::vector<std::string>& warnings);

/// The samples for each edge of a spanning forest that the first draw takes: ½·ln n/ε². The proven
/// constants are ten times what graphs need, so it starts low, and grows by what is measured.
double first_oversampling(Index nodes, double epsilon);
double next_oversampling(double oversampling, double epsilon, double found);

std::string kept_all_warning(double epsilon);

}  // namespace goku
