#include "tests/cli/command_test.hpp"

#include <set>

namespace goku::cli {
namespace {

using CheckCommand = CommandTest;
constexpr const char* kHideGpus = "CUDA_VISIBLE_DEVICES=-1";

TEST_F(CheckCommand, PassesOnTheCpuAndGivesEachChecksFigures) {
  const nlohmann::json report = goku_json("check --device cpu --threads 2");
  EXPECT_EQ(report.at("device"), "cpu");
  EXPECT_EQ(report.at("threads"), 2);
  EXPECT_EQ(report.at("failed"), 0);
  EXPECT_THAT(report.at("simd").get<std::string>(), testing::AnyOf("baseline", "avx2", "avx512"));
  EXPECT_FALSE(report.contains("why_no_gpu"));
  std::set<std::string> names;
  for (const nlohmann::json& check : report.at("checks")) {
    SCOPED_TRACE(check.dump());
    EXPECT_TRUE(names.insert(check.at("name").get<std::string>()).second);
    EXPECT_NE(check.at("against"), "cpu");
    EXPECT_LE(check.at("error").get<double>(), check.at("tolerance").get<double>());
    EXPECT_GT(check.at("seconds").get<double>(), 0);
    EXPECT_EQ(check.at("cpu_seconds"), check.at("seconds"));
    EXPECT_TRUE(check.at("failure").is_null());
  }
  EXPECT_THAT(names, testing::IsSupersetOf({"laplacian", "solve", "fiedler", "curvature ollivier",
                                            "rewire goku", "rewire sdrf", "rewire a batch"}));
}

TEST_F(CheckCommand, SaysWhyThereIsNoGpuAndChecksTheCpu) {
  const Outcome outcome = goku("check", kHideGpus);
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_THAT(outcome.out, testing::ContainsRegex("device +cpu\nwhy no gpu +[^\n]*GPU"));
  EXPECT_THAT(outcome.out, testing::ContainsRegex("\nsolve +reference [^\n]* ok\n"));
}

TEST_F(CheckCommand, FailsLoudlyWithoutTheDeviceAskedFor) {
  const Outcome outcome = goku("check --device cuda --json", kHideGpus);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::ContainsRegex("^goku: error: .*GPU"));
  EXPECT_EQ(outcome.out, "");
  expect_refusal("check --device reference", 2, "auto, cpu or cuda");
}

}  // namespace
}  // namespace goku::cli
