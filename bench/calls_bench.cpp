#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <functional>
#include <iostream>
#include <memory>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "bench/arrays.hpp"
#include "bench/suite.hpp"
#include "cli/generate/generate.hpp"
#include "goku/goku.hpp"
#include "tests/support/data.hpp"

namespace goku::bench {
namespace {

constexpr const char* kLargeName = "rmat-100M";
constexpr int kSolveColumns = 32;
constexpr int kClasses = 8;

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

/// Each is named as its file is, up to the first dot. The GPU bundle has only some of the files.
std::vector<Workload> real_graphs(std::initializer_list<const char*> files) {
  std::vector<Workload> all;
  for (const char* file : files) {
    if (!std::filesystem::exists(test::data_folder() / file)) continue;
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

/// One benchmark in progress.
struct Run {
  benchmark::State& state;
  Context context;
  Arrays arrays;
  GraphView graph;

  /// Times call(view) on the graph in the processor's memory. It returns what the last call did,
  /// which must be of one type for either memory.
  template <class Call>
  auto repeat(const Call& call) {
    decltype(call(graph)) figures;
    arrays.with(graph, [&](const auto& view) {
      // A GPU's first call loads libraries and kernels, and fills the pool.
      if (context.device() == Device::cuda) call(view);
      while (state.KeepRunning()) figures = call(view);
    });
    return figures;
  }

  /// For a call whose result has iterations and a residual.
  template <class Call>
  void repeat_to_convergence(const Call& call) {
    const auto [steps, residual] = repeat([&](const auto& view) {
      const auto result = call(view);
      return std::pair(result.iterations, result.residual);
    });
    state.counters["steps"] = steps;
    state.counters["residual"] = residual;
  }
};

/// The counters are the last run's milliseconds for each step.
template <bool Precise>
void time_rewire(Run& run) {
  const RewireReport report = run.repeat([&](const auto& view) {
    return rewire(run.context, view, RewireOptions{.precise = Precise}).report;
  });
  for (const auto& [step, seconds] : report.step_seconds)
    run.state.counters[step].value += 1000 * seconds;
  const ResistanceChange change = report.total_resistance.value_or(ResistanceChange{});
  run.state.SetLabel(std::to_string(report.draws) + " draws, total resistance × " +
                     std::to_string(change.after / change.before));
}

template <int Count>
void time_fiedler(Run& run) {
  run.repeat_to_convergence(
      [&](const auto& view) { return fiedler(run.context, view, {.count = Count}); });
}

void time_resistances(Run& run) {
  const auto [projections, error] = run.repeat([&](const auto& view) {
    const auto result = effective_resistance(run.context, view);
    return std::pair(result.projections, result.estimated_error);
  });
  run.state.counters["projections"] = static_cast<double>(projections);
  run.state.counters["error_percent"] = 100 * error;
}

/// Random currents between the ends of edges, which sum to 0 on every component.
std::vector<double> right_hand_sides(const GraphView& graph, int columns) {
  std::vector<double> sides(graph.nodes * columns);
  std::mt19937_64 random;
  for (std::int64_t edge = 0; edge < graph.edges; ++edge) {
    double* const source = &sides[graph.sources[edge] * columns];
    double* const target = &sides[graph.targets[edge] * columns];
    const std::uint64_t signs = random();
    for (int column = 0; column < columns; ++column) {
      const double current = (signs >> column & 1U) != 0 ? 1 : -1;
      source[column] += current;
      target[column] -= current;
    }
  }
  return sides;
}

/// Times the set-up and the solves together.
void time_solver(Run& run, int columns, const Boundary& boundary, const SolveOptions& options) {
  const std::vector<double> sides = right_hand_sides(run.graph, columns);
  const double* const b = run.arrays.place(sides);
  run.repeat_to_convergence([&](const auto& view) {
    return BasicLaplacianSolver(run.context, view, boundary)
        .solve({view.nodes, columns, b}, options);
  });
}

void time_solves(Run& run) { time_solver(run, kSolveColumns, {}, {.tolerance = 1e-6}); }

/// One solve to 1e-8, as other GPU solvers publish them for a 100³ grid.
void time_one_solve(Run& run) { time_solver(run, 1, {}, {}); }

void time_grounded_solve(Run& run) {
  const std::vector<double> ground(run.graph.nodes, 1e-3);
  time_solver(run, 1, {.ground = run.arrays.place(ground)}, {});
}

/// Every hundredth node is held at 0.
void time_fixed_solve(Run& run) {
  std::vector<std::int32_t> fixed;
  for (std::int32_t u = 0; u < run.graph.nodes; u += 100) fixed.push_back(u);
  time_solver(run, 1, {.fixed = run.arrays.place(fixed), .fixed_count = std::ssize(fixed)}, {});
}

/// The graph's own weights, times random factors from 0.5 to 2.
std::vector<double> shaken_weights(const GraphView& graph, std::uint64_t seed) {
  std::vector<double> weights(graph.edges);
  std::mt19937_64 random(seed);
  for (std::int64_t edge = 0; edge < graph.edges; ++edge) {
    const double factor = std::exp2(std::uniform_real_distribution(-1.0, 1.0)(random));
    weights[edge] = factor * (graph.weights ? graph.weights[edge] : 1);
  }
  return weights;
}

/// Set-ups take turns with set_weights(). The time is that of a solver's second set_weights(). The
/// counters are the least times, which on the CPU are the process's CPU times, and the steps of one
/// solve after each.
template <Memory M>
void take_turns_with_weights(Run& run, BasicGraphView<M> graph) {
  benchmark::State& state = run.state;
  graph.duplicates = Duplicates::max;
  const auto keep_least = [&](const char* name, const auto& call) {
    const std::clock_t start = std::clock();
    double seconds = seconds_of(call);
    if (run.context.device() == Device::cpu)
      seconds = double(std::clock() - start) / CLOCKS_PER_SEC;
    double& least = state.counters.try_emplace(name, 1000 * seconds).first->second.value;
    least = std::min(least, 1000 * seconds);
    return seconds;
  };
  std::vector<double> weights;
  std::uint64_t draws = 0;
  const auto draw = [&] {
    weights = shaken_weights(run.graph, ++draws);
    const double* const placed = run.arrays.place(weights);
    graph.weights = placed;
    return std::span(placed, weights.size());
  };
  std::optional<BasicLaplacianSolver<M>> kept;
  std::optional<BasicLaplacianSolver<M>> fresh;
  SolverReport report;
  const auto reweigh = [&](const char* name) {
    const std::span<const double> drawn = draw();
    const double seconds = keep_least(name, [&] { report = kept->set_weights(drawn); });
    state.counters["setups"].value += double(report.setups);
    return seconds;
  };
  while (state.KeepRunning()) {
    draw();
    kept.emplace(run.context, graph);
    reweigh("first_ms");
    state.SetIterationTime(reweigh("later_ms"));
    fresh.reset();
    keep_least("fresh_ms", [&] { fresh.emplace(run.context, graph); });
  }
  if (!kept || !fresh) return;
  const std::vector<double> sides = right_hand_sides(run.graph, kSolveColumns);
  const BasicMatrixView<M> b{graph.nodes, kSolveColumns, run.arrays.place(sides)};
  state.counters["steps"] = kept->solve(b).iterations;
  state.counters["fresh_steps"] = fresh->solve(b).iterations;
  state.counters["ratio"] = state.counters["later_ms"] / state.counters["fresh_ms"];
  state.SetLabel(std::string(name(report.path)));
}

void time_set_weights(Run& run) {
  run.arrays.with(run.graph, [&](const auto& view) { take_turns_with_weights(run, view); });
}

/// The graph is a block model, whose blocks are the classes.
void time_recommend(Run& run) {
  std::vector<std::int64_t> labels(run.graph.nodes);
  for (std::int64_t u = 0; u < run.graph.nodes; ++u) labels[u] = u * kClasses / run.graph.nodes;
  const auto call = [&] { return recommend(run.context, run.graph, {.labels = labels.data()}); };
  if (run.context.device() == Device::cuda) call();
  while (run.state.KeepRunning()) run.state.SetLabel(call().best);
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

void time_when_busy(Run& run) {
  std::vector<std::jthread> others(std::thread::hardware_concurrency());
  for (std::jthread& other : others) {
    other = std::jthread([](const std::stop_token& stop) {
      while (!stop.stop_requested()) benchmark::ClobberMemory();
    });
  }
  const Context one_thread({.device = Device::cpu, .threads = 1});
  double with_default = 0;
  double with_one = 0;
  while (run.state.KeepRunning()) {
    with_default += seconds_of([&] { rewire(run.context, run.graph); });
    with_one += seconds_of([&] { rewire(one_thread, run.graph); });
  }
  run.state.counters["times_one_thread"] = with_default / with_one;
}

struct Timing {
  const char* name;
  void (*time)(Run&);
  /// Whether it sets each iteration's time itself.
  bool is_manual = false;
};

constexpr Timing kRewire{"rewire", time_rewire<false>};
constexpr Timing kTimings[] = {kRewire,
                               {"rewire_precise", time_rewire<true>},
                               {"fiedler", time_fiedler<1>},
                               {"fiedler_16", time_fiedler<16>},
                               {"resistances", time_resistances},
                               {"solves", time_solves}};
constexpr Timing kSingleSolves[] = {{"solve", time_one_solve},
                                    {"solve_ground", time_grounded_solve},
                                    {"solve_fixed", time_fixed_solve}};

auto* add(const Timing& timing, const Workload& workload, const Processor& processor) {
  const std::string name = timing.name + ("/" + workload.name) + "/" + processor.name;
  auto* added = benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    Run run{state, Context(processor.options), Arrays(processor), graph_of(workload)};
    timing.time(run);
  });
  return (timing.is_manual ? added->UseManualTime() : added->UseRealTime())
      ->Unit(benchmark::kMillisecond);
}

}  // namespace

void register_calls(const std::vector<Processor>& processors) {
  for (const Workload& workload : workloads()) {
    for (const Timing& timing : kTimings) {
      for (const Processor& processor : processors) add(timing, workload, processor);
    }
    add({"busy", time_when_busy}, workload, {"cpu:all", {.device = Device::cpu}})->Iterations(3);
  }
  for (const Timing& timing : kSingleSolves) {
    for (const Processor& processor : processors)
      add(timing, {"cube", [] { return hold(cube(100)); }}, processor);
  }
  auto reweighted = real_graphs({"graphs/power.graph", "graphs/road_ny.mtx.gz", "graphs/wing.graph",
                                 "graphs/wave.graph.gz", "graphs/github_social.csv"});
  reweighted.push_back({"grid-1M", [] { return hold(generate::grid(707, 707)); }});
  for (const Workload& workload : reweighted) {
    for (const Processor& processor : processors) {
      if (processor.name == "cpu:1" || processor.device_arrays)
        add({"set_weights", time_set_weights, true}, workload, processor)->Iterations(5);
    }
  }
  const Workload labelled{
      "blocks-20k",
      [] { return hold(generate::block_model(20'000, kClasses, 100'000, 0.3, 32, 1)); }};
  for (const Processor& processor : processors) {
    if (!processor.device_arrays) add({"recommend", time_recommend}, labelled, processor);
  }
  // It takes minutes and tens of gigabytes, so the filter must name it.
  if (benchmark::GetBenchmarkFilter().find(kLargeName) == std::string::npos) return;
  const Workload large{kLargeName, [] { return hold(generate::rmat(23, 100'000'000, 1)); }};
  for (const Processor& processor : processors) {
    if (processor.device_arrays || processor.name == "cuda:fused" || processor.name == "cpu:all") {
      add(kRewire, large, processor)->Iterations(1);
    }
  }
}

}  // namespace goku::bench
