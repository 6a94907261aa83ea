#include "io/formats/collection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/batch_division.hpp"
#include "goku/error.hpp"
#include "io/text/number_rows.hpp"

namespace goku::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kArcsEnding = "_A.txt";

std::string without_gz(const fs::path& path) {
  return (path.extension() == ".gz" ? path.stem() : path.filename()).string();
}

std::string find_name(const fs::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string file = without_gz(entry.path());
    if (file.ends_with(kArcsEnding) && !file.starts_with('.')) {
      names.push_back(file.substr(0, file.size() - kArcsEnding.size()));
    }
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  if (names.size() == 1) return names[0];
  if (!names.empty()) {
    throw InputError(fmt::format("{}: holds more than one data set: {} and {}", folder.string(),
                                 names[0], names[1]));
  }
  throw InputError(fmt::format("{}: is a folder, but has no NAME_A.txt, as a TUDataset does{}",
                               folder.string(),
                               fs::is_directory(folder / "raw") ? "; try its folder raw" : ""));
}

bool holds_node(const Collection& collection, std::int64_t node) {
  return node >= collection.first_node && node < collection.first_node + collection.graph.nodes;
}

std::vector<std::int64_t> read_offsets(const fs::path& path) {
  std::vector<std::int64_t> offsets = {0};
  each_row(path, 1, [&](const Table& table, const Fields& row) {
    const std::int64_t graph = whole_number(table, row[0], "the graph", 1, kMaxCount);
    const std::int64_t last = std::ssize(offsets) - 1;
    if (graph != last && graph != last + 1) {
      table.text().fail(fmt::format(
          "graph {} stands where {} should: graphs are numbered 1, 2, 3 and so on, in order", graph,
          last > 0 ? fmt::format("{} or {}", last, last + 1) : "1"));
    }
    if (graph > last) offsets.push_back(offsets.back());
    ++offsets.back();
  });
  return offsets;
}

/// `offsets` gives the first node of every graph in the whole data set, not only in the run.
void read_arcs(Collection& collection, const std::vector<std::int64_t>& offsets) {
  GraphFile& graph = collection.graph;
  auto end = offsets.begin() + std::min<std::int64_t>(1, collection.whole.graphs);
  each_row(collection.path("A"), 2, [&](const Table& table, const Fields& row) {
    const std::int64_t u = whole_number(table, row[0], "the node", 1, offsets.back()) - 1;
    const std::int64_t v = whole_number(table, row[1], "the node", 1, offsets.back()) - 1;
    if (u < end[-1] || u >= *end) end = std::ranges::upper_bound(offsets, u);
    if (v < end[-1] || v >= *end) {
      table.text().fail(fmt::format("joins node {} of graph {} to node {} of another", u + 1,
                                    end - offsets.begin(), v + 1));
    }
    if (++collection.whole.arcs > kMaxCount) table.text().fail("there are too many arcs");
    if (!holds_node(collection, u)) return;
    graph.sources.push_back(static_cast<std::int32_t>(u - collection.first_node));
    graph.targets.push_back(static_cast<std::int32_t>(v - collection.first_node));
    collection.rows.push_back(static_cast<std::int32_t>(collection.whole.arcs - 1));
  });
}

void read_weights(Collection& collection) {
  std::vector<double>& weights = collection.graph.weights;
  std::int64_t number = 0;
  each_row(collection.path("edge_weights"), 1, [&](Table& table, const Fields& row) {
    const double weight = table.real(row[0], "the weight");
    if (!(weight >= 0 && weight <= kMaxWeight)) {
      table.text().fail(
          fmt::format("the weight {} is not from 0 to {}", quote(row[0]), kMaxWeight));
    }
    if (collection.keeps(weights.size(), number++)) weights.push_back(weight);
  });
}

void check_lines(const Collection& collection, const std::string& part) {
  const auto expect = [&](std::int64_t count, const char* what) {
    std::int64_t rows = 0;
    each_piece(collection.path(part), [&](TextReader& text) {
      while (text.next_row()) ++rows;
    });
    if (rows == count) return;
    throw InputError(fmt::format("{}: has {} rows, but the data set has {} {}",
                                 collection.path(part).string(), rows, count, what));
  };
  if (part.starts_with("edge_")) expect(collection.whole.arcs, "arcs");
  if (part.starts_with("node_")) expect(collection.whole.nodes, "nodes");
  if (part.starts_with("graph_") && part != "graph_indicator")
    expect(collection.whole.graphs, "graphs");
}

}  // namespace

bool Collection::has(const std::string& part) const {
  return std::ranges::binary_search(parts, part);
}

fs::path Collection::path(const std::string& part) const {
  const fs::path packed = folder / (file_name(part) + ".gz");
  return fs::exists(packed) ? packed : folder / file_name(part);
}

