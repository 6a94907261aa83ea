#pragma once

// The node tables of a data set whose graphs have gained nodes.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "goku/batch.hpp"
#include "io/formats/collection.hpp"

namespace goku::io {

/// Where each node of the input's run stands in the result.
std::vector<std::int32_t> new_numbers(const Collection& input, const RewiredBatch& result);

/// Visits a row of `part` for each node of the result. A new node gets in each column a label that
/// no other has, or the mean of its members' attributes.
void each_node_row(const Collection& input, const RewiredBatch& result, const std::string& part,
                   const std::function<void(std::string_view)>& visit);

}  // namespace goku::io
