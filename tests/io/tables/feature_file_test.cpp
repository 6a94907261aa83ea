#include "goku/io.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "io/formats/npy.hpp"
#include "tests/io/file_test.hpp"
#include "tests/io/npy_bytes.hpp"
#include "tests/support/data.hpp"

namespace goku::io {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ReadFeatures : public FileTest {
 protected:
  std::vector<double> read_dense(std::string_view name, std::string_view bytes) {
    const FeatureFile table = read_features(write(name, bytes));
    const Features view = table.view();
    EXPECT_FALSE(view.offsets);
    std::vector<double> values(table.rows * view.columns);
    for (std::int64_t i = 0; i < std::ssize(values); ++i) values[i] = view.values[i];
    return values;
  }

  template <class T>
  void expect_dtype(const std::string& code, T value, double expected) {
    std::string data = bytes_of<T>({value});
    EXPECT_THAT(read_dense("f.npy", npy("<" + code, "1,", data)), ElementsAre(expected)) << code;
    std::ranges::reverse(data);
    EXPECT_THAT(read_dense("f.npy", npy(">" + code, "1,", data)), ElementsAre(expected)) << code;
  }

  void expect_refusals(const std::string& name, const std::vector<BadFile>& files) {
    for (const auto& [bytes, message] : files) {
      EXPECT_THAT(refusal([&] { read_features(write(name, bytes)); }), HasSubstr(name + message));
    }
  }
};

TEST_F(ReadFeatures, ReadsEveryRealDtypeInBothByteOrders) {
  expect_dtype<std::uint8_t>("b1", 1, 1);
  expect_dtype<std::uint8_t>("u1", 200, 200);
  expect_dtype<std::uint16_t>("u2", 60000, 60000);
  expect_dtype<std::uint32_t>("u4", 4'000'000'001, 4'000'000'001);
  expect_dtype<std::uint64_t>("u8", 1ULL << 63U, 0x1p63);
  expect_dtype<std::int8_t>("i1", -100, -100);
  expect_dtype<std::int16_t>("i2", -30000, -30000);
  expect_dtype<std::int32_t>("i4", -16'777'217, -16'777'217);
  expect_dtype<std::int64_t>("i8", -5'000'000'001, -5'000'000'001);
  expect_dtype<std::uint16_t>("f2", 0xC100, -2.5);
  expect_dtype<std::uint16_t>("f2", 0x7BFF, 65504);
  expect_dtype<std::uint16_t>("f2", 0x0001, 0x1p-24);
  expect_dtype<float>("f4", 0.375F, 0.375);
  expect_dtype<double>("f8", 0.1, 0.1);
  expect_dtype<long double>("f16", -1.5L, -1.5);
}

TEST_F(ReadFeatures, GivesRowsFromEitherOrder) {
  const std::string data = bytes_of<float>({1, 2, 3, 4, 5, 6});
  EXPECT_THAT(read_dense("f.npy", npy("<f4", "2, 3", data)), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(read_dense("f.npy", npy("<f4", "2, 3", data, "True", 2)),
              ElementsAre(1, 3, 5, 2, 4, 6));
  EXPECT_EQ(read_features(path("f.npy")).rows, 2);
}

TEST_F(ReadFeatures, RefusesBadNpy) {
  const std::string two = bytes_of<double>({1, 2});
  expect_refusals(
      "f.npy", {
                   {"1,2,3\n4,5,6\n7,8,9\n", ": is not a .npy file"},
                   {npy("<f8", "2, 1", two).substr(0, 30), ": is truncated inside its header"},
                   {npy("<f8", "2, 2", two), ": is truncated"},
                   {npy("<f8", "2000000000, 2000000000", two), ": is truncated"},
                   {npy("<f8", "1, 1", two), ": goes on after"},
                   {npy("<f8", "1, 2, 1", two), ": has the shape"},
                   {npy("<f8", "", two), ": has the shape"},
                   {npy("<f8", "2, 0", ""), ": has no columns"},
                   {npy("<c16", "1,", two), ": has the dtype \"<c16\""},
                   {npy("|O", "2,", two), ": has the dtype"},
                   {npy("<f8", "2, 2", bytes_of<double>({1, 2, std::nan(""), 4})),
                    ": the feature at [1, 0]"},
                   {npy("<f2", "1,", bytes_of<std::uint16_t>({0x7C00})), ": the feature at [0, 0]"},
               });
  expect_refusals("f.csv", {{"1,2\n", ":1: a Matrix Market file must start"}});
}

TEST_F(ReadFeatures, KeepsCoordinateFilesSparseAndSorted) {
  const FeatureFile table = read_features(write(
      "f.mtx", "%%MatrixMarket matrix coordinate real general\n4 5 3\n3 5 -1\n1 2 7\n3 1 0.5\n"));
  EXPECT_EQ(table.view().columns, 5);
  EXPECT_THAT(table.offsets, ElementsAre(0, 1, 1, 3, 3));
  EXPECT_THAT(table.indices, ElementsAre(1, 0, 4));
  EXPECT_THAT(std::get<std::vector<double>>(table.values), ElementsAre(7, 0.5, -1));
  EXPECT_EQ(table.view().offsets[3], 3);
  EXPECT_EQ(table.view().indices[2], 4);
}

TEST_F(ReadFeatures, ReadsArraysByColumnAndMirrorsTriangles) {
  const std::string banner = "%%MatrixMarket matrix array real ";
  EXPECT_THAT(read_dense("f.mtx", banner + "general\n2 3\n1\n2\n3\n4\n5\n6\n"),
              ElementsAre(1, 3, 5, 2, 4, 6));
  EXPECT_THAT(read_dense("f.mtx", banner + "symmetric\n2 2\n1\n2\n3\n"), ElementsAre(1, 2, 2, 3));
  EXPECT_THAT(read_dense("f.mtx", banner + "skew-symmetric\n3 3\n1\n2\n3\n"),
              ElementsAre(0, -1, -2, 1, 0, -3, 2, 3, 0));
}

TEST_F(ReadFeatures, RefusesBadMatrixMarket) {
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  expect_refusals(
      "f.mtx",
      {
          {banner + "2 2 1\n1 1 inf\n", ":3: the feature \"inf\" is not finite"},
          {banner + "2 2 3\n1 2 1\n2 2 1\n1 2 1\n", ":5: this entry repeats the one on line 3"},
      });
}

TEST_F(ReadFeatures, WritesNpyAsNumPyDoes) {
  const std::vector<double> values = {1, 2, 3, 4, 5, 0.1};
  OutputFile file(path("f.npy"));
  write_npy<double>(file, values, 3, 2);
  file.commit();
  const std::string dictionary = "{'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), }";
  EXPECT_EQ(contents("f.npy"), std::string("\x93NUMPY\x01\x00v\x00", 10) + dictionary +
                                   std::string(58, ' ') + '\n' + bytes_of(values));
}

TEST(PublicFeatures, HaveTheirPublishedShapes) {
  GOKU_REQUIRE_DATA();
  const std::filesystem::path folder = test::data_folder() / "nodes";
  const FeatureFile texas = read_features(folder / "texas/features.npy");
  EXPECT_EQ(texas.rows, 183);
  EXPECT_EQ(texas.columns, 1703);
  const FeatureFile cora = read_features(folder / "cora/features.mtx");
  EXPECT_EQ(cora.rows, 2708);
  EXPECT_EQ(cora.columns, 1433);
  EXPECT_EQ(cora.offsets.back(), 49216);
}

}  // namespace
}  // namespace goku::io
