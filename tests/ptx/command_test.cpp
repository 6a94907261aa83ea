// goku-ptx: the command on the executor.

#include "tests/cli/command_test.hpp"

#include <cmath>
#include <cstring>

#include "goku/goku.hpp"
#include "tests/support/data.hpp"

namespace goku::cli {
namespace {

using testing::HasSubstr;

class PtxCommand : public CommandTest {
 protected:
  static std::string data(const std::string& name) { return test::data_folder() / name; }

  /// Runs the command on both devices, with `{}` for the device in the names of its outputs.
  std::pair<nlohmann::json, nlohmann::json> on_both(const std::string& arguments) {
    const auto run = [&](const std::string& device) {
      std::string line = arguments;
      if (const auto at = line.find("{}"); at != std::string::npos) line.replace(at, 2, device);
      const nlohmann::json summary = goku_json(line + " --no-direct --device " + device);
      EXPECT_EQ(summary.at("device"), device);
      return summary;
    };
    return {run("cuda"), run("cpu")};
  }

  void expect_same_edges(const std::string& arguments, double relative) {
    SCOPED_TRACE(arguments);
    on_both(arguments + " -o {}.txt");
    const Weights found = weights_in("cuda.txt");
    const Weights expected = weights_in("cpu.txt");
    ASSERT_EQ(found.size(), expected.size());
    ASSERT_GT(found.size(), 100U);
    for (const auto& [edge, weight] : expected) {
      ASSERT_TRUE(found.contains(edge)) << edge.first << ' ' << edge.second;
      ASSERT_LE(std::abs(found.at(edge) - weight), relative * std::abs(weight));
    }
  }
};

TEST_F(PtxCommand, RewiresCoraAsTheReferenceConfirms) {
  GOKU_REQUIRE_DATA();
  const nlohmann::json summary =
      goku_json("rewire " + data("nodes/cora/edges.mtx") + " --features " +
                data("nodes/cora/features.mtx") + " --device cuda -o out.mtx");
  EXPECT_EQ(summary.at("device"), "cuda");
  const test::Dataset input = test::load("nodes/cora");
  const io::GraphFile output = io::read_graph(path("out.mtx"), {});
  EXPECT_EQ(output.view().edges, 5278);
  const double before = reference::total_resistance(input.view());
  const double after = reference::total_resistance(output.view());
  EXPECT_LT(after, 0.97 * before);
  EXPECT_LT(reference::spectral_error(input.view(), output.view()), 0.03);
  const double ratio = summary.at("total_resistance_after").get<double>() /
                       summary.at("total_resistance_before").get<double>();
  EXPECT_LT(std::abs(ratio - after / before), 0.03);
}

TEST_F(PtxCommand, AgreesWithTheCpuInEachTool) {
  GOKU_REQUIRE_DATA();
  const std::string graph = data("nodes/cora/edges.mtx");
  const auto [gpu, cpu] = on_both("fiedler " + graph + " --count 3");
  for (int k = 0; k < 3; ++k) {
    const double ratio =
        gpu.at("eigenvalues").at(k).get<double>() / cpu.at("eigenvalues").at(k).get<double>();
    EXPECT_LT(std::abs(ratio - 1), 2e-6) << k;
  }
  expect_same_edges("resistance " + graph, 0.01);
  expect_same_edges("sparsify " + graph + " --edges 4000", 0.02);

  // Fiedler vectors sum to 0 on every component, and L divides the first by its eigenvalue.
  goku_json("fiedler " + graph + " --count 1 --tolerance 1e-10 --device cpu -o b.npy");
  on_both("solve " + graph + " --rhs b.npy -o {}.npy");
  const auto values = [&](const std::string& name) {
    const std::string bytes = contents(name);
    std::vector<double> numbers(2708);
    std::memcpy(numbers.data(), bytes.data() + bytes.size() - 2708 * sizeof(double),
                2708 * sizeof(double));
    return numbers;
  };
  const auto b = values("b.npy");
  const double eigenvalue = cpu.at("eigenvalues").at(0);
  for (const char* name : {"cuda.npy", "cpu.npy"}) {
    const auto x = values(name);
    for (std::size_t u = 0; u < b.size(); ++u) {
      ASSERT_LT(std::abs(x[u] * eigenvalue - b[u]), 1e-5) << name << u;
    }
  }
}

TEST_F(PtxCommand, AgreesWithTheCpuInEachMethod) {
  GOKU_REQUIRE_DATA();
  const std::string run = "rewire " + data("nodes/texas/edges.mtx") + " --features " +
                          data("nodes/texas/features.npy") + " --method ";
  for (const MethodOptions& method : all_methods()) {
    if (runs_on(method, Device::cuda)) expect_same_edges(run + std::string(name(method)), 0.02);
  }
}

TEST_F(PtxCommand, AgreesWithTheCpuOnMutag) {
  GOKU_REQUIRE_DATA();
  const auto [gpu, cpu] = on_both("rewire " + data("collections/MUTAG") + " -o {}");
  EXPECT_GT(gpu.at("added"), 100);
  EXPECT_EQ(contents("cuda/MUTAG_A.txt"), contents("cpu/MUTAG_A.txt"));
  const double ratio = gpu.at("total_resistance_after").get<double>() /
                       cpu.at("total_resistance_after").get<double>();
  EXPECT_LT(std::abs(ratio - 1), 1e-9);
}

TEST_F(PtxCommand, PassesItsCheck) {
  const nlohmann::json report = goku_json("check");
  EXPECT_EQ(report.at("gpu"), "PTX executor");
  EXPECT_EQ(report.at("failed"), 0);
}

TEST_F(PtxCommand, FailsItsCheckOnAGpuWithWrongSquareRoots) {
  const Outcome outcome =
      goku("check --device cuda", "GOKU_PTX_CHECKS=0 GOKU_PTX_BROKEN=sqrt.rn.f64");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("WRONG"));
}

TEST_F(PtxCommand, CountsTheSameWithoutChecksAndNothingForASmallGraphByDefault) {
  generate_blocks();
  const auto counts = [&](const std::string& options, const std::string& prefix) {
    EXPECT_EQ(goku("fiedler g.mtx " + options, prefix + " GOKU_PTX_COUNTS=counts.json").status, 0);
    return nlohmann::json::parse(contents("counts.json"));
  };
  const nlohmann::json checked = counts("--device cuda", "");
  EXPECT_EQ(counts("--device cuda", "GOKU_PTX_CHECKS=0"), checked);
  const nlohmann::json automatic = counts("", "");
  for (const char* key : {"kernels", "synchronizations", "allocations", "peak_bytes", "bytes_moved",
                          "sectors", "longest_path"}) {
    EXPECT_GT(checked.at(key), 0) << key;
    EXPECT_EQ(automatic.at(key), 0) << key;
  }
}

// An empty library stands in for an old cuSOLVER that lacks a function. It is preloaded, since goku
// prefers a library that is already loaded.
TEST_F(PtxCommand, NamesALoadedCusolverThatIsTooOld) {
  generate_blocks();
  ASSERT_EQ(shell("c++ -shared -Wl,-soname,libcusolver.so.11 -o old.so -x c++ /dev/null").status,
            0);
  const Outcome asked = goku("fiedler g.mtx --device cuda", "LD_PRELOAD=./old.so");
  EXPECT_EQ(asked.status, 1);
  EXPECT_THAT(asked.err, HasSubstr("old.so has no function cusolverDnCreate; use the libraries"));
  // By the estimate this takes seconds, so `auto` tries the GPU.
  const Outcome automatic = goku(
      "rewire g.mtx --method fosr --steps 300 --converged -o r.txt --json", "LD_PRELOAD=./old.so");
  EXPECT_EQ(nlohmann::json::parse(automatic.out).at("device"), "cpu");
}

}  // namespace
}  // namespace goku::cli