std::vector<std::string> parts_in(const fs::path& folder, const std::string& name) {
  std::vector<std::string> parts;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const fs::path file = without_gz(entry.path());
    const std::string stem = file.stem().string();
    if (file.extension() == ".txt" && stem.starts_with(name + "_")) {
      parts.push_back(stem.substr(name.size() + 1));
    }
  }
  std::ranges::sort(parts);
  if (const auto twice = std::ranges::adjacent_find(parts); twice != parts.end()) {
    throw InputError(fmt::format("{}: has {}_{}.txt both gzipped and not; remove one",
                                 folder.string(), name, *twice));
  }
  return parts;
}

Collection read_collection(const fs::path& folder, bool unweighted, int run, int runs) {
  Collection collection;
  collection.folder = folder;
  collection.name = find_name(folder);
  collection.parts = parts_in(folder, collection.name);
  const std::vector<std::int64_t> offsets = read_offsets(collection.path("graph_indicator"));
  collection.whole = {std::ssize(offsets) - 1, offsets.back()};
  const std::vector<std::int64_t> cuts = divide_by_cost(offsets, runs);
  collection.first_node = offsets[cuts[run]];
  for (std::int64_t i = cuts[run]; i <= cuts[run + 1]; ++i) {
    collection.offsets.push_back(offsets[i] - collection.first_node);
  }
  collection.graph.nodes = collection.offsets.back();
  read_arcs(collection, offsets);
  for (const std::string& part : collection.parts) check_lines(collection, part);
  if (collection.has("edge_weights") && !unweighted) read_weights(collection);
  return collection;
}

std::vector<std::int64_t> unused_labels(const fs::path& path) {
  std::vector<std::int64_t> unused;
  each_row(path, 0, [&](const Table& table, const Fields& row) {
    unused.resize(row.size(), std::numeric_limits<std::int64_t>::min());
    for (std::size_t j = 0; j < row.size(); ++j) {
      unused[j] = std::max(unused[j], read_label(table, row[j]) + 1);
    }
  });
  return unused;
}

FeatureFile default_features(const Collection& collection) {
  FeatureFile features;
  features.rows = collection.graph.nodes;
  std::int64_t node = 0;
  if (collection.has("node_labels")) {
    std::map<std::pair<std::size_t, std::int64_t>, std::int32_t> column_of;
    std::vector<const std::int32_t*> columns;
    features.offsets = {0};
    each_row(collection.path("node_labels"), 0, [&](const Table& table, const Fields& row) {
      const bool own = holds_node(collection, node++);
      for (std::size_t j = 0; j < row.size(); ++j) {
        const std::int32_t& column = column_of[{j, read_label(table, row[j])}];
        if (own) columns.push_back(&column);
      }
      if (own) features.offsets.push_back(std::ssize(columns));
    });
    for (auto& [label, column] : column_of) column = static_cast<std::int32_t>(features.columns++);
    for (const std::int32_t* column : columns) features.indices.push_back(*column);
    features.values = std::vector<float>(columns.size(), 1);
  } else if (collection.has("node_attributes")) {
    std::vector<double> values;
    each_row(collection.path("node_attributes"), 0, [&](Table& table, const Fields& row) {
      features.columns = std::ssize(row);
      const bool own = holds_node(collection, node++);
      for (const std::string_view field : row) {
        const double value = table.real(field, "the attribute");
        if (!(std::abs(value) <= 1e150)) {
          table.text().fail(
              fmt::format("the attribute {} is not a number within ±1e150", quote(field)));
        }
        if (own) values.push_back(value);
      }
    });
    features.values = std::move(values);
  }
  return features;
}

FeatureFile read_node_features(const fs::path& path, Collection& collection) {
  GraphFile whole;
  whole.nodes = collection.whole.nodes;
  FeatureFile table = read_features(path, whole);
  collection.graph.warnings = whole.warnings;
  const auto cut = [](auto& items, std::int64_t begin, std::int64_t end) {
    items = {items.begin() + begin, items.begin() + end};
  };
  const auto start = [&](std::int64_t row) {
    return table.offsets.empty() ? row * table.columns : table.offsets[row];
  };
  const std::int64_t first = collection.first_node;
  table.rows = collection.graph.nodes;
  const std::int64_t begin = start(first);
  const std::int64_t end = start(first + table.rows);
  std::visit([&](auto& values) { cut(values, begin, end); }, table.values);
  if (table.offsets.empty()) return table;
  cut(table.indices, begin, end);
  cut(table.offsets, first, first + table.rows + 1);
  for (std::int64_t& offset : table.offsets) offset -= begin;
  return table;
}

}  // namespace goku::io
