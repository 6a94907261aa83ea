#pragma once

#include <string>

#include "core/types.hpp"
#include "goku/batch.hpp"

namespace goku {

/// Records the recall of the search for neighbours, which is empty where the features are constant.
void report_search(std::optional<double> recall, RewireReport& report);

std::string changed_components_warning(Index before, Index after);

/// Records that the output is the input, and why. `tried` is whether any draw differed from it.
void mark_unchanged(RewireReport& report, bool tried);

/// Says which of a batch's `count` graphs a warning is about.
std::string warning_in_batch(Index count, Index graph, const std::string& warning);

/// A batch's warnings, which would be too many if each graph gave its own. `warned` graphs have one
/// besides being unchanged, and `first` is the first of those.
void warn_of_batch(BatchReport& report, Index count, Index warned, const std::string& first);

}  // namespace goku
