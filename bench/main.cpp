// Names end in the processor, so --benchmark_filter=rewire/cora/cpu picks one call on the CPU.

#include <benchmark/benchmark.h>

#include <exception>
#include <iostream>

#include "bench/suite.hpp"

namespace goku::bench {
namespace {

std::vector<Processor> processors() {
  std::vector<Processor> all;
  if (Context().device() == Device::cuda) {
    all.push_back({"cuda:fused", {.device = Device::cuda}});
    all.push_back({"cuda:device", {.device = Device::cuda}, true});
    all.push_back({"cuda:cusparse", {.device = Device::cuda, .product = SparseProduct::cusparse}});
  } else {
    std::cerr << "Skipping cuda: no usable GPU\n";
  }
  all.push_back({"cpu:1", {.device = Device::cpu, .threads = 1}});
  all.push_back({"cpu:2", {.device = Device::cpu, .threads = 2}});
  all.push_back({"cpu:all", {.device = Device::cpu}});
  return all;
}

}  // namespace
}  // namespace goku::bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const auto processors = goku::bench::processors();
  goku::bench::register_products(processors);
  goku::bench::register_calls(processors);
  goku::bench::register_batches(processors);
  goku::bench::register_methods(processors);
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
