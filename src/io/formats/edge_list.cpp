#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <string>
#include <unordered_map>

#include "io/formats/edge_columns.hpp"
#include "io/formats/first_row.hpp"
#include "io/formats/graph_formats.hpp"
#include "io/formats/other_formats.hpp"
#include "io/formats/plain_rows.hpp"
#include "io/formats/sides.hpp"
#include "io/formats/weight_reader.hpp"
#include "io/node_ids.hpp"
#include "io/numbering.hpp"
#include "io/text/column_names.hpp"
#include "io/text/names.hpp"

namespace goku::io {
namespace {

// KONECT's first line is "% sym unweighted" or the like.
bool is_konect(const TextReader& text, const ReadOptions& options) {
  std::string_view line = text.rest().substr(0, text.rest().find_first_of("\r\n"));
  if (take_word(line) != "%") return false;
  const std::string kind = lower_case(take_word(line));
  if (kind == "bip" && !options.bipartite) {
    text.fail_at(1,
                 "in a bipartite KONECT file the same id means another node in each column; pass "
                 "--bipartite");
  }
  return kind == "sym" || kind == "asym" || kind == "bip";
}

// `name` in lower case and without spaces, so that names that look alike become equal.
std::string plain_spelling(std::string_view name) {
  std::string plain = lower_case(name);
  // The no-break space, the zero-width space, and the byte-order mark of a file that was appended.
  for (const std::string_view space : {"\u00A0", "\u200B", "\uFEFF"}) {
    for (std::size_t at = 0; (at = plain.find(space, at)) != std::string::npos;) {
      plain.erase(at, space.size());
    }
  }
  std::erase_if(plain, is_blank);
  return plain;
}

// Whether `name` is a number, or one half of "(0, 1)" or "0: 1". If such halves were read as names,
// each number would become two nodes.
bool looks_like_number(std::string_view name) {
  if (is_padded(name)) return false;
  if (is_number(name)) return true;
  name = name.substr(0, name.find_last_not_of(")]:") + 1);
  name.remove_prefix(std::min(name.find_first_not_of("(["), name.size()));
  return parse_number<std::uint64_t>(name).has_value();
}

// The weight in NetworkX's dictionary of attributes. As in NetworkX, an edge without a 'weight'
// attribute has weight 1.
std::string_view weight_attribute(const TextReader& text, std::string_view attributes) {
  constexpr std::string_view kKey = "'weight':";
  const std::size_t key = attributes.find(kKey);
  if (key == std::string_view::npos) return "1";
  if (std::ranges::count(attributes, '{') > 1) {
    text.fail("the weight is ambiguous among the nested attributes " + quote(attributes) + "; " +
              conversion_of("graph"));
  }
  attributes.remove_prefix(key + kKey.size());
  const std::string_view value = trim(attributes.substr(0, attributes.find_first_of(",}")));
  // NumPy 2 prints a number as np.float64(2.0).
  const std::size_t open = value.find('(');
  const bool is_numpys = value.starts_with("np.") && value.ends_with(')') && open != value.npos;
  return is_numpys ? value.substr(open + 1, value.size() - open - 2) : value;
}

class EdgeListReader {
 public:
  EdgeListReader(TextReader& text, const ReadOptions& options, bool guarded)
      : text_(text),
        options_(options),
        guarded_(guarded),
        konect_(is_konect(text, options)),
        start_(text.place()),
        table_(text) {}

