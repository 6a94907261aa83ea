#include "io/formats/plain_rows.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>

#include "io/large_array.hpp"
#include "io/node_ids.hpp"
#include "io/parallel.hpp"
#include "io/text/text.hpp"

namespace goku::io {
namespace {

class Cursor {
 public:
  explicit Cursor(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  [[nodiscard]] bool at_end() const { return at_ == end_; }

  bool take_separator(char separator) {
    const char* start = at_;
    skip([&](char c) { return pads(c, separator); });
    if (separator == ' ') return at_ != start;
    if (at_end() || *at_ != separator) return false;
    ++at_;
    skip([&](char c) { return pads(c, separator); });
    return true;
  }

  // Skips line ends and the blanks around them. Returns false if the current line has more text.
  bool take_line_ends() {
    skip(is_blank);
    const bool ends = at_end() || *at_ == '\n' || *at_ == '\r';
    skip([](char c) { return c == '\n' || c == '\r' || is_blank(c); });
    return ends;
  }

  template <class Id>
  bool take_id(Id& id) {
    const char* start = at_;
    std::uint64_t value = end_ - at_ >= 8 ? take_up_to_8_digits() : 0;
    for (; !at_end() && *at_ >= '0' && *at_ <= '9'; ++at_) value = (10 * value) + (*at_ - '0');
    id = static_cast<Id>(value);
    if (at_ - start > 1 && *start == '0') return false;
    constexpr int kSafeDigits = std::numeric_limits<std::uint64_t>::digits10;
    if (at_ - start > kSafeDigits) return std::from_chars(start, at_, id).ec == std::errc();
    return at_ != start && std::in_range<Id>(value);
  }

  bool take_weight(double& weight) {
    const auto [stop, error] = std::from_chars(at_, end_, weight);
    at_ = stop;
    return error == std::errc() && weight > 0 && weight <= kMaxWeight;
  }

 private:
  static bool pads(char c, char separator) { return c == ' ' || (c == '\t' && separator != '\t'); }

  template <class Test>
  void skip(Test test) {
    while (!at_end() && test(*at_)) ++at_;
  }

  // Parses the digits together in one 64-bit word, since the branch that ends a loop would be
  // mispredicted wherever ids differ in length.
  std::uint64_t take_up_to_8_digits() {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::uint64_t kEachByte = 0x0101010101010101U;
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, at_, sizeof bytes);
    bytes ^= kEachByte * '0';
    // Sets the top bit of each byte that is above 9, and so is no digit. A carry can spoil only the
    // bytes after the first such byte, which are not used.
    const std::uint64_t others = (bytes | (bytes + (kEachByte * 0x76U))) & (kEachByte * 0x80U);
    const unsigned digits = std::countr_zero(others) / 8;
    if (digits == 0) return 0;
    at_ += digits;
    bytes <<= 64U - (8 * digits);
    bytes = ((bytes * 10) + (bytes >> 8U)) & 0x00FF00FF00FF00FFU;
    bytes = ((bytes * 100) + (bytes >> 16U)) & 0x0000FFFF0000FFFFU;
    return ((bytes * 10000) + (bytes >> 32U)) & 0xFFFFFFFFU;
  }

  const char* at_;
  const char* end_;
};

// Estimates the number of rows from the line lengths at the start, with room to spare, since
// counting the rows would take another pass.
std::size_t estimate_rows(std::string_view rows) {
  const std::string_view start = rows.substr(0, 65536);
  const std::size_t lines = std::ranges::count(start, '\n') + 1;
  return rows.size() / std::max<std::size_t>(start.size() / lines, 4);
}

template <class Id>
struct Columns {
  std::vector<Id> sources;
  std::vector<Id> targets;
  std::vector<double> weights;
};

template <class Id>
std::optional<Columns<Id>> read_part(std::string_view rows, std::size_t room, char separator,
                                     bool weighted) {
  Columns<Id> columns;
  auto& [sources, targets, weights] = columns;
  reserve_large(sources, room);
  reserve_large(targets, room);
  reserve_large(weights, weighted ? room : 0);
  Cursor cursor(rows);
  for (cursor.take_line_ends(); !cursor.at_end();) {
    const bool plain = cursor.take_id(sources.emplace_back()) && cursor.take_separator(separator) &&
                       cursor.take_id(targets.emplace_back()) &&
                       (!weighted || (cursor.take_separator(separator) &&
                                      cursor.take_weight(weights.emplace_back()))) &&
                       cursor.take_line_ends();
    if (!plain) return std::nullopt;
  }
  return columns;
}

template <class T>
void move_to_end(std::vector<T>& from, std::vector<T>& to) {
  to.insert(to.end(), from.begin(), from.end());
  from = std::vector<T>();
}

template <class Id>
bool read_as(const TextReader& text, char separator, bool weighted, int threads, GraphFile& graph) {
  constexpr std::size_t kLeastBytes = 1U << 20U;
  const std::string_view rows = text.rest();
  const std::size_t parts = count_parts(rows.size() / kLeastBytes, threads);
  const auto start_of = [&](std::size_t part) {
    return part == 0 ? 0 : std::min(rows.find('\n', rows.size() * part / parts), rows.size());
  };
  std::vector<std::optional<Columns<Id>>> read(parts);
  for_each_part(parts, [&](std::size_t part) {
    const std::string_view own = rows.substr(start_of(part), start_of(part + 1) - start_of(part));
    // The first part reserves room for all the rows, since the other parts are appended to it.
    read[part] = read_part<Id>(own, estimate_rows(part == 0 ? rows : own), separator, weighted);
  });
  if (!std::ranges::all_of(read, [](const auto& part) { return part.has_value(); })) return false;
  Columns<Id>& all = *read[0];
  for_each_part(std::min<std::size_t>(parts, 2), [&](std::size_t half) {
    for (std::size_t part = 1; part < parts; ++part) {
      if (half == 1) {
        move_to_end(read[part]->weights, all.weights);
      } else {
        move_to_end(read[part]->sources, all.sources);
        move_to_end(read[part]->targets, all.targets);
      }
    }
  });
  graph.weights = std::move(all.weights);
  number_nodes(text.name(), std::move(all.sources), std::move(all.targets), graph);
  return true;
}

}  // namespace

bool read_plain_rows(const TextReader& text, char separator, bool weighted, int threads,
                     GraphFile& graph) {
  // A first line such as "sep=5" can declare a separator that would pass for part of a number.
  if (std::string_view(" \t,;|").find(separator) == std::string_view::npos) return false;
  // Try 32-bit ids first. They take half the memory, and can be turned into node numbers in place.
  return read_as<std::int32_t>(text, separator, weighted, threads, graph) ||
         read_as<std::uint64_t>(text, separator, weighted, threads, graph);
}

}  // namespace goku::io
