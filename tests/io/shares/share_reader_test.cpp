#include "io/shares/share_reader.hpp"

#include <zlib.h>

#include <sstream>

#include "io/formats/npy.hpp"
#include "tests/io/file_test.hpp"

namespace goku::io {
namespace {

/// Files that are large enough to be read in shares, of a ring in which node u has the id u + 1.
class Shares : public FileTest {
 protected:
  static constexpr int kNodes = 30'000;

  /// `head`, and then line(out, id, next id, previous id) for each node.
  template <class Line>
  static std::string ring(const std::string& head, const Line& line) {
    std::ostringstream out;
    out << head;
    for (int u = 1; u <= kNodes; ++u)
      line(out, u, (u % kNodes) + 1, ((u + kNodes - 2) % kNodes) + 1);
    return out.str();
  }

  static Entries in_shares(const std::filesystem::path& file, int shares) {
    Entries entries;
    for (int share = 0; share < shares; ++share)
      read_share(file, {}, {share, share + 1, shares}, entries);
    return entries;
  }

  /// The shares, end to end, must be what the reader of whole files finds.
  static void expect_whole(const std::filesystem::path& file) {
    GraphFile whole = read_graph(file);
    for (auto* ends : {&whole.sources, &whole.targets}) {
      for (std::int32_t& node : *ends) node = static_cast<std::int32_t>(whole.id(node));
    }
    ASSERT_GE(whole.sources.size(), kNodes);
    for (const int shares : {1, 7}) {
      const Entries found = in_shares(file, shares);
      EXPECT_TRUE(found.sources == whole.sources && found.targets == whole.targets &&
                  found.weights == whole.weights)
          << file << " in " << shares;
    }
  }
};

TEST_F(Shares, MakeUpATextFileOfAnyFormatAndLineEnds) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    expect_whole(write(
        "g.csv", ring("\xEF\xBB\xBFweight;to;from" + end, [&](auto& out, int u, int next, int) {
          out << u % 7 << ",5;" << next << ';' << u << end << (u % 999 == 0 ? "# note" + end : "");
        })));
  }
  expect_whole(
      write("g.mtx", ring("%%MatrixMarket matrix coordinate real general\n30000 30000 30000\n",
                          [](auto& out, int u, int next, int) {
                            out << u << ' ' << next << " 2.5" << (u < kNodes ? "\n" : "");
                          })));
  expect_whole(write("g.gr", ring("p sp 30000 30000\n", [](auto& out, int u, int next, int) {
                       out << "a " << u << ' ' << next << " 3\n";
                     })));
  const std::string metis = ring("30002 30000\n",
                                 [](auto& out, int u, int next, int previous) {
                                   out << (u % 999 == 0 ? "% note\n" : "") << previous << ' '
                                       << next << '\n';
                                 }) +
                            "\n\n\n";
  expect_whole(write("g.graph", metis));
  gzFile packed = gzopen(path("g.graph.gz").c_str(), "wb1");
  gzwrite(packed, metis.data(), metis.size());
  gzclose(packed);
  expect_whole(path("g.graph.gz"));
}

TEST_F(Shares, MakeUpAnArrayOfAnyLayout) {
  std::vector<std::uint64_t> ids(std::size_t{2} * kNodes);
  std::vector<double> weights(kNodes);
  for (std::size_t i = 0; i < ids.size(); ++i) weights[i / 2] = double(ids[i] = i + 1);
  const std::string values(reinterpret_cast<const char*>(ids.data()), 8 * ids.size());
  write("g.weights.npy",
        npy_header("f8", kNodes, {}) +
            std::string(reinterpret_cast<const char*>(weights.data()), 8 * weights.size()));
  for (std::string header : {npy_header("i8", 2, kNodes), npy_header("i8", kNodes, 2)}) {
    expect_whole(write("g.npy", header + values));
    expect_whole(write("g.npy", header.replace(header.find("False"), 5, "True ") + values));
  }
  // The last file stores its table column by column.
  std::int64_t rows = 0;
  const FeatureFile last = read_feature_share(path("g.npy"), {2, 3, 3}, rows);
  EXPECT_EQ(rows, kNodes);
  ASSERT_EQ(last.rows, kNodes / 3);
  EXPECT_EQ(last.dense()[0], 20'001);
  EXPECT_EQ(last.dense()[1], 50'001);
  write("g.npy", npy_header("i8", 2, kNodes) + values.substr(8));
  EXPECT_THAT(refusal([&] { in_shares(path("g.npy"), 3); }), testing::HasSubstr("is truncated"));
}

TEST_F(Shares, NameTheLineOfTheWholeFile) {
  const auto file = write("g.txt", ring("# ring\n", [](auto& out, int u, int next, int) {
                            out << u << ' ' << next << (u == 29'000 ? " nan\n" : " 1\n");
                          }));
  EXPECT_THAT(refusal([&] { in_shares(file, 3); }), testing::HasSubstr("g.txt:29001: the weight"));
}

}  // namespace
}  // namespace goku::io
