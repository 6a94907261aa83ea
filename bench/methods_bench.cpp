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
  bool on_mesh = true;
};

std::vector<Entry> entries() {
  return {{"goku", RewireOptions{}},
          {"goku-resistance", RewireOptions{.guide = Guide::resistance}},
          {"goku-features", RewireOptions{.method = Method::goku_features}},
          {"hierarchy", HierarchyOptions{}},
          {"swap", SwapOptions{}},
          {"sdrf", SdrfOptions{.steps = 50, .verify = false}},
          {"borf", BorfOptions{.verify = false}},
          {"delaunay", DelaunayOptions{.verify = false}},
          {"fosr", FosrOptions{.steps = 50, .verify = false}},
          {"gtr-exact", GtrOptions{.exact = true, .verify = false}, false},
          {"gtr-sketched", GtrOptions{.exact = false, .verify = false}},
          {"laser", LaserOptions{.density = 0.15, .verify = false}, false}};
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
      if (processor.device_arrays || !runs_on(entry.options, processor.options.device)) continue;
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
