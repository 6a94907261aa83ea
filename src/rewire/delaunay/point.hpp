#pragma once

#include <compare>

namespace goku::cpu {

struct Point {
  double x;
  double y;

  auto operator<=>(const Point&) const = default;
};

}  // namespace goku::cpu
