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
  /// Marks a cut. It may be empty.
  std::vector<Region> regions;
  Names name;
  /// Otherwise it has the shape of the kept and removed lines, which is the input's.
  bool is_shaped_by_all = false;

  [[nodiscard]] bool is_shaped_by(Stroke stroke) const {
    return is_shaped_by_all || stroke <= Stroke::removed;
  }
};

/// A caption and an SVG. A large graph's largest component is drawn by its clusters.
std::string draw(const Picture& picture);

}  // namespace goku::page
