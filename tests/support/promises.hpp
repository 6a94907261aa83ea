#pragma once

// What the library promises of its results, checked with the reference alone.

#include <gtest/gtest.h>

#include <vector>

#include "core/types.hpp"
#include "goku/rewire.hpp"

namespace goku::test {

/// The output has `edges` edges, in canonical order and with true origins, and the input's
/// components, each with its weight; the report's counts are right. It needs nothing dense.
testing::AssertionResult keeps_promises(const GraphView& input, const Rewired& output, Index edges);

/// No node has gained more than max(4, its degree) neighbours, and the largest gain is `reported`.
testing::AssertionResult is_spread(const GraphView& input, const GraphView& output, Index reported);

/// On every component f sums to 0, has the norm √(size/n), and has a Rayleigh quotient of at most
/// 1.1·λ₂. `spectra` is reference::component_spectra of the graph.
testing::AssertionResult is_guide(const GraphView& graph, const std::vector<double>& f,
                                  const std::vector<std::vector<double>>& spectra);

}  // namespace goku::test
