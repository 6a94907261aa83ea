#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "goku/diagnose.hpp"

namespace goku::page {

/// A node's name, which may be any text.
using Names = std::function<std::string(std::int64_t node)>;

enum class Stroke : std::uint8_t { kept, removed, added, cut };

struct Line {
  std::int32_t u;
  std::int32_t v;
  Stroke stroke;
};

struct Picture {
  std::int64_t nodes = 0;
  /// Loops and repeats do no harm.
  std::vector<Line> lines;
  /// Each node's region, which marks a cut. Empty if there is no cut to show.
  std::vector<Region> regions;
  Names name;
  /// Whether all lines decide the layout. Otherwise only the kept and removed lines do, so that the
  /// drawing has the shape of the input graph.
  bool is_shaped_by_all = false;

  [[nodiscard]] bool is_shaped_by(Stroke stroke) const {
    return is_shaped_by_all || stroke <= Stroke::removed;
  }
};

/// A caption and an SVG. Of a large graph, only the largest component is drawn, with a dot for each
/// cluster of nodes.
std::string draw(const Picture& picture);

}  // namespace goku::page
