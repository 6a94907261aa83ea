#pragma once

#include <utility>
#include <vector>

#include "core/types.hpp"
#include "rewire/delaunay/point.hpp"

namespace goku::cpu {

struct Triangulation {
  /// The edges are in no order, and may repeat.
  std::vector<std::pair<Id, Id>> edges;
  /// How many points coincide with an earlier point. Each is joined to the first point at its
  /// place.
  Index twins = 0;
  /// How many points Qhull could not place because of rounding. Each is joined to a nearby vertex.
  Index unresolved = 0;
  /// Whether the points lie on a line. The edges are then the path along that line.
  bool collinear = false;
};

/// The Delaunay triangulation, by Qhull. Points that lie on one empty circle are triangulated as a
/// fan from the lowest-numbered of them.
Triangulation triangulate(const std::vector<Point>& points);

}  // namespace goku::cpu
