#pragma once

// Measures of error. Each measure is NaN if one of its numbers is NaN.

#include <string>
#include <vector>

#include "goku/graph.hpp"

namespace goku::cli::checks {

using Numbers = std::vector<double>;

/// Throws Error with `complaint` unless `holds`.
void require(bool holds, const std::string& complaint);

/// The largest of these errors, or 0.
double worst(const Numbers& errors);

/// The largest |found − expected|/|expected|. An expected 0 or infinity must be met exactly.
double relative_error(const Numbers& found, const Numbers& expected);

/// The root mean square of |found − expected|/|expected|.
double rms_error(const Numbers& found, const Numbers& expected);

/// The largest |found − expected|, over the largest |expected|.
double scaled_error(const Numbers& found, const Numbers& expected);

/// Requires the same edges, and gives the relative error of their weights.
double graph_error(const Graph& found, const Graph& expected);

}  // namespace goku::cli::checks
