#include "io/text/text_reader.hpp"
#include "tests/io/file_test.hpp"

namespace goku::io {
namespace {

using Pieces = FileTest;

TEST_F(Pieces, HoldEveryLineOnceWithItsNumber) {
  constexpr int kLines = 400'000;
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    std::string bytes;
    for (int line = 1; line <= kLines; ++line)
      bytes += std::to_string(line) + (line < kLines ? end : "");
    int pieces = 0;
    int right = 0;
    each_piece(write("lines.txt", bytes), [&](TextReader& text) {
      ++pieces;
      while (const auto line = text.next_line_or_blank()) {
        right += *line == std::to_string(text.line_number()) ? 1 : -kLines;
      }
    });
    EXPECT_GT(pieces, 1);
    EXPECT_EQ(right, kLines);
  }
}

}  // namespace
}  // namespace goku::io
