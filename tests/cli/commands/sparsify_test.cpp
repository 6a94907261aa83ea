#include "tests/cli/tool_test.hpp"

namespace goku::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class SparsifyCommand : public ToolTest {};
INSTANTIATE_TEST_SUITE_P(On, SparsifyCommand, each_device(), device_name);

TEST_P(SparsifyCommand, KeepsTheBridgeAndTheIds) {
  write("g.txt", clique(100, 119) + "119 200\n" + clique(200, 219));
  for (const std::string seed : {"0", "1", "2"}) {
    const json summary = run("sparsify g.txt -o s.txt --edges 60 --seed " + seed);
    const Weights kept = weights_in("s.txt");
    EXPECT_EQ(kept.size(), 60U);
    EXPECT_TRUE(kept.contains({119, 200}));
    expect_fields(summary, {{"edges_before", 381}, {"edges_after", 60}, {"draws", 1}});
    EXPECT_TRUE(summary.at("epsilon").is_null());
  }
}

TEST_P(SparsifyCommand, KeepsEveryDegreeWithinEpsilon) {
  write("g.txt", clique(0, 199));
  const json summary = run("sparsify g.txt -o s.txt --epsilon 0.6");
  const double epsilon = summary.at("epsilon");
  EXPECT_LE(epsilon, 0.6);
  EXPECT_LT(weights_in("s.txt").size(), 19900U);
  // A degree is the quadratic form of a unit vector.
  std::vector<double> degrees(200);
  for (const auto& [edge, weight] : weights_in("s.txt")) {
    degrees.at(edge.first) += weight;
    degrees.at(edge.second) += weight;
  }
  EXPECT_THAT(degrees, testing::Each(testing::DoubleNear(199, epsilon * 199)));
}

TEST_P(SparsifyCommand, EveryOptionReachesTheLibrary) {
  generate_blocks();
  const auto output = [&](const std::string& options) {
    run("sparsify g.mtx -o s.mtx --edges 500 " + options);
    return contents("s.mtx");
  };
  const std::string plain = output("");
  EXPECT_EQ(output("--sampling iss"), plain);
  EXPECT_NE(output("--sampling uss"), plain);
  EXPECT_NE(output("--features f.npy"), plain);
  EXPECT_NE(output("--seed 1"), plain);
  EXPECT_THAT(printed("sparsify g.mtx -o s.mtx --edges 500"), HasSubstr("900 -> 500"));
}

TEST_P(SparsifyCommand, RefusesBadOptionsFirst) {
  const std::string start = "sparsify no.mtx -o s.mtx ";
  expect_refusal(start, 2, "exactly one of");
  expect_refusal(start + "--epsilon 0.5 --edges 9", 2, "exactly one of");
  expect_refusal(start + "--epsilon 1", 2, "--epsilon must be");
  expect_refusal(start + "--edges 9 --sampling any", 2, "iss or uss");
  expect_refusal(start + "--edges 9 --sampling uss --features f.npy", 2, "takes no --features");
  expect_refusal(start + "--edges 9 --features s.mtx", 1, "the output and the features");
}

}  // namespace
}  // namespace goku::cli
