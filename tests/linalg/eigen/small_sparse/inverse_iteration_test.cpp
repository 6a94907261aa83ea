// The checks that stand between factors without pivoting and a result.

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "linalg/eigen/small_sparse/inverse_iteration.hpp"

namespace goku::cpu::small_sparse {
namespace {

/// An eighth of a path's Laplacian, with its first four eigenvalues bracketed.
class BracketedPath : public testing::Test {
 protected:
  static constexpr int kNodes = 20;
  static constexpr int kCount = 3;

  void SetUp() override {
    for (Id u = 0; u < kNodes; ++u) {
      s.clear(u);
      s.diagonal[u] = u == 0 || u == kNodes - 1 ? 0.125 : 0.25;
      s.null_vector[u] = 1 / std::sqrt(kNodes);
    }
    for (Id e = 0; e + 1 < kNodes; ++e) {
      s.join(e, e, e + 1);
      s.off_diagonal[e] = -0.125;
    }
    ASSERT_TRUE(s.eliminate());
    s.narrow(Team{});
  }

  static double eigenvalue(int k) {
    return square(std::sin(k * std::numbers::pi / (2 * kNodes))) / 2;
  }
  /// Moves bracket j onto eigenvalue k, as a wrong count of pivots might.
  void move_bracket(int j, int k) const {
    s.low[j] = 0.999 * std::sqrt(eigenvalue(k));
    s.high[j] = 1.002 * std::sqrt(eigenvalue(k));
  }
  [[nodiscard]] bool succeeds() const { return s.finish(Team{}, 1e-8, 1); }

  std::vector<unsigned char> memory =
      std::vector<unsigned char>(InverseIteration(nullptr, kNodes, kNodes - 1, kCount).bytes);
  InverseIteration s{memory.data(), kNodes, kNodes - 1, kCount};
};

TEST_F(BracketedPath, GivesItsEigenvalues) {
  move_bracket(2, 3);
  ASSERT_TRUE(succeeds());
  for (int j = 0; j < kCount; ++j) EXPECT_NEAR(s.values[j], eigenvalue(j + 1), 1e-15);
}

TEST_F(BracketedPath, IsRefusedIfATruePairStandsInForAMissedOne) {
  move_bracket(2, 4);
  EXPECT_FALSE(succeeds());
  EXPECT_NEAR(s.values[2], eigenvalue(4), 1e-15);
}

TEST_F(BracketedPath, IsRefusedIfASimpleEigenvalueIsBracketedTwice) {
  move_bracket(2, 2);
  EXPECT_FALSE(succeeds());
}

TEST_F(BracketedPath, IsRefusedIfANumberIsNaN) {
  s.diagonal[7] = NAN;
  EXPECT_FALSE(succeeds());
}

}  // namespace
}  // namespace goku::cpu::small_sparse
