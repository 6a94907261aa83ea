// Runs `goku check` in this process, on a context whose results are wrong.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

#include "api/engine.hpp"
#include "cli/check/check.hpp"
#include "cli/check/errors.hpp"
#include "cli/program.hpp"
#include "tests/cli/faulty_calls.hpp"

namespace goku::cli {
namespace {

using nlohmann::json;
using test::FaultyCalls;

/// The report of a run that must exit with 1.
json failed_report(std::unique_ptr<FaultyCalls> calls) {
  Context faulty({.device = Device::cpu});
  *faulty.engine() = detail::Engine(detail::Processor{Device::cpu, std::move(calls)});
  process().make_context = [&](const ContextOptions&) { return faulty; };
  std::string words[] = {"goku", "check", "--json"};
  char* arguments[] = {words[0].data(), words[1].data(), words[2].data()};
  testing::internal::CaptureStdout();
  const int status = run_program({"goku", "", {check_command()}}, 3, arguments);
  const std::string printed = testing::internal::GetCapturedStdout();
  process() = {};
  EXPECT_EQ(status, 1);
  return json::parse(printed);
}

TEST(WrongResults, FailEveryCheck) {
  for (const double factor : {1.2, double{NAN}}) {
    const json report = failed_report(std::make_unique<FaultyCalls>(factor));
    EXPECT_EQ(report.at("failed"), checks::all_checks(Device::cpu).size());
    for (const json& check : report.at("checks")) {
      EXPECT_TRUE(check.at("failure").is_string()) << factor << check;
    }
  }
}

TEST(WrongResults, IncludeOneMisplacedEdge) {
  struct MovesAnEdge : FaultyCalls {
    MovesAnEdge() : FaultyCalls(1) {}
    using FaultyCalls::rewire;
    Rewired rewire(const View& graph, const MethodOptions& options) override {
      Rewired out = FaultyCalls::rewire(graph, options);
      const auto edge = std::ranges::max_element(out.types) - out.types.begin();
      out.graph.targets[edge] = out.graph.sources[edge] + 1 == out.graph.targets[edge]
                                    ? out.graph.targets[edge] + 1
                                    : out.graph.sources[edge] + 1;
      return out;
    }
  };
  const json report = failed_report(std::make_unique<MovesAnEdge>());
  for (const json& check : report.at("checks")) {
    const std::string name = check.at("name");
    if (check.at("against") == "promises") continue;
    EXPECT_EQ(check.at("failure").is_string(),
              name.starts_with("rewire") && name != "rewire a batch")
        << check;
  }
}

TEST(WrongResults, AnExceptionFailsOnlyItsOwnCheck) {
  struct Throws : FaultyCalls {
    Throws() : FaultyCalls(1) {}
    SparseMatrix laplacian(const View&) override { throw DeviceError("it broke"); }
  };
  const json report = failed_report(std::make_unique<Throws>());
  EXPECT_EQ(report.at("failed"), 1);
  EXPECT_EQ(report.at("checks").at(0).at("failure"), "it broke");
  EXPECT_TRUE(report.at("checks").at(0).at("error").is_null());
}

TEST(WrongResults, OneNanAmongRightNumbersShowsInEveryMeasure) {
  for (const auto measure : {checks::relative_error, checks::rms_error, checks::scaled_error}) {
    EXPECT_EQ(measure({1, 2, 3}, {1, 2, 3}), 0);
    EXPECT_TRUE(std::isnan(measure({1, NAN, 3}, {1, 2, 3})));
    EXPECT_TRUE(std::isnan(measure({1, 2, 3}, {1, NAN, 3})));
    EXPECT_THROW(measure({1, 2}, {1, 2, 3}), Error);
  }
}

TEST(ChecksOfAGpu, AskNothingThatTheCpuCannotMeet) {
  const Context cpu({.device = Device::cpu});
  for (const checks::Check& check : checks::all_checks(Device::cuda)) {
    EXPECT_EQ(run_check(check, cpu, cpu).failure, std::nullopt) << check.name;
  }
}

}  // namespace
}  // namespace goku::cli
