#pragma once

#include <utility>
#include <vector>

#include "core/types.hpp"
#include "rewire/delaunay/point.hpp"

namespace goku::cpu {

struct Triangulation {
  /// In no order, and with repeats.
  std::vector<std::pair<Id, Id>> edges;
  /// The points that coincide with an earlier one, and hang from the first such.
  Index twins = 0;
  /// The points that rounding kept Qhull from placing. They hang from a vertex near them.
  Index unresolved = 0;
  /// The points lie on a line, so the edges are the path along it.
  bool collinear = false;
};

/// The Delaunay triangulation, by Qhull. Points on one empty circle get a fan from the first.
Triangulation triangulate(const std::vector<Point>& points);

}  // namespace goku::cpu
