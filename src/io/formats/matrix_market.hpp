#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "io/text/text_reader.hpp"

namespace goku::io {

/// Empty rows take memory but no room in the file, so a wrong header could ask for any amount.
inline constexpr std::int64_t kMaxEmptyRows = 10'000'000;

/// Fails if a header announces so many more rows than entries that it is probably wrong.
void check_empty_rows(const TextReader& text, std::int64_t rows, std::int64_t entries);

/// Whether the unread text starts with a Matrix Market banner.
bool has_matrix_market_banner(const TextReader& text);

/// The entries of a real Matrix Market file, as it stores them: one triangle if it is symmetric.
class MatrixMarketReader {
 public:
  enum class Symmetry : std::uint8_t { general, symmetric, skew };

  struct Header {
    bool dense = false;
    bool pattern = false;
    Symmetry symmetry = Symmetry::general;
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::int64_t entries = 0;
  };

  struct Entry {
    /// Rows and columns count from 0.
    std::int32_t row = 0;
    std::int32_t column = 0;
    /// Unparsed, since weights and features have different rules. "1" in a pattern file.
    std::string_view value;
  };

  /// Reads and checks the header. Afterwards it is safe to allocate memory for as many rows and
  /// entries as the header announces.
  explicit MatrixMarketReader(TextReader& text);

  [[nodiscard]] const Header& header() const { return header_; }
  /// The next entry. After the last entry, checks that the file ends there and returns nothing.
  std::optional<Entry> next();

 private:
  void read_banner();
  void read_sizes();
  [[nodiscard]] std::int32_t first_stored_row(std::int32_t column) const;

  TextReader& text_;
  Header header_;
  std::int64_t entries_read_ = 0;
  /// Where the next value of a dense file belongs.
  Entry cursor_;
};

}  // namespace goku::io
