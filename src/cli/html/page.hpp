#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "goku/compare.hpp"
#include "goku/resistance.hpp"

namespace goku::page {

/// What a page shows. `title` and the names may be any text.
struct Change {
  std::string title;
  Comparison comparison;
  Resistances before;
  Resistances after;
  std::function<std::string(std::int64_t node)> name;
};

/// One HTML file, with no script and no link to anything else.
std::string render(const Change& change);

}  // namespace goku::page
