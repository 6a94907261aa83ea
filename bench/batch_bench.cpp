#include <benchmark/benchmark.h>

#include <random>

#include "bench/arrays.hpp"
#include "bench/suite.hpp"
#include "goku/goku.hpp"
#include "io/formats/collection.hpp"
#include "tests/support/data.hpp"

namespace goku::bench {
namespace {

/// Graphs of MUTAG's size: chains of 10 to 26 atoms of 7 kinds, with branches and rings of six.
struct Molecules {
  static constexpr int kKinds = 7;
  std::vector<std::int32_t> sources;
  std::vector<std::int32_t> targets;
  std::vector<float> features;
  std::vector<std::int32_t> offsets = {0};

  explicit Molecules(std::int64_t count) {
    std::mt19937 random;
    const auto bond = [&](std::int32_t u, std::int32_t v) {
      sources.insert(sources.end(), {u, v});
      targets.insert(targets.end(), {v, u});
    };
    while (std::ssize(offsets) <= count) {
      const std::int32_t first = offsets.back();
      const auto atoms = static_cast<std::int32_t>(10 + random() % 17);
      for (std::int32_t u = 1; u < atoms; ++u) {
        bond(first + u - (u > 1 && random() % 4 == 0 ? 2 : 1), first + u);
        if (u % 5 == 0) bond(first + u - 5, first + u);
      }
      offsets.push_back(first + atoms);
    }
    features.resize(std::size_t{kKinds} * offsets.back());
    for (std::size_t row = 0; row < features.size(); row += kKinds) {
      features[row + random() % kKinds] = 1;
    }
  }

  [[nodiscard]] BatchView view() const {
    return {{offsets.back(),
             std::ssize(sources),
             sources.data(),
             targets.data(),
             nullptr,
             {kKinds, features.data()}},
            std::ssize(offsets) - 1,
            offsets.data()};
  }
};

/// Times call(context, view) on the batch, in the processor's memory.
template <class Call>
void time_batch(benchmark::State& state, const Processor& processor, const BatchView& batch,
                const Call& call) {
  const Context context(processor.options);
  Arrays(processor).with(batch, [&](const auto& view) {
    // A GPU's first call loads kernels, and fills the pool.
    if (context.device() == Device::cuda) call(context, view);
    while (state.KeepRunning()) call(context, view);
  });
  state.SetItemsProcessed(state.iterations() * batch.graphs);
}

void time_rewiring(benchmark::State& state, const Processor& processor, const BatchView& batch) {
  BatchReport report;
  time_batch(state, processor, batch, [&](const Context& context, const auto& view) {
    report = rewire(context, view).report;
  });
  state.counters["improved"] = static_cast<double>(report.graphs_improved.value_or(0));
}

/// Each node gets ten columns.
void time_laplacian_pe(benchmark::State& state, const Processor& processor,
                       const BatchView& batch) {
  time_batch(state, processor, batch, [](const Context& context, const auto& view) {
    laplacian_encoding(context, view, 10);
  });
}

void time_random_walk_pe(benchmark::State& state, const Processor& processor,
                         const BatchView& batch) {
  time_batch(state, processor, batch,
             [](const Context& context, const auto& view) { random_walk_encoding(context, view); });
}

void register_peptides(const std::vector<Processor>& processors) {
  const auto folder = test::data_folder() / "collections/Peptides-func";
  if (!std::filesystem::exists(folder)) return;
  for (const auto& task :
       {std::pair("batch", &time_rewiring), std::pair("laplacian_pe", &time_laplacian_pe),
        std::pair("random_walk_pe", &time_random_walk_pe)}) {
    for (const Processor& processor : processors) {
      const auto run = [=](benchmark::State& state) {
        static const io::Collection all = io::read_collection(folder, false);
        task.second(state, processor, {all.graph.view(), all.count(), all.offsets.data()});
      };
      benchmark::RegisterBenchmark((task.first + ("/Peptides-func/" + processor.name)).c_str(), run)
          ->UseRealTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
}

/// `growth` is the time of ten times the graphs over that of one, so 10 is linear.
void time_growth(benchmark::State& state, const Context& context, const MethodOptions& method) {
  const Molecules few(5'000);
  const Molecules many(50'000);
  double for_few = 0;
  double for_many = 0;
  while (state.KeepRunning()) {
    for_few += seconds_of([&] { rewire(context, few.view(), method); });
    for_many += seconds_of([&] { rewire(context, many.view(), method); });
  }
  state.counters["growth"] = for_many / for_few;
}

}  // namespace

void register_batches(const std::vector<Processor>& processors) {
  for (const MethodOptions& method : all_methods()) {
    const auto run = [=](benchmark::State& state) {
      time_growth(state, Context({.device = Device::cpu, .threads = 1}), method);
    };
    benchmark::RegisterBenchmark(("growth/" + std::string(name(method)) + "/cpu:1").c_str(), run)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
  }
  register_peptides(processors);
  for (const std::int64_t count : {10'000, 100'000, 1'000'000}) {
    for (const Processor& processor : processors) {
      const std::string name = "batch/" + std::to_string(count) + "/" + processor.name;
      const auto run = [=](benchmark::State& state) {
        time_rewiring(state, processor, Molecules(count).view());
      };
      benchmark::RegisterBenchmark(name.c_str(), run)->UseRealTime()->Unit(benchmark::kMillisecond);
    }
  }
}

}  // namespace goku::bench
