#pragma once

// The node tables of a data set whose graphs have gained nodes.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "goku/batch.hpp"
#include "io/formats/collection.hpp"

namespace goku::io {

/// The number that each node of `input` has in `result`.
std::vector<std::int32_t> new_numbers(const Collection& input, const RewiredBatch& result);

/// Visits a row of the node table `part` for each node of the result. In a table of labels, a new
/// node gets in each column a label that no input node has. In any other table, a new node gets the
/// mean of the rows of its cluster's members.
void each_node_row(const Collection& input, const RewiredBatch& result, const std::string& part,
                   const std::function<void(std::string_view)>& visit);

}  // namespace goku::io
