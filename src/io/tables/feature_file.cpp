#include "goku/io.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "goku/error.hpp"
#include "io/formats/matrix_market.hpp"
#include "io/formats/npy.hpp"
#include "io/tables/feature_file.hpp"
#include "io/tables/matching.hpp"
#include "io/tables/node_table.hpp"

namespace goku::io {
namespace {

struct Cell {
  std::int32_t row;
  std::int32_t column;
  double value;
  std::int64_t line;
};

// Visits every cell that the file sets, the mirror images of a symmetric one included.
template <class Visit>
void for_each_cell(const TextReader& text, MatrixMarketReader& matrix, Visit visit) {
  using Symmetry = MatrixMarketReader::Symmetry;
  const Symmetry symmetry = matrix.header().symmetry;
  while (const auto entry = matrix.next()) {
    const double value = text.real(entry->value, "the feature");
    if (!std::isfinite(value)) text.fail("the feature " + quote(entry->value) + " is not finite");
    Cell cell{
        .row = entry->row, .column = entry->column, .value = value, .line = text.line_number()};
    visit(cell);
    if (symmetry == Symmetry::general || cell.row == cell.column) continue;
    std::swap(cell.row, cell.column);
    if (symmetry == Symmetry::skew) cell.value = -value;
    visit(cell);
  }
}

void read_dense(const TextReader& text, MatrixMarketReader& matrix, FeatureFile& table) {
  std::vector<double> values(table.rows * table.columns);
  for_each_cell(text, matrix, [&](const Cell& cell) {
    values[(cell.row * table.columns) + cell.column] = cell.value;
  });
  table.values = std::move(values);
}

void read_sparse(const TextReader& text, MatrixMarketReader& matrix, FeatureFile& table) {
  std::vector<Cell> cells;
  for_each_cell(text, matrix, [&](const Cell& cell) { cells.push_back(cell); });
  const auto place = [](const Cell& cell) { return std::pair(cell.row, cell.column); };
  std::ranges::sort(cells, {}, [&](const Cell& cell) { return std::pair(place(cell), cell.line); });
  if (const auto first = std::ranges::adjacent_find(cells, {}, place); first != cells.end()) {
    text.fail_at(std::next(first)->line,
                 "this entry repeats the one on line " + std::to_string(first->line));
  }

  std::vector<double> values;
  table.offsets.resize(table.rows + 1);
  for (const Cell& cell : cells) {
    ++table.offsets[cell.row + 1];
    table.indices.push_back(cell.column);
    values.push_back(cell.value);
  }
  std::partial_sum(table.offsets.begin(), table.offsets.end(), table.offsets.begin());
  table.values = std::move(values);
}

FeatureFile read_matrix_market(TextReader& text) {
  MatrixMarketReader matrix(text);
  FeatureFile table;
  table.rows = matrix.header().rows;
  table.columns = matrix.header().columns;
  if (matrix.header().dense) {
    read_dense(text, matrix, table);
  } else {
    read_sparse(text, matrix, table);
  }
  return table;
}

FeatureFile read_table(TextReader& text, GraphFile& graph) {
  NodeTable table(text, graph);
  const std::size_t columns = table.value_columns().size();
  std::vector<double> values;
  while (const Fields* row = table.next()) {
    for (const std::size_t column : table.value_columns()) {
      values.push_back(table.real((*row)[column], "the feature"));
      if (std::isfinite(values.back())) continue;
      text.fail("the feature " + quote((*row)[column]) + " is not finite");
    }
  }
  FeatureFile features;
  features.values = table.in_node_order(std::move(values), columns);
  features.rows = graph.nodes;
  features.columns = static_cast<std::int64_t>(columns);
  return features;
}

// Only a text table needs the graph, to find its id column.
FeatureFile read_any(const std::filesystem::path& path, GraphFile* graph) {
  InputFile file(path);
  const std::string name = file.name;
  FeatureFile table;
  bool matched = false;
  if (is_npy(file)) {
    table = read_npy_features(NpyFile(std::move(file)));
  } else {
    const bool is_matrix = file.extension == ".mtx" || graph == nullptr;
    TextReader text(std::move(file));
    matched = !is_matrix && !has_matrix_market_banner(text);
    table = matched ? read_table(text, *graph) : read_matrix_market(text);
  }
  if (table.columns == 0) throw InputError(name + ": has no columns");
  if (graph != nullptr && !matched) match_rows(*graph, table.rows, name);
  return table;
}

}  // namespace

FeatureFile read_npy_features(const NpyFile& array) {
  FeatureFile table;
  table.rows = array.rows();
  table.columns = array.columns();
  if (array.fits_float()) {
    table.values = array.finite_values<float>("the feature");
  } else {
    table.values = array.finite_values<double>("the feature");
  }
  return table;
}

Features FeatureFile::view() const {
  return {.columns = columns,
          .values = std::visit([](const auto& all) { return RealPointer(all.data()); }, values),
          .offsets = offsets.empty() ? nullptr : offsets.data(),
          .indices = indices.empty() ? nullptr : indices.data()};
}

std::vector<double> FeatureFile::dense() const {
  const Features x = view();
  std::vector<double> cells(rows * columns);
  for (std::int64_t row = 0; row < rows; ++row) {
    const std::int64_t first = row * columns;
    const std::int64_t end = x.offsets ? x.offsets[row + 1] : first + columns;
    for (std::int64_t k = x.offsets ? x.offsets[row] : first; k < end; ++k) {
      cells[x.offsets ? first + x.indices[k] : k] = x.values[k];
    }
  }
  return cells;
}

FeatureFile read_features(const std::filesystem::path& path) { return read_any(path, nullptr); }

FeatureFile read_features(const std::filesystem::path& path, GraphFile& graph) {
  return read_any(path, &graph);
}

}  // namespace goku::io
