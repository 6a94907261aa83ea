#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <functional>
#include <iostream>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "bench/suite.hpp"
#include "cli/generate/generate.hpp"
#include "goku/goku.hpp"
#include "tests/support/data.hpp"

namespace goku::bench {
namespace {

constexpr const char* kLargeName = "rmat-100M";
constexpr std::int64_t kSolveColumns = 32;

/// A view that keeps its arrays alive.
struct Input {
  GraphView view;
  std::shared_ptr<const void> owner;
};

struct Workload {
  std::string name;
  std::function<Input()> make;
};

template <class Owner>
Input hold(Owner graph) {
  const auto owner = std::make_shared<const Owner>(std::move(graph));
  return {owner->view(), owner};
}

/// Each is named as its file is, up to the first dot. There are none without the data.
std::vector<Workload> real_graphs(std::initializer_list<const char*> files) {
  std::vector<Workload> all;
  if (!test::has_data()) return all;
  for (const char* file : files) {
    all.push_back(
        {std::filesystem::path(file).stem().stem(), [=] { return hold(test::load(file)); }});
  }
  return all;
}

std::vector<Workload> workloads() {
  if (!test::has_data())
    std::cerr << "Skipping the real graphs: no data in " << test::data_folder() << '\n';
  auto all = real_graphs(
      {"nodes/cora", "graphs/pubmed.mtx", "graphs/github_social.csv", "graphs/wing.graph"});
  all.push_back(
      {"blocks", [] { return hold(generate::block_model(100'000, 20, 1'000'000, 0.05, 64, 1)); }});
  all.push_back({"grid", [] { return hold(generate::grid(500, 500)); }});
  all.push_back({"rmat", [] { return hold(generate::rmat(17, 1'000'000, 1)); }});
  return all;
}

/// Keeps the last graph, since consecutive benchmarks share one.
const GraphView& graph_of(const Workload& workload) {
  static std::string name;
  static Input input;
  if (name != workload.name) {
    input = {};
    input = workload.make();
    name = workload.name;
  }
  return input.view;
}

/// Times `call`, and returns its last result.
template <class Call>
auto repeat(benchmark::State& state, const Context& context, const Call& call) {
  decltype(call()) result;
  // A GPU's first call loads libraries and kernels, and fills the pool.
  if (context.device() == Device::cuda) call();
  while (state.KeepRunning()) result = call();
  return result;
}

/// The counters are the last run's milliseconds for each step.
void time_rewire(benchmark::State& state, const Context& context, const GraphView& graph) {
  const RewireReport report = repeat(state, context, [&] { return rewire(context, graph).report; });
  for (const auto& [step, seconds] : report.step_seconds)
    state.counters[step].value += 1000 * seconds;
  const ResistanceChange change = report.total_resistance.value_or(ResistanceChange{});
  state.SetLabel(std::to_string(report.draws) + " draws, total resistance × " +
                 std::to_string(change.after / change.before));
}

void time_fiedler(benchmark::State& state, const Context& context, const GraphView& graph) {
  const Eigenpairs pairs = repeat(state, context, [&] { return fiedler(context, graph); });
  state.counters["steps"] = pairs.iterations;
  state.counters["residual"] = pairs.residual;
}

void time_resistances(benchmark::State& state, const Context& context, const GraphView& graph) {
  const auto result = repeat(state, context, [&] { return effective_resistance(context, graph); });
  state.counters["projections"] = static_cast<double>(result.projections);
  state.counters["error_percent"] = 100 * result.estimated_error;
}

/// Random currents between the ends of edges, which sum to 0 on every component.
std::vector<double> right_hand_sides(const GraphView& graph) {
  std::vector<double> sides(graph.nodes * kSolveColumns);
  std::mt19937_64 random;
  for (std::int64_t edge = 0; edge < graph.edges; ++edge) {
    double* const source = &sides[graph.sources[edge] * kSolveColumns];
    double* const target = &sides[graph.targets[edge] * kSolveColumns];
    const std::uint64_t signs = random();
    for (int column = 0; column < kSolveColumns; ++column) {
      const double current = (signs >> column & 1U) != 0 ? 1 : -1;
      source[column] += current;
      target[column] -= current;
    }
  }
  return sides;
}

void time_solves(benchmark::State& state, const Context& context, const GraphView& graph) {
  const std::vector<double> sides = right_hand_sides(graph);
  const MatrixView b{.rows = graph.nodes, .columns = kSolveColumns, .values = sides.data()};
  const Solution solution = repeat(state, context, [&] {
    return LaplacianSolver(context, graph).solve(b, {.tolerance = 1e-6});
  });
  state.counters["steps"] = solution.iterations;
  state.counters["residual"] = solution.residual;
}

/// Set-up and one solve to 1e-8, as other GPU solvers publish them for a 100³ grid.
void time_one_solve(benchmark::State& state, const Context& context, const GraphView& graph) {
  std::vector<double> side(graph.nodes);
  std::mt19937_64 random;
  for (std::int64_t edge = 0; edge < graph.edges; ++edge) {
    const double current = (random() & 1U) != 0 ? 1 : -1;
    side[graph.sources[edge]] += current;
    side[graph.targets[edge]] -= current;
  }
  const Solution solution = repeat(state, context, [&] {
    return LaplacianSolver(context, graph).solve({graph.nodes, 1, side.data()});
  });
  state.counters["steps"] = solution.iterations;
  state.counters["residual"] = solution.residual;
}

/// Set-ups take turns with set_weights(), on weights that are the graph's own times random factors
/// from 0.5 to 2. The counters are the least CPU times of the process, and the steps of one solve
/// after each.
void time_set_weights(benchmark::State& state, const Context& context, const GraphView& graph) {
  std::vector<double> weights(graph.edges);
  GraphView changed = graph;
  changed.weights = weights.data();
  changed.duplicates = Duplicates::max;
  std::mt19937_64 random;
  const auto draw = [&] {
    for (std::int64_t edge = 0; edge < graph.edges; ++edge) {
      const double factor = std::exp2(std::uniform_real_distribution(-1.0, 1.0)(random));
      weights[edge] = factor * (graph.weights ? graph.weights[edge] : 1);
    }
  };
  const auto keep_least = [&](const char* name, const auto& call) {
    const std::clock_t start = std::clock();
    call();
    const double time = 1000.0 * double(std::clock() - start) / CLOCKS_PER_SEC;
    double& least = state.counters.try_emplace(name, time).first->second.value;
    least = std::min(least, time);
  };
  std::optional<LaplacianSolver> kept;
  std::optional<LaplacianSolver> fresh;
  SolverReport report;
  while (state.KeepRunning()) {
    draw();
    kept.emplace(context, changed);
    draw();
    keep_least("first_ms", [&] { report = kept->set_weights(weights); });
    state.counters["setups"].value += double(report.setups);
    draw();
    keep_least("later_ms", [&] { report = kept->set_weights(weights); });
    state.counters["setups"].value += double(report.setups);
    fresh.reset();
    keep_least("fresh_ms", [&] { fresh.emplace(context, changed); });
  }
  if (!kept || !fresh) return;
  const std::vector<double> sides = right_hand_sides(graph);
  const MatrixView b{.rows = graph.nodes, .columns = kSolveColumns, .values = sides.data()};
  state.counters["steps"] = kept->solve(b).iterations;
  state.counters["fresh_steps"] = fresh->solve(b).iterations;
  state.counters["ratio"] = state.counters["later_ms"] / state.counters["fresh_ms"];
  state.SetLabel(std::string(name(report.path)));
}

Graph cube(std::int32_t side) {
  Graph graph{};
  graph.nodes = std::int64_t{side} * side * side;
  for (std::int32_t u = 0; u < graph.nodes; ++u) {
    for (const std::int32_t step : {1, side, side * side}) {
      if (u / step % side == side - 1) continue;
      graph.sources.push_back(u);
      graph.targets.push_back(u + step);
      graph.weights.push_back(1);
    }
  }
  return graph;
}

void time_when_busy(benchmark::State& state, const Context& context, const GraphView& graph) {
  std::vector<std::jthread> others(std::thread::hardware_concurrency());
  for (std::jthread& other : others) {
    other = std::jthread([](const std::stop_token& stop) {
      while (!stop.stop_requested()) benchmark::ClobberMemory();
    });
  }
  const Context one_thread({.device = Device::cpu, .threads = 1});
  double with_default = 0;
  double with_one = 0;
  while (state.KeepRunning()) {
    with_default += seconds_of([&] { rewire(context, graph); });
    with_one += seconds_of([&] { rewire(one_thread, graph); });
  }
  state.counters["times_one_thread"] = with_default / with_one;
}

struct Task {
  const char* name;
  void (*time)(benchmark::State&, const Context&, const GraphView&);
};

constexpr Task kRewire{"rewire", time_rewire};
constexpr Task kTasks[] = {
    kRewire, {"fiedler", time_fiedler}, {"resistances", time_resistances}, {"solves", time_solves}};

auto* add(const Task& task, const Workload& workload, const Processor& processor) {
  const std::string name = task.name + ("/" + workload.name) + "/" + processor.name;
  const auto run = [=](benchmark::State& state) {
    task.time(state, Context(processor.options), graph_of(workload));
  };
  return benchmark::RegisterBenchmark(name.c_str(), run)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace

void register_calls(const std::vector<Processor>& processors) {
  for (const Workload& workload : workloads()) {
    for (const Task& task : kTasks) {
      for (const Processor& processor : processors) add(task, workload, processor);
    }
    add({"busy", time_when_busy}, workload, {"cpu:all", {.device = Device::cpu}})->Iterations(3);
  }
  for (const Processor& processor : processors) {
    add({"solve", time_one_solve}, {"cube", [] { return hold(cube(100)); }}, processor);
  }
  auto reweighted = real_graphs({"graphs/power.graph", "graphs/road_ny.mtx.gz", "graphs/wing.graph",
                                 "graphs/wave.graph.gz", "graphs/github_social.csv"});
  reweighted.push_back({"grid-1M", [] { return hold(generate::grid(707, 707)); }});
  for (const Workload& workload : reweighted) {
    add({"set_weights", time_set_weights}, workload,
        {"cpu:1", {.device = Device::cpu, .threads = 1}})
        ->Iterations(5);
  }
  // It takes minutes and tens of gigabytes, so the filter must name it.
  if (benchmark::GetBenchmarkFilter().find(kLargeName) == std::string::npos) return;
  const Workload large{kLargeName, [] { return hold(generate::rmat(23, 100'000'000, 1)); }};
  for (const Processor& processor : processors) {
    if (processor.name == "cuda:fused" || processor.name == "cpu:all") {
      add(kRewire, large, processor)->Iterations(1);
    }
  }
}

}  // namespace goku::bench
