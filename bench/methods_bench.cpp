#include <benchmark/benchmark.h>

#include <functional>

#include "bench/suite.hpp"
#include "cli/generate/generate.hpp"
#include "goku/goku.hpp"
#include "tests/support/data.hpp"

namespace goku::bench {
namespace {

struct Entry {
  const char* name;
  MethodOptions options;
  /// What the Python code in the GOKU authors' benchmark took on Cora, on one core of another
  /// machine.
  double python_seconds;
  bool on_mesh = true;
};

std::vector<Entry> entries() {
  return {{"goku", RewireOptions{.alpha = 20}, 9.6},
          {"goku-resistance", RewireOptions{.alpha = 20, .guide = Guide::resistance}, 9.6},
          {"goku-features", RewireOptions{.method = Method::goku_features}, 9.6},
          {"sdrf", SdrfOptions{.steps = 50, .verify = false}, 90},
          {"borf", BorfOptions{.verify = false}, 12.9},
          {"delaunay", DelaunayOptions{.verify = false}, 10.6},
          {"fosr", FosrOptions{.steps = 50, .verify = false}, 2.4},
          {"gtr-exact", GtrOptions{.exact = true, .verify = false}, 15.8, false},
          {"gtr-sketched", GtrOptions{.exact = false, .verify = false}, 15.8},
          {"laser", LaserOptions{.density = 0.15, .verify = false}, 2.3, false}};
}

void time_method(benchmark::State& state, const Context& context, const GraphView& graph,
                 const MethodOptions& options) {
  // A first call starts the threads, or loads a GPU's kernels.
  RewireReport report = rewire(context, graph, options).report;
  while (state.KeepRunning()) report = rewire(context, graph, options).report;
  state.counters["added"] = static_cast<double>(report.added);
}

}  // namespace

void register_methods(const std::vector<Processor>& processors) {
  for (const Entry& entry : entries()) {
    for (const Processor& processor : processors) {
      if (!runs_on(entry.options, processor.options.device)) continue;
      const auto add = [&](const std::string& graph,
                           const std::function<void(benchmark::State&)>& run) {
        const std::string name = "method/" + (entry.name + ("/" + graph)) + "/" + processor.name;
        benchmark::RegisterBenchmark(name.c_str(), run)
            ->UseRealTime()
            ->Unit(benchmark::kMillisecond);
      };
      if (test::has_data()) {
        add("cora", [=](benchmark::State& state) {
          time_method(state, Context(processor.options), test::load("nodes/cora").view(),
                      entry.options);
          state.counters["times_python"] = {entry.python_seconds,
                                            benchmark::Counter::kIsIterationInvariantRate};
        });
      }
      if (entry.on_mesh) {
        add("mesh", [=](benchmark::State& state) {
          constexpr int kSide = 317;
          std::vector<double> places;
          for (int row = 0; row < kSide; ++row) {
            for (int column = 0; column < kSide; ++column)
              places.insert(places.end(), {1.0 * row, 1.0 * column});
          }
          const auto mesh = generate::grid(kSide, kSide);
          GraphView graph = mesh.view();
          graph.features = {2, places.data()};
          time_method(state, Context(processor.options), graph, entry.options);
        });
      }
    }
  }
}

}  // namespace goku::bench
