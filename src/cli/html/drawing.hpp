#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "goku/graph.hpp"

namespace goku::page {

/// Larger graphs draw as a blot.
inline constexpr std::int64_t kMostDrawnNodes = 500;
inline constexpr std::int64_t kMostDrawnEdges = 3000;

/// SVG of both graphs in one, with the edges that only one has marked.
std::string draw(const Graph& before, const Graph& after,
                 const std::function<std::string(std::int64_t)>& name);

}  // namespace goku::page