  GraphFile read() {
    settle_header(table_, options_);
    if (!konect_) refuse_adjacency_list(text_, table_, start_, options_);
    table_.warn_of_titles(graph_.warnings);
    columns_ = choose_columns(table_, options_, konect_, graph_.warnings);
    graph_.origin.layout = describe_layout(table_, columns_);
    graph_.origin.columns_in_order =
        columns_.source == 0 && columns_.target == 1 && columns_.weight.value_or(2) == 2;
    if (table_.first_row().empty()) {
      graph_.warnings.push_back(text_.name() + " has no edges.");
    } else if (options_.names || !read_numbered()) {
      read_named();
    }
    graph_.origin.has_header = table_.header_line() != 0;
    if (!graph_.origin.has_header && options_.columns.empty() && !text_.gap())
      check_first_row(table_, graph_);
    settle_sides(table_, columns_, options_, graph_);
    graph_.origin.has_other_columns =
        table_.columns() > (columns_.weight ? 3U : 2U) || has_attributes_;
    return std::move(graph_);
  }

 private:
  // Returns two ids for each edge. `parse` gives the id of a field. If `parse` gives nothing,
  // reading stops and nothing is returned.
  template <class Parse>
  std::optional<std::vector<std::uint64_t>> read_rows(Parse parse) {
    table_.restart();
    table_.next();
    WeightReader weights(text_, options_, columns_.weight.has_value());
    table_.restart();
    std::vector<std::uint64_t> ends;
    graph_.weights.clear();
    while (const Fields* row = table_.next()) {
      table_.expect_fields(columns_.least, columns_.most);
      for (const std::size_t column : {columns_.source, columns_.target}) {
        const std::optional<std::uint64_t> id = parse((*row)[column]);
        if (!id) return std::nullopt;
        ends.push_back(*id);
      }
      if (!columns_.weight) continue;
      std::string_view field = (*row)[*columns_.weight];
      if (is_attributes(field)) {
        has_attributes_ = has_attributes_ ||
                          std::ranges::count(field, ':') > int(field.starts_with("{'weight':"));
        field = weight_attribute(text_, field);
      }
      const double value = table_.real(field, "the weight");
      const bool self_loop = !options_.bipartite && ends.back() == ends[ends.size() - 2];
      graph_.weights.push_back(self_loop ? value
                                         : weights.weight(value, field, (*row)[columns_.source],
                                                          (*row)[columns_.target]));
    }
    table_.check_decimal_commas();
    weights.finish();
    return ends;
  }

  bool read_numbered() {
    const bool is_plain =
        graph_.origin.columns_in_order && table_.columns() == (columns_.weight ? 3 : 2);
    if (is_plain && !options_.laplacian &&
        read_plain_rows(text_, table_.separator(), columns_.weight.has_value(), options_.threads,
                        graph_)) {
      return true;
    }
    const auto ends = read_rows([&](std::string_view field) {
      const auto id = parse_id(field);
      if (!id) {
        first_name_ = field;
        first_name_line_ = text_.line_number();
      }
      return id;
    });
    if (ends) number_nodes(text_.name(), *ends, graph_);
    return ends.has_value();
  }

  void read_named() {
    graph_.exact_names = options_.names;
    Numbering<std::string_view> spellings;
    Numbering<std::string_view> numbering;
    const Fields& names = numbering.keys();
    std::deque<std::string> normal_forms;
    std::vector<std::uint32_t> number_of_spelling;
    // A node is written back as it was first typed.
    Fields typed;
    std::vector<std::uint64_t> ends = *read_rows([&](std::string_view field) {
      const std::uint32_t spelling = spellings.number_of(field);
      if (spelling == number_of_spelling.size()) {
        check_name(text_, field, options_.names);
        if (guarded_) field = unguarded(field);
        const std::string_view name =
            options_.names ? field : normal_forms.emplace_back(normalized(field));
        number_of_spelling.push_back(numbering.number_of(name));
        if (typed.size() < names.size()) typed.push_back(field);
        check_count(text_.name(), std::ssize(names), "nodes");
      }
      return std::uint64_t{number_of_spelling[spelling]};
    });
    if (options_.bipartite) {
      // One side may have numbers and the other names.
      for (const std::size_t side : {0, 1}) {
        Numbering<std::string_view> own;
        for (std::size_t k = side; k < ends.size(); k += 2) own.number_of(names[ends[k]]);
        refuse_damaged_numbers(own.keys());
      }
    } else {
      refuse_damaged_numbers(names);
    }
    warn_of_doubts(names, ends);

    const std::vector<std::int32_t> rank = numbering.rank(graph_.names);
    for (std::size_t k = 0; k < names.size(); ++k) {
      if (typed[k] != names[k]) graph_.spellings.emplace(names[k], typed[k]);
    }
    for (std::uint64_t& end : ends) end = rank[end];
    number_nodes(text_.name(), ends, graph_);
    graph_.ids.clear();
  }

