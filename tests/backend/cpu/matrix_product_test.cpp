#include "backend/cpu/matrix_product.hpp"

#include "tests/support/backend_test.hpp"

namespace goku::cpu {
namespace {

using MatrixProducts = BackendTest;

TEST_F(MatrixProducts, AgreeWithThreeLoopsAtEveryEdgeOfATile) {
  for (Key seed = 0; seed < Key(scaled(40, 4)); ++seed) {
    const Index rows = 1 + Index(seed * 37 % 210);
    const Index columns = 1 + Index(seed * 11 % 23);
    const Index depth = 1 + Index(seed * 53 % 270);
    const auto a = random_values(rows * depth, -1, 1, seed);
    const auto b = random_values(depth * columns, -1, 1, seed + 100);
    const auto scale = random_values(depth, 1, 2, seed + 200);
    auto c = random_values(rows * columns, -1, 1, seed + 300);
    auto expected = c;
    for (Index cell = 0; cell < rows * columns; ++cell) {
      for (Index l = 0; l < depth; ++l) {
        expected[cell] += a[cell % rows + l * rows] * scale[l] * b[l + cell / rows * depth];
      }
    }
    add_product(
        backend,
        {rows, columns, depth, a.data(), rows, b.data(), 1, depth, scale.data(), c.data(), rows},
        true);
    EXPECT_TRUE(near(c, expected, 0, 1e-12)) << seed;
  }
}

}  // namespace
}  // namespace goku::cpu
