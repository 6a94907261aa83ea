#pragma once

#include <string_view>

#include "io/text/fields.hpp"

// What the names in a header say of their columns. Letter case does not matter.
namespace goku::io {

/// As "source", "to" and "Node 1" do.
bool names_an_end(std::string_view name);
/// Whether the first two of `names` do so.
bool names_both_ends(const Fields& names);
bool names_weights(std::string_view name);
/// As "id" and "node_id" do.
bool names_nodes(std::string_view name);
bool names_labels(std::string_view name);

}  // namespace goku::io