  // One damaged id must not turn all the numbers into names.
  void refuse_damaged_numbers(const Fields& names) const {
    const auto is_whole_number = [](std::string_view name) {
      return parse_number<std::uint64_t>(name).has_value();
    };
    if (options_.names || std::ranges::all_of(names, is_whole_number) ||
        2 * std::ranges::count_if(names, looks_like_number) <= std::ssize(names)) {
      return;
    }
    const auto damaged = std::ranges::find_if(names, [](auto name) { return !parse_id(name); });
    const std::string_view name = damaged != names.end() ? *damaged : first_name_;
    text_.fail_at(name == first_name_ ? first_name_line_ : 0,
                  id_problem(name) + "; most ids are numbers, but --names reads all as text");
  }

  // Warns of lines and names that may be mistakes. They would be errors in a file of numeric ids,
  // but in a file of names they may be intended.
  void warn_of_doubts(const Fields& names, const std::vector<std::uint64_t>& ends) {
    const auto warn = [&](std::int64_t line, const std::string& doubt) {
      graph_.warnings.push_back(fmt::format("{}:{}: {}", text_.name(), line, doubt));
    };
    if (table_.header_line() == 0 && !columns_.weight && ends.size() > 2 &&
        std::all_of(ends.begin() + 2, ends.end(), [&](auto end) { return end > ends[1]; })) {
      warn(table_.first_line(),
           fmt::format("{} and {} are on no other line, but were read as an edge. If this line is "
                       "a header or a title, start it with #.",
                       quote(names[0]), quote(names[ends[1]])));
    } else if (table_.header_line() == 0 && !columns_.weight &&
               names_both_ends(table_.first_row())) {
      warn(table_.first_line(),
           "This line was read as an edge, since its words are on other lines too. If it is a "
           "header, give them to --columns.");
    }
    if (text_.doubtful_comment_line() != 0 &&
        text_.doubtful_comment_line() != table_.header_line()) {
      warn(text_.doubtful_comment_line(),
           "This line was skipped as a comment. A name that starts with # or % needs quotes.");
    }
    std::unordered_map<std::string, std::string_view> spelling_of;
    for (const std::string_view name : names) {
      const auto [other, is_new] = spelling_of.try_emplace(plain_spelling(name), name);
      if (is_new) continue;
      graph_.warnings.push_back(
          fmt::format("{}: {} and {} differ only in letter case or spaces, but are two nodes.",
                      text_.name(), quote(other->second), quote(name)));
      break;
    }
  }

  TextReader& text_;
  const ReadOptions& options_;
  bool guarded_;
  bool konect_;
  bool has_attributes_ = false;
  TextReader::Place start_;
  Table table_;
  EdgeColumns columns_;
  GraphFile graph_;
  std::string_view first_name_;
  std::int64_t first_name_line_ = 0;
};

}  // namespace

GraphFile read_edge_list(TextReader& text, const ReadOptions& options, bool is_csv) {
  if (text.rest().find_first_not_of(" \t\r\n") == std::string_view::npos) {
    text.fail_at(0, "has no edges; it is empty");
  }
  const bool guarded = options.names ? text.rest().starts_with(kGuardedHeader) : is_csv;
  return EdgeListReader(text, options, guarded).read();
}

}  // namespace goku::io
