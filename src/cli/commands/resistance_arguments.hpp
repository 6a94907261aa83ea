#pragma once

#include <filesystem>

#include "cli/common_options.hpp"
#include "cli/partitioning.hpp"
#include "cli/summary.hpp"
#include "goku/resistance.hpp"

namespace goku::cli {

struct ResistanceArguments {
  std::filesystem::path input;
  std::filesystem::path output;
  std::filesystem::path pairs;
  ResistanceOptions resistance;
  bool has_error = false;
  bool exact = false;
  bool total = false;
  CommonOptions common;
  PartitionArguments partition;

  [[nodiscard]] ResistanceOptions options() const {
    return {.error = exact ? 0 : resistance.error, .seed = common.seed};
  }
};

/// Adds to `summary` the fields and lines about the resistances of a graph with `edges` edges.
void describe_resistances(Summary& summary, const Resistances& result, std::int64_t edges);
void describe_total(Summary& summary, const TotalResistance& total);

}  // namespace goku::cli
