#include "cli/common_options.hpp"

#include <fmt/format.h>

#include <cmath>
#include <string>
#include <string_view>

#include "core/limits.hpp"
#include "goku/error.hpp"
#include "io/text/fields.hpp"

namespace goku::cli {
namespace {

Setter set_columns(std::vector<std::string>& target) {
  return [&target](const std::string& text) {
    io::FieldSplitter splitter;
    io::Fields fields;
    const std::size_t count = splitter.split(text, ',', fields);
    if (count < 2 || count > 3 || fields.size() != count) {
      throw InputError("two or three names or numbers, as in from,to,count or 2,3");
    }
    target.assign(fields.begin(), fields.end());
  };
}

/// A number of bytes, as in 500000, 800M or 1.5G.
Setter set_bytes(std::size_t& target) {
  return [&target](const std::string& text) {
    const std::size_t unit =
        text.empty() ? std::string::npos : std::string_view("KMGT").find(text.back());
    const bool has_unit = unit != std::string::npos;
    const auto number = io::parse_number<double>(text.substr(0, text.size() - (has_unit ? 1 : 0)));
    const double bytes = number.value_or(-1) * (has_unit ? std::pow(1024, unit + 1) : 1);
    if (!(bytes >= 0 && bytes < 0x1p63))
      throw InputError("a number of bytes, perhaps with K, M, G or T after it, as in 1.5G");
    target = static_cast<std::size_t>(std::ceil(bytes));
  };
}

}  // namespace

Option seed_option(CommonOptions& common) {
  return {.names = "--seed",
          .value = "S",
          .help = "Seed of the random numbers (default 0)",
          .set = set_integer<std::uint64_t>(common.seed, 0)};
}

Option threads_option(CommonOptions& common) {
  return {.names = "--threads",
          .value = "T",
          .help = "CPU threads (default 0: the cores that are free)",
          .set = [&common](const std::string& text) {
            set_integer(common.context.threads, 0, kMaxThreads)(text);
            common.read.threads = common.context.threads;
          }};
}

Option json_option(CommonOptions& common) {
  return {.names = "--json",
          .value = "",
          .help = "Print the summary as one JSON object",
          .set = set_flag(common.json, true)};
}

void add_read_options(std::vector<Option>& options, io::ReadOptions& read) {
  using enum io::Duplicates;
  options.push_back({.names = "--columns",
                     .value = "S,T[,W]",
                     .help = "An edge list's source, target and weight, by name or number from 1",
                     .set = set_columns(read.columns)});
  options.push_back({.names = "--names",
                     .value = "",
                     .help = "An edge list's ids are text, byte for byte, even 7, NA and None",
                     .set = set_flag(read.names, true)});
  options.push_back(
      {.names = "--bipartite",
       .value = "",
       .help = "An edge list's two ends are different kinds, as user 1 and item 1 are",
       .set = set_flag(read.bipartite, true)});
  options.push_back({.names = "--metis",
                     .value = "",
                     .help = "Graph files are METIS, though not named .graph or .metis",
                     .set = set_flag(read.metis, true)});
  options.push_back({.names = "--laplacian",
                     .value = "",
                     .help = "Graph files hold a Laplacian, not an adjacency matrix",
                     .set = set_flag(read.laplacian, true)});
  options.push_back({.names = "--unweighted",
                     .value = "",
                     .help = "Ignore the values: every listed edge has weight 1",
                     .set = set_flag(read.unweighted, true)});
  options.push_back(
      {.names = "--duplicates",
       .value = "RULE",
       .help = "A repeated edge's weight: max, min, sum, mean, first or error",
       .set = [&read](const std::string& text) {
         set_choice(Choice(read.duplicates.emplace(), {max, min, sum, mean, first, error}))(text);
       }});
}

void add_common_options(std::vector<Option>& options, CommonOptions& common) {
  add_read_options(options, common.read);
  options.push_back(seed_option(common));
  options.push_back(
      {.names = "--device",
       .value = "D",
       .help = "auto (default: a GPU for large graphs, if there is one), cpu, cuda or reference",
       .set = set_choice(Choice(common.context.device, {Device::automatic, Device::cpu,
                                                        Device::cuda, Device::reference}))});
  options.push_back(
      {.names = "--no-direct",
       .value = "",
       .help = "Never factor the Laplacian, so that the CPU and a GPU take the same steps",
       .set = set_flag(common.context.direct, false)});
  options.push_back(
      {.names = "--memory-limit",
       .value = "BYTES",
       .help = "Working memory to plan on, as in 800M or 1.5G; 0 is all of a GPU's, or no limit",
       .set = set_bytes(common.context.memory_limit)});
  options.push_back(threads_option(common));
  options.push_back(json_option(common));
}

Option graph_input_option(const char* name, const std::string& role, std::filesystem::path& input) {
  return {
      .names = name,
      .value = "FILE",
      .help = role + ": an edge list, .mtx, METIS, DIMACS or .npy, perhaps gzipped; - for stdin",
      .set = set_input(input),
      .required = true};
}

Option features_option(std::filesystem::path& features) {
  return {.names = "--features",
          .value = "F",
          .help = "Node features, a row for each node: .npy, .mtx or CSV",
          .set = set_input(features)};
}

Option labels_option(std::filesystem::path& labels) {
  return {.names = "--labels",
          .value = "L",
          .help = "Each node's class, for homophily: one on each line, CSV, .npy or .mtx",
          .set = set_input(labels)};
}

Option graph_output_option(std::filesystem::path& output) {
  return {.names = "-o,--output",
          .value = "OUT",
          .help = R"(.mtx, .csv, .npy, or else "u v w" lines; - for stdout)",
          .set = set_output(output),
          .required = true};
}

void refuse_device(const std::string& work, Device device) {
  throw UsageError(
      fmt::format("{} does not run on --device {}; it runs on cpu", work, name(device)));
}

}  // namespace goku::cli
