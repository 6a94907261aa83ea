#include "linalg/reweighting.hpp"

#include "tests/support/backend_test.hpp"

namespace goku::GOKU_BACKEND {
namespace {

using KeptSystems = BackendTest;

TEST_F(KeptSystems, AreSetUpAfreshOnceWhereASolveDoesNotConverge) {
  backend = make_backend(iterative_options());
  const TestGraph graph = grid(12, 12);
  System system = make_system(backend, put(network_of(graph)));
  Reweighting reweighting;
  reweighting.apply(backend, put(random_values(graph.edges(), 1, 2, 1)), system);
  int tries = 0;
  const auto fail = [&] {
    ++tries;
    throw ConvergenceError("the solve did not converge");
  };
  EXPECT_THROW(reweighting.or_afresh(backend, system, fail), ConvergenceError);
  EXPECT_EQ(tries, 2);
  EXPECT_EQ(backend.solves.report().setups, 1);
  EXPECT_NE(backend.solves.report().fallback, "");
  EXPECT_THROW(reweighting.or_afresh(backend, system, fail), ConvergenceError);
  EXPECT_EQ(tries, 3) << "a fresh system has no second try";
}

}  // namespace
}  // namespace goku::GOKU_BACKEND
