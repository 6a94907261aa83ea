#include <benchmark/benchmark.h>

#include <chrono>

#include "bench/product_rig.hpp"
#include "bench/suite.hpp"

namespace goku::bench {
namespace {

/// Each has 4 million nodes, so an fp32 panel of 16 takes 256 MB, which is more than a cache holds.
const generate::GeneratedGraph& graph_named(const std::string& name) {
  if (name == "grid") {
    static const auto grid = generate::grid(2000, 2000);
    return grid;
  }
  static const auto rmat = generate::rmat(22, 16'000'000, 1);
  return rmat;
}

ProductRig make_rig(const ContextOptions& options, const std::string& name, ProductForm form) {
  const auto& graph = graph_named(name);
#ifdef GOKU_BENCH_CUDA
  if (options.device == Device::cuda) return cuda::make_product_rig(options, graph, form);
#endif
  return cpu::make_product_rig(options, graph, form);
}

double seconds_each(const ProductRig& rig, const Traffic& traffic, int repeats) {
  const auto start = std::chrono::steady_clock::now();
  for (int repeat = 0; repeat < repeats; ++repeat) traffic.queue();
  rig.wait();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / repeats;
}

void time_product(benchmark::State& state, const Processor& processor, const std::string& graph,
                  ProductForm form) {
  const ProductRig rig = make_rig(processor.options, graph, form);
  // A GPU's runs are so short that waiting after each would show.
  const int repeats = processor.options.device == Device::cuda ? 10 : 1;
  // The first runs touch the pages and load the kernels.
  seconds_each(rig, rig.copy, 1);
  seconds_each(rig, rig.product, 1);

  double copy_seconds = 0;
  double product_seconds = 0;
  // The two take turns, so that a change in the machine's load affects both.
  while (state.KeepRunning()) {
    copy_seconds += seconds_each(rig, rig.copy, repeats);
    const double seconds = seconds_each(rig, rig.product, repeats);
    state.SetIterationTime(seconds);
    product_seconds += seconds;
  }
  const double giga = 1e-9 * static_cast<double>(state.iterations());
  const double copy_rate = giga * rig.copy.bytes / copy_seconds;
  const double product_rate = giga * rig.product.bytes / product_seconds;
  state.counters["GB/s"] = product_rate;
  state.counters["copy_GB/s"] = copy_rate;
  state.counters["percent_of_copy"] = 100 * product_rate / copy_rate;
}

void add_product(const std::vector<Processor>& processors, const std::string& graph,
                 ProductForm form) {
  const std::string name = "product/" + graph + "/" + std::to_string(form.columns) +
                           (form.with_dots ? "/with_dots" : "/alone") +
                           (form.doubles ? "/fp64/" : "/fp32/");
  for (const Processor& processor : processors) {
    if (processor.device_arrays) continue;
    benchmark::RegisterBenchmark((name + processor.name).c_str(), time_product, processor, graph,
                                 form)
        ->UseManualTime()
        ->Iterations(10)
        ->Unit(benchmark::kMillisecond);
  }
}

}  // namespace

void register_products(const std::vector<Processor>& processors) {
  for (const char* graph : {"grid", "rmat"}) {
    for (const int columns : {16, 1}) {
      for (const bool with_dots : {false, true}) {
        for (const bool doubles : {false, true})
          add_product(processors, graph, {columns, doubles, with_dots});
      }
    }
  }
}

}  // namespace goku::bench
