#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "tests/cli/command_test.hpp"

namespace goku::cli {
namespace {

using testing::HasSubstr;
using testing::Not;

class Report : public CommandTest {
 protected:
  [[nodiscard]] int count(const std::string& piece) const {
    const std::string page = contents("r.html");
    int found = 0;
    for (auto at = page.find(piece); at != std::string::npos; at = page.find(piece, at + 1))
      ++found;
    return found;
  }
};

// A path of 4 has a total resistance of 10, and a cycle of 5.
TEST_F(Report, ShowsTheMeasuredValuesAndMarksTheEdges) {
  write("a.txt", "1 2\n2 3\n3 4\n");
  write("b.txt", "1 3\n3 2\n2 4\n4 1\n");
  write("l.txt", "7\n7\n8\n8\n");
  goku_json("compare a.txt b.txt --labels l.txt --report r.html");
  const std::string page = contents("r.html");
  EXPECT_THAT(page, HasSubstr("<h2>Total resistance</h2><b>50.0% lower</b>"));
  EXPECT_THAT(page, HasSubstr("<h2>Size</h2><b>4 edges</b>"));
  // The spectra are (2 − √2, 2, 2 + √2) and (2, 2, 4).
  EXPECT_THAT(page, HasSubstr("<h2>Spectral error</h2><b>38.3%</b>"));
  EXPECT_THAT(page, HasSubstr("Homophily<td>0.6667<td>0.0000"));
  EXPECT_EQ(count("<title>added: "), 3);
  EXPECT_EQ(count("<title>removed: "), 2);
  EXPECT_EQ(count("<title>kept: 2 – 3<"), 1);
  EXPECT_EQ(count("<polyline"), 6);
}

TEST_F(Report, LeavesTheRewiringAsItIsAndStandsAlone) {
  generate_blocks();
  const auto summary = goku_json("rewire g.mtx -o with.mtx --report r.html");
  goku_json("rewire g.mtx -o without.mtx");
  EXPECT_EQ(contents("with.mtx"), contents("without.mtx"));
  EXPECT_EQ(count("<title>added: "), summary["added"]);
  for (const char* piece : {"<script", "http", "src=", "href=", "nan", "inf "})
    EXPECT_EQ(count(piece), 0) << piece;
}

TEST_F(Report, HasTheTerminalsTotalsWhereTheyAreEstimates) {
  goku_json("generate blocks --nodes 3000 -o g.mtx");
  const std::string printed = goku("rewire g.mtx -o out.mtx --report r.html").out;
  const std::size_t arrow = printed.find("-> ", printed.find("total resistance")) + 3;
  const std::string after = printed.substr(arrow, printed.find(" (", arrow) - arrow);
  EXPECT_THAT(after, HasSubstr("+/-"));
  EXPECT_EQ(count("<td>" + after), 1);
  EXPECT_EQ(count("clusters."), 1);
}

TEST_F(Report, KeepsNamesAsText) {
  write("<i>.csv", "source,target\n<b>x</b>,R&D\nR&D,名前\n名前,</svg><script>\n");
  goku_json("compare '<i>.csv' '<i>.csv' --report r.html");
  const std::string page = contents("r.html");
  for (const char* text :
       {"&lt;i&gt;.csv", "&lt;b&gt;x&lt;/b&gt;", "R&amp;D", "名前", "&lt;/svg&gt;&lt;script&gt;"}) {
    EXPECT_THAT(page, HasSubstr(text));
  }
  EXPECT_THAT(page, Not(HasSubstr("<script")));
}

TEST_F(Report, TakesGraphsWithNothingToPlot) {
  write("none.mtx", "%%MatrixMarket matrix coordinate real symmetric\n3 3 0\n");
  write("one.txt", "1 2\n");
  goku_json("rewire none.mtx -o o.mtx --report r.html");
  EXPECT_EQ(count("nothing to plot"), 3);
  goku_json("rewire one.txt -o o.mtx --report r.html");
  EXPECT_EQ(count("nan"), 0);
  EXPECT_EQ(count("<circle"), 2);
}

TEST_F(Report, IsRefusedBeforeAnythingIsWritten) {
  write("a.txt", "1 2\n2 3\n");
  EXPECT_THAT(goku("rewire a.txt -o o.txt --report a.txt").err, HasSubstr("ends in .html"));
  EXPECT_EQ(goku("rewire a.txt -o o.txt --report absent/r.html").status, 1);
  EXPECT_EQ(goku("rewire a.txt -o o.txt --labels a.txt").status, 2);
  EXPECT_FALSE(std::filesystem::exists(path("o.txt")));
}

}  // namespace
}  // namespace goku::cli
