#include "goku/io.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <utility>
#include <variant>

#include "goku/error.hpp"
#include "io/formats/matrix_market.hpp"
#include "io/formats/npy.hpp"
#include "io/node_ids.hpp"
#include "io/tables/matching.hpp"
#include "io/tables/node_table.hpp"
#include "io/text/column_names.hpp"
#include "io/text/names.hpp"
#include "io/text/text.hpp"
#include "io/text/text_reader.hpp"

namespace goku::io {
namespace {

// Numbers are compared by value, so that 1, 1.0 and numpy.savetxt's 1.000e+00 are one class.
using Label = std::variant<double, std::string>;

// From this value upwards, a double cannot tell neighbouring integers apart.
constexpr double kInexact = 0x1p53;

constexpr const char* kUnlabelled = "; write -1 for a node that has no label";

bool is_negative(const Label& label) {
  const auto* number = std::get_if<double>(&label);
  return number != nullptr && *number < 0;
}

template <class T>
std::vector<std::int32_t> number_classes(const std::vector<T>& labels) {
  std::map<T, std::int32_t> class_of;
  std::vector<std::int32_t> classes;
  classes.reserve(labels.size());
  for (const T& label : labels) {
    const auto next = static_cast<std::int32_t>(class_of.size());
    classes.push_back(is_negative(label) ? -1 : class_of.try_emplace(label, next).first->second);
  }
  return classes;
}

[[noreturn]] void refuse_missing(const TextReader& text, std::string_view word) {
  text.fail("the label " + quote(word) + " stands for a missing value" + kUnlabelled);
}

std::vector<std::int32_t> labels_from_npy(const NpyFile& array) {
  if (array.columns() != 1) {
    array.fail(fmt::format("has {} columns, but a node has one label", array.columns()));
  }
  const std::vector<double> labels = array.values<double>();
  const auto bad = std::ranges::find_if_not(labels, is_whole);
  if (bad != labels.end()) {
    array.fail(fmt::format(
        "the label at [{}] is {}", bad - labels.begin(),
        std::isnan(*bad) ? std::string("missing") + kUnlabelled : "not a whole number below 2^53"));
  }
  return number_classes(labels);
}

std::vector<std::int32_t> labels_from_matrix(TextReader& text) {
  MatrixMarketReader matrix(text);
  if (matrix.header().columns != 1) {
    text.fail(fmt::format("has {} columns, but a node has one label", matrix.header().columns));
  }
  std::vector<double> labels(matrix.header().rows);
  std::vector<bool> listed(labels.size());
  while (const auto entry = matrix.next()) {
    if (listed[entry->row]) text.fail("this entry repeats an earlier one");
    listed[entry->row] = true;
    const double label = labels[entry->row] = text.real(entry->value, "the label");
    if (std::isnan(label)) refuse_missing(text, entry->value);
    if (!is_whole(label)) {
      text.fail("the label " + quote(entry->value) + " is not a whole number below 2^53");
    }
  }
  return number_classes(labels);
}

// Whether `line` has several fields. Without this check, lines of "id label" would be read as whole
// labels, and every node would be in a class of its own.
bool has_columns(std::string_view line) {
  if (unquote(line).size() < line.size() && std::ranges::count(line, '"') == 2) return false;
  if (line.find_first_of("\t,;") != std::string_view::npos) return true;
  return parse_number<double>(unquote(take_word(line))).has_value() && !line.empty();
}

std::string_view sole_field(const TextReader& text, std::string_view line) {
  line = line.substr(0, line.find_last_not_of(" \t,;") + 1);
  if (has_columns(line)) {
    text.fail("expected one label, not " + quote(line) + "; if it is one, put it in quotes");
  }
  return trim(unquote(line));
}

Label parse_label(const TextReader& text, std::string_view word) {
  text.expect_utf8(word);
  std::string key = label_key(word);
  const auto number = parse_number<double>(key);
  if (is_missing(key) || (number && std::isnan(*number))) refuse_missing(text, word);
  if (number && std::abs(*number) < kInexact) return *number;
  return key;
}

// The first label is a header if it is a word that occurs only once, and it is either a known
// heading such as "label" or has only numbers below it.
bool has_header(const std::vector<Label>& labels) {
  if (labels.size() < 2) return false;
  const auto* word = std::get_if<std::string>(&labels.front());
  if (word == nullptr || parse_number<double>(*word)) return false;
  if (std::ranges::count(labels, labels.front()) > 1) return false;
  return names_labels(*word) ||
         std::all_of(labels.begin() + 1, labels.end(),
                     [](const Label& label) { return std::holds_alternative<double>(label); });
}

void warn_of_spellings(const TextReader& text, const std::vector<Label>& labels, GraphFile& graph) {
  std::map<std::string, std::string_view> spelling_of;
  for (const Label& label : labels) {
    const auto* word = std::get_if<std::string>(&label);
    if (word == nullptr) continue;
    const std::string_view other = spelling_of.try_emplace(lower_case(*word), *word).first->second;
    if (other == *word) continue;
    graph.warnings.push_back(
        fmt::format("{}: {} and {} differ only in letter case, but are two classes.", text.name(),
                    quote(other), quote(*word)));
    return;
  }
}

void warn_of_stray_word(const TextReader& text, const std::vector<Label>& labels,
                        GraphFile& graph) {
  const auto is_word = [](const Label& label) {
    const auto* word = std::get_if<std::string>(&label);
    return word != nullptr && !is_number(*word);
  };
  const auto words = std::ranges::count_if(labels, is_word);
  if (words == 0 || 2 * words >= std::ssize(labels)) return;
  graph.warnings.push_back(fmt::format(
      "{}: most labels are numbers, but {} is not, and was read as a class of its own.",
      text.name(), quote(std::get<std::string>(*std::ranges::find_if(labels, is_word)))));
}

std::vector<std::int32_t> read_lines(TextReader& text, GraphFile& graph) {
  std::vector<Label> labels;
  std::string_view first;
  std::int64_t first_line = 0;
  while (const auto line = text.next_row()) {
    const std::string_view field = sole_field(text, *line);
    if (labels.empty()) {
      first = field;
      first_line = text.line_number();
    }
    labels.push_back(parse_label(text, field));
  }
  // pandas heads a column without a name "0", which would move every label to the next node.
  if (first == "0" && graph.nodes > 0 && std::ssize(labels) == graph.nodes + 1) {
    text.fail_at(first_line,
                 "it is ambiguous whether this line numbers the column or is a node's label, as "
                 "there is one row more than there are nodes; remove it, or add the header "
                 "\"label\"");
  }
  if (has_header(labels)) {
    if (names_nodes(first)) text.fail_at(first_line, "there are ids, but no column of labels");
    labels.erase(labels.begin());
  }
  warn_of_spellings(text, labels, graph);
  warn_of_stray_word(text, labels, graph);
  return number_classes(labels);
}

// Whether the file has several columns, and not just one label on each line. The line "Neural
// Networks" is one label, unless the graph has a node called "Neural".
bool is_table(TextReader& text, const GraphFile& graph) {
  const TextReader::Place start = text.place();
  Table table(text);
  if (table.header_line() == 0 && table.columns() > 1 && names_nodes(table.first_row()[0])) {
    table.take_header();
  }
  text.seek(start);
  if (table.first_row().empty()) return false;
  const std::string_view first = table.first_row()[0];
  if (table.columns() == 1) return table.last_title_line() != 0 && is_number(first);
  return table.separator() != ' ' || is_number(first) || find_node(graph, first);
}

std::size_t label_column(const NodeTable& table) {
  const std::vector<std::size_t>& columns = table.value_columns();
  if (columns.size() == 1) return columns.front();
  const auto is_named = [&](std::size_t column) {
    return column < table.header().size() && names_labels(table.header()[column]);
  };
  if (std::ranges::count_if(columns, is_named) == 1)
    return *std::ranges::find_if(columns, is_named);
  table.text().fail_at(table.first_line(),
                       R"(expected one label, perhaps after one of the graph's ids; among more )"
                       R"(columns, a header must name one "label" and may name one "id")");
}

std::vector<std::int32_t> labels_from_table(TextReader& text, GraphFile& graph) {
  NodeTable table(text, graph, kUnlabelled);
  const std::size_t column = label_column(table);
  std::vector<Label> labels;
  while (const Fields* row = table.next()) labels.push_back(parse_label(text, (*row)[column]));
  warn_of_spellings(text, labels, graph);
  warn_of_stray_word(text, labels, graph);
  return number_classes(table.in_node_order(std::move(labels), 1));
}

std::vector<std::int32_t> read_classes(InputFile file, GraphFile& graph) {
  const std::string name = file.name;
  std::vector<std::int32_t> classes;
  if (is_npy(file)) {
    classes = labels_from_npy(NpyFile(std::move(file)));
  } else {
    const bool named_mtx = file.extension == ".mtx";
    TextReader text(std::move(file));
    const bool is_matrix = named_mtx || has_matrix_market_banner(text);
    if (!is_matrix && is_table(text, graph)) return labels_from_table(text, graph);
    classes = is_matrix ? labels_from_matrix(text) : read_lines(text, graph);
  }
  match_rows(graph, std::ssize(classes), name);
  return classes;
}

}  // namespace

std::vector<std::int32_t> read_labels(const std::filesystem::path& path, GraphFile& graph) {
  InputFile file(path);
  const std::string name = file.name;
  std::vector<std::int32_t> classes = read_classes(std::move(file), graph);
  // Two classes are sometimes written as -1 and 1.
  if (std::ranges::count(classes, -1) > 0 && std::ranges::max(classes) <= 0) {
    graph.warnings.push_back(name +
                             ": negative labels mean unlabelled nodes, which leaves at most one "
                             "class. If they are a class, number it from 0.");
  }
  return classes;
}

}  // namespace goku::io
