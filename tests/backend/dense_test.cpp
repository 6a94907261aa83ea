// The dense operations, on multiples of T = tridiag(−1, 2, −1), whose answers have closed forms.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/support/backend_test.hpp"

namespace goku::GOKU_BACKEND {
namespace {

using Dense = BackendTest;

void append_second_differences(std::vector<double>& cells, Index n, double scale) {
  for (Index cell = 0; cell < n * n; ++cell) {
    const Index distance = std::abs(cell / n - cell % n);
    cells.push_back(distance > 1 ? 0 : scale * double(2 - 3 * distance));
  }
}

// Counting from 1, T⁻¹ has min(i, j)·(n + 1 − max(i, j))/(n + 1).
TEST_F(Dense, InvertFillsBothTriangles) {
  for (const Index n : {0, 1, 2, 31, 33, 257}) {
    std::vector<double> cells;
    append_second_differences(cells, n, 1);
    const auto matrix = put(cells);
    ASSERT_TRUE(backend.invert(n, matrix)) << n;
    for (Index cell = 0; cell < n * n; ++cell) {
      const Index low = std::min(cell / n, cell % n);
      const Index high = std::max(cell / n, cell % n);
      cells[cell] = double((low + 1) * (n - high)) / double(n + 1);
    }
    EXPECT_TRUE(near(get(matrix), cells, 1e-10)) << n;
  }
}

TEST_F(Dense, InvertDeclinesAnIndefiniteMatrix) {
  EXPECT_FALSE(backend.invert(2, put<double>({1, 2, 2, 1})));
}

// With θ = kπ/(n + 1), T has the eigenvalue 2 − 2·cos θ and the eigenvector sin(jθ).
TEST_F(Dense, DiagonalizeTakesABatch) {
  for (const Index n : {1, 2, 5, 24, 33}) {
    const Index batch = n == 5 ? 257 : 3;
    std::vector<double> cells;
    for (Index b = 0; b < batch; ++b) append_second_differences(cells, n, double(b + 1));
    const auto matrices = put(cells);
    const auto values = allocate<double>(backend, batch * n);
    backend.diagonalize(n, matrices, values);

    const auto vectors = get(matrices);
    std::vector<double> expected_values;
    std::vector<double> expected_vectors;
    for (Index b = 0; b < batch; ++b) {
      for (Index k = 1; k <= n; ++k) {
        const double angle = std::numbers::pi * double(k) / double(n + 1);
        expected_values.push_back(double(b + 1) * (2 - 2 * std::cos(angle)));
        const double scale =
            std::copysign(std::sqrt(2 / double(n + 1)), vectors[expected_vectors.size()]);
        for (Index j = 1; j <= n; ++j)
          expected_vectors.push_back(scale * std::sin(double(j) * angle));
      }
    }
    EXPECT_TRUE(near(get(values), expected_values, 1e-11)) << n;
    EXPECT_TRUE(near(vectors, expected_vectors, 0, 1e-11)) << n;
  }
}

// The large cases cross the limits at which cuSOLVER's batches are split.
TEST_F(Dense, DiagonalizeTakesAnyScaleAndSizeWithoutVectors) {
  std::vector<std::pair<Index, Index>> shapes{{3, 5}, {40, 3}};
  if (Backend::kDevice == Device::cuda && !is_slow()) {
    shapes.insert(shapes.end(), {{3, 2049}, {33, 1926}, {3000, 1}});
  }
  for (const auto& [n, batch] : shapes) {
    std::vector<double> cells;
    std::vector<double> expected;
    for (Index b = 0; b < batch; ++b) {
      const double scale = std::pow(1e100, b % 3 - 1);
      append_second_differences(cells, n, scale);
      for (Index k = 1; k <= n; ++k) {
        expected.push_back(scale *
                           square(2 * std::sin(std::numbers::pi * double(k) / double(2 * n + 2))));
      }
    }
    const auto values = allocate<double>(backend, batch * n);
    backend.diagonalize(n, put(cells), values, false);
    EXPECT_TRUE(near(get(values), expected, 1e-7)) << n;
  }
}

}  // namespace
}  // namespace goku::GOKU_BACKEND
