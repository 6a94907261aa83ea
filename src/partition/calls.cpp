// The public calls of goku/partition.hpp.

#include <cmath>

#include "api/tool_options.hpp"
#include "core/input_checks.hpp"
#include "core/limits.hpp"
#include "core/mix_bits.hpp"
#include "partition/probes.hpp"
#include "partition/resistances.hpp"
#include "partition/rewire.hpp"
#include "rewire/catalog.hpp"

namespace goku::mpi {
namespace {

namespace parted = cpu::partition;

/// Returns work(peers). All ranks must have the same `options`.
template <class Work>
auto on_all_ranks(const Group& group, const PartitionOptions& partition, const OptionList& options,
                  Key seed, const Work& work) {
  return group.run([&] {
    Key fingerprint = mix_bits(seed) + Key(partition.scotch);
    for (const OptionInfo& option : options)
      fingerprint = mix_bits(fingerprint + std::hash<std::string>()(option.value_text()));
    group.link()->meet(fingerprint);
    cpu::Backend backend({.device = Device::cpu, .threads = 1, .progress = partition.progress});
    const parted::Peers peers{*group.link(), backend};
    const parted::PetscScope petsc(peers);
    return work(peers);
  });
}

/// Adds what the solver did, and PETSc's warnings, to a result or its report.
template <class Report>
void report_solves(const parted::Peers& peers, Report& report) {
  report.solver = peers.backend.solves.report();
  if (report.solver.setups == 0) return;
  std::ranges::move(parted::PetscScope::warnings(), std::back_inserter(report.warnings));
}

void check_partitioned(const GraphShare& share, const RewireOptions& options) {
  const auto refuse = [](std::string_view what) {
    throw InputError(text("a partitioned rewiring does not take ", what));
  };
  if (options.method != Method::goku)
    refuse(text("the method ", name(options.method), ", only goku"));
  if (options.guide != Guide::fiedler) refuse(text("the guide ", name(options.guide)));
  if (options.precise) refuse("precise");
  if (share.graph.protected_edges != nullptr) refuse("protected edges");
  check_method(options, true);
}

void check_partitioned(ResistanceOptions options) {
  check_ranges(options_of(options));
  if (options.error >= kLeastSketchError) return;
  throw InputError(
      text("a partitioned graph has no exact resistances, and its error must be at least ",
           kLeastSketchError, ", not ", options.error));
}

}  // namespace

Rewired rewire(const Group& group, const GraphShare& share, const RewireOptions& options,
               const PartitionOptions& partition) {
  MethodOptions method = options;
  return on_all_ranks(
      group, partition, method_options(method), options.seed, [&](const parted::Peers& peers) {
        check_partitioned(share, options);
        const StepClock clock;
        const parted::SharedFeatures features(peers, share);
        Rewired result = parted::rewire(parted::read_shares(peers, share.graph, partition),
                                        features, options, clock);
        report_solves(peers, result.report);
        return result;
      });
}

Resistances effective_resistance(const Group& group, const GraphShare& share,
                                 const ResistanceOptions& options,
                                 const PartitionOptions& partition) {
  ResistanceOptions own = options;
  return on_all_ranks(
      group, partition, options_of(own), options.seed, [&](const parted::Peers& peers) {
        check_partitioned(options);
        const parted::PartedInput input = parted::read_shares(peers, share.graph, partition);
        Resistances result;
        result.warnings = input.warnings;
        cpu::EdgeResistances found;
        if (input.edges > 0) {
          found =
              parted::edge_resistances(input.part, options.error, {options.seed, Purpose::sketch});
          const auto own_edges = double(found.values.size());
          const auto errors =
              own_edges > 0 ? estimate_errors(peers.backend, found) : cpu::ErrorEstimate{};
          result.exact = false;
          result.projections = found.columns;
          result.estimated_error =
              std::sqrt(peers.sum(square(errors.rms) * own_edges) / double(input.edges));
          result.estimated_worst_error = peers.largest(errors.worst);
        }
        result.graph = parted::write_shares(input, input.part, input.origin, &found.values);
        result.values = download(peers.backend, found.values);
        for (double& value : result.values) value /= input.unit;
        report_solves(peers, result);
        return result;
      });
}

TotalResistance total_resistance(const Group& group, const GraphShare& share,
                                 const ResistanceOptions& options,
                                 const PartitionOptions& partition) {
  ResistanceOptions own = options;
  return on_all_ranks(
      group, partition, options_of(own), options.seed, [&](const parted::Peers& peers) {
        check_partitioned(options);
        const parted::PartedInput input = parted::read_shares(peers, share.graph, partition);
        TotalResistance total;
        if (input.edges > 0)
          total = parted::measure_total(input.part, options.error, {options.seed, Purpose::probes});
        total.value /= input.unit;
        total.standard_error /= input.unit;
        total.warnings = input.warnings;
        report_solves(peers, total);
        return total;
      });
}

}  // namespace goku::mpi
