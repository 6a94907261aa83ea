#include "cli/partition/commands.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cstdlib>

#include "cli/commands/resistance_arguments.hpp"
#include "cli/commands/rewire_arguments.hpp"
#include "cli/commands/rewire_summary.hpp"
#include "cli/partition/shards.hpp"
#include "cli/program.hpp"
#include "cli/progress_line.hpp"

namespace goku::cli {
namespace {

/// Throws UsageError for the first of these options that was given.
void refuse_with_partition(std::initializer_list<std::pair<bool, std::string>> options) {
  for (const auto& [given, option] : options) {
    if (given) throw UsageError("--partition does not take " + option);
  }
}

/// One run of a command on a partitioned graph: its files, its clock and its summary.
class PartitionedJob {
 public:
  /// `output` is empty for a run that writes no file.
  PartitionedJob(const std::filesystem::path& graph, const std::filesystem::path& features,
                 const std::filesystem::path& output, const CommonOptions& common,
                 const PartitionArguments& partition)
      : summary(common.json, output), scotch_(partition.scotch) {
    const Device device = common.context.device;
    refuse_with_partition(
        {{common.read.names, "--names; number the nodes from 0"},
         {common.read.bipartite, "--bipartite; give the two kinds of node different numbers"},
         {common.read.laplacian, "--laplacian; pass the adjacency matrix"},
         {device == Device::cuda || device == Device::reference,
          fmt::format("--device {}; PETSc's own options choose where it solves", name(device))},
         {common.context.threads > 1, "--threads; start a rank for each core"},
         {common.context.memory_limit > 0, "--memory-limit; more ranks need less memory each"}});
    const char* earlier = std::getenv("PETSC_OPTIONS");
    setenv("PETSC_OPTIONS",
           fmt::format("{} {}", earlier != nullptr ? earlier : "", partition.petsc).c_str(), 1);
    const auto shards = find_shards(graph, summary);
    if (!output.empty()) output_.emplace(output, shards, features);
    io::ReadOptions read = common.read;
    read.threads = 1;
    input = read_shards(shards, features, read, summary);
    summary.add_word("device", name(Device::cpu));
  }

  /// Returns call(share, options), whose time counts as computation.
  template <class Call>
  auto compute(const Call& call) {
    const auto start = std::chrono::steady_clock::now();
    auto result = call(input.share(), mpi::PartitionOptions{scotch_, input.first_id,
                                                            [&](const Progress& progress) {
                                                              if (process().ranks->rank == 0)
                                                                progress_.show(progress.step);
                                                              return true;
                                                            }});
    progress_.clear();
    elapsed_ += std::chrono::steady_clock::now() - start;
    return result;
  }

  void write(const GraphView& share, std::string_view value_name) {
    output_->write(share, input, value_name, summary);
  }
  [[nodiscard]] double seconds() const { return elapsed_.count(); }

  Summary summary;
  ShardedInput input;

 private:
  bool scotch_;
  std::optional<ShardedOutput> output_;
  ProgressLine progress_;
  std::chrono::duration<double> elapsed_{};
};

/// Self-loops take no part, and are written back as they were.
void append_self_loops(const io::Entries& entries, Graph& graph) {
  for (std::size_t i = 0; i < entries.sources.size(); ++i) {
    if (entries.sources[i] != entries.targets[i]) continue;
    graph.sources.push_back(entries.sources[i]);
    graph.targets.push_back(entries.sources[i]);
    graph.weights.push_back(entries.weights.empty() ? 1 : entries.weights[i]);
  }
}

void rewire_partitioned(const mpi::Group& group, const RewireArguments& arguments,
                        const MethodOptions& method) {
  const auto* options = std::get_if<RewireOptions>(&method);
  refuse_with_partition(
      {{options == nullptr || options->method != Method::goku,
        fmt::format("--method {}; it runs the default method, goku", name(method))}});
  refuse_with_partition(
      {{options->guide != Guide::fiedler, fmt::format("--guide {}", name(options->guide))},
       {options->precise, "--precise"},
       {!arguments.types.empty(), "--types"},
       {!arguments.parents.empty(), "--parents"},
       {!arguments.protected_edges.empty(), "--protected"},
       {!arguments.report.empty(), "--report"},
       {!arguments.labels.empty(), "--labels"}});
  PartitionedJob job(arguments.input, arguments.features, arguments.output, arguments.common,
                     arguments.partition);
  Rewired result = job.compute([&](const auto& share, const auto& partition) {
    return mpi::rewire(group, share, *options, partition);
  });
  Summary& summary = job.summary;
  summary.warn(result.report.warnings);
  summary.set_solver(result.report.solver);
  result.graph.origins = {};
  append_self_loops(job.input.entries, result.graph);
  job.write(result.graph.view(), "weight");
  summary.add_word("method", name(method));
  describe_rewiring(summary, result);
  summary.add_time(job.seconds());
  summary.add_step_times(result.report.step_seconds);
  if (group.rank() == 0) summary.print();
}

void measure_partitioned(const mpi::Group& group, const ResistanceArguments& arguments) {
  refuse_with_partition({{!arguments.pairs.empty(), "--pairs"}, {arguments.exact, "--exact"}});
  PartitionedJob job(arguments.input, {}, arguments.output, arguments.common, arguments.partition);
  Summary& summary = job.summary;
  summary.add_count("nodes", job.input.nodes);
  if (arguments.total) {
    const TotalResistance total = job.compute([&](const auto& share, const auto& partition) {
      return mpi::total_resistance(group, share, arguments.options(), partition);
    });
    summary.warn(total.warnings);
    summary.set_solver(total.solver);
    describe_total(summary, total);
  }
  if (!arguments.output.empty()) {
    const Resistances result = job.compute([&](const auto& share, const auto& partition) {
      return mpi::effective_resistance(group, share, arguments.options(), partition);
    });
    summary.warn(result.warnings);
    summary.set_solver(result.solver);
    GraphView values = result.graph.view();
    values.weights = result.values.data();
    job.write(values, "resistance");
    auto edges = double(values.edges);
    process().ranks->sum({&edges, 1});
    describe_resistances(summary, result, std::int64_t(edges));
  }
  summary.add_time(job.seconds());
  if (group.rank() == 0) summary.print();
}

}  // namespace

Partitioning partitioned_commands(const mpi::Group& group) {
  return {[&](const auto& arguments, const auto& method) {
            rewire_partitioned(group, arguments, method);
          },
          [&](const auto& arguments) { measure_partitioned(group, arguments); }};
}

}  // namespace goku::cli
