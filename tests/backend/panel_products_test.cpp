#include "tests/support/backend_test.hpp"

namespace goku::GOKU_BACKEND {
namespace {

class PanelProduct : public BackendTest {
 protected:
  /// Random panels on the backend, and the same numbers as one row-major matrix on the host.
  template <class T, int W>
  struct Matrix {
    std::vector<Panel<T, W>> panels;
    std::vector<double> cells;

    [[nodiscard]] PanelList<T, W> list() const { return PanelList<T, W>::from(panels, 0); }
  };

  template <class T, int W>
  Matrix<T, W> random_matrix(Index rows, int panels, int seed) {
    Matrix<T, W> out{{}, random_values(rows * panels * W, -1, 1, seed)};
    for (int k = 0; k < panels; ++k) {
      std::vector<T> own(rows * W);
      for (Index cell = 0; cell < rows * W; ++cell)
        own[cell] = T(out.cells[(cell / W * panels + k) * W + cell % W]);
      out.panels.push_back({put(own)});
    }
    return out;
  }

  template <class T, int W>
  void check_product(Index rows, int left_panels, int right_panels, double tolerance) {
    const auto left = random_matrix<T, W>(rows, left_panels, 1);
    const auto right = random_matrix<T, W>(rows, right_panels, 2);
    const auto scale = random_values(rows, 1, 2, 3);
    const Index height = Index{left_panels} * W;
    const Index width = Index{right_panels} * W;
    std::vector<double> expected(height * width);
    for (Index row = 0; row < rows; ++row) {
      for (Index cell = 0; cell < height * width; ++cell) {
        expected[cell] += left.cells[row * height + cell / width] *
                          (cell % width < W ? scale[row] : 1) *
                          right.cells[row * width + cell % width];
      }
    }
    const auto diagonal = put(std::vector<T>(scale.begin(), scale.end()));
    const auto out = allocate<double>(backend, height * width);
    multiply_panels(backend, left.list(), right.list(), out.data(),
                    RowScale<T>{diagonal.data(), 1});
    EXPECT_TRUE(near(download(backend, out), expected, 0, tolerance)) << rows << " rows of " << W;
  }

  template <class T, int W>
  void check_combination(Index rows, int input_panels, int output_panels, double tolerance) {
    const auto inputs = random_matrix<T, W>(rows, input_panels, 1);
    const Index depth = Index{input_panels} * W;
    const Index width = Index{output_panels} * W;
    const auto factors = random_values(depth * width, -1, 1, 3);
    const auto on_backend = put(std::vector<T>(factors.begin(), factors.end()));
    for (const bool adds : {false, true}) {
      const auto outputs = random_matrix<T, W>(rows, output_panels, 2);
      combine_panels(backend, inputs.list(), on_backend.data(), outputs.list(), adds);
      for (int k = 0; k < output_panels; ++k) {
        std::vector<double> expected(rows * W);
        for (Index cell = 0; cell < rows * W; ++cell) {
          const Index j = Index{k} * W + cell % W;
          if (adds) expected[cell] = outputs.cells[cell / W * width + j];
          for (Index i = 0; i < depth; ++i)
            expected[cell] += inputs.cells[cell / W * depth + i] * factors[i * width + j];
        }
        const auto found = download(backend, outputs.panels[k].cells);
        EXPECT_TRUE(near(std::vector<double>(found.begin(), found.end()), expected, 0, tolerance))
            << rows << " rows of " << W;
      }
    }
  }
};

TEST_F(PanelProduct, MatchesThreeLoops) {
  for (const Index rows : {0, 1, 65, 257, scaled(40'001, 300)}) {
    check_product<double, 4>(rows, 3, 1, 1e-9);
    check_product<double, 16>(rows, 1, 2, 1e-9);
    check_product<float, 8>(rows, 2, 1, 1e-3);
  }
  for (int panels = 1; panels <= 6; ++panels) {
    check_product<float, 8>(70, 9, panels, 1e-4);
    check_product<double, 8>(70, 2, panels, 1e-12);
  }
}

TEST_F(PanelProduct, CombinesAsThreeLoopsDo) {
  for (const Index rows : {0, 1, 66, scaled(40'003, 131)}) {
    check_combination<double, 4>(rows, 12, 1, 1e-12);
    check_combination<float, 8>(rows, 3, 2, 1e-5);
  }
  for (int panels = 1; panels <= 6; ++panels) {
    check_combination<float, 8>(7, 9, panels, 1e-5);
    check_combination<double, 8>(7, 2, panels, 1e-12);
  }
}

}  // namespace

}  // namespace goku::GOKU_BACKEND
