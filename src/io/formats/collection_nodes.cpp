#include "io/formats/collection_nodes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/text/number_rows.hpp"

namespace goku::io {

std::vector<std::int32_t> new_numbers(const Collection& input, const RewiredBatch& result) {
  std::vector<std::int32_t> numbers;
  for (std::int64_t i = 0; i < input.count(); ++i) {
    for (std::int64_t u = 0; u < input.offsets[i + 1] - input.offsets[i]; ++u) {
      numbers.push_back(static_cast<std::int32_t>(result.node_offsets[i] + u));
    }
  }
  return numbers;
}

void each_node_row(const Collection& input, const RewiredBatch& result, const std::string& part,
                   const std::function<void(std::string_view)>& visit) {
  const bool are_labels = part == "node_labels";
  const std::string fresh =
      are_labels ? fmt::format("{}", fmt::join(unused_labels(input.path(part)), ", ")) : "";
  // The members of a cluster come before the node that stands for the cluster, so the sums over the
  // members are complete when that node's row is made. `sums` holds one graph at a time.
  std::vector<double> sums;
  std::vector<std::int64_t> members;
  std::vector<double> values;
  std::int64_t graph = 0;
  std::int64_t node = 0;
  const auto emit = [&](std::string_view line) {
    const std::int64_t first = result.node_offsets[graph];
    if (node == first) {
      members.assign(result.node_offsets[graph + 1] - first, 0);
      sums.assign(members.size() * values.size(), 0);
    }
    if (const std::int64_t parent = result.parents[node]; parent >= 0) {
      ++members[parent - first];
      for (std::size_t j = 0; j < values.size(); ++j)
        sums[(parent - first) * values.size() + j] += values[j];
    }
    visit(line);
    if (++node == result.node_offsets[graph + 1]) ++graph;
  };
  std::int64_t number = 0;
  each_row(input.path(part), 0, [&](Table& table, const Fields& row) {
    const std::int64_t own = number++ - input.first_node;
    if (own < 0 || own >= input.graph.nodes) return;
    values.clear();
    for (const std::string_view field : row) {
      if (!are_labels) values.push_back(table.real(field, "the value"));
    }
    emit(plain_row(table, row, are_labels));
    while (node < result.graph.nodes && result.levels[node] > 0) {
      const std::int64_t local = node - result.node_offsets[graph];
      for (std::size_t j = 0; j < values.size(); ++j) {
        values[j] =
            sums[local * values.size() + j] / double(std::max<std::int64_t>(1, members[local]));
      }
      emit(are_labels ? fresh : fmt::format("{}", fmt::join(values, ", ")));
    }
  });
}

}  // namespace goku::io
