#include <fmt/format.h>

#include <cmath>
#include <memory>

#include "cli/command.hpp"
#include "cli/common_options.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "goku/likelihood.hpp"

namespace goku::cli {
namespace {

struct LikelihoodArguments {
  std::filesystem::path observed;
  std::filesystem::path latent;
  LikelihoodOptions likelihood;
  CommonOptions common;
};

void run(const LikelihoodArguments& arguments) {
  Job job(arguments.common);
  Summary& summary = job.summary();
  const GraphPair graphs =
      read_graph_pair(arguments.observed, arguments.latent, arguments.common.read, summary);

  LikelihoodOptions options = arguments.likelihood;
  options.seed = arguments.common.seed;
  const Likelihood result = job.compute([&](const Context& context) {
    return likelihood(context, graphs.first.view(), graphs.second.view(), options);
  });

  summary.add_count("nodes", graphs.first.nodes);
  summary.add_field("log_likelihood", result.log_likelihood);
  summary.add_line("log-likelihood", fmt::format("{:.8g}", result.log_likelihood));
  summary.add_field("samples", result.samples);
  summary.add_line("samples", fmt::format("{:.8g}", result.samples));
  job.finish();
}

}  // namespace

Command likelihood_command() {
  const auto arguments = std::make_shared<LikelihoodArguments>();
  const auto is_count = [](double value) { return value >= 1 && std::isfinite(value); };
  std::vector<Option> options = {
      graph_input_option("OBSERVED", "The observed graph", arguments->observed),
      graph_input_option("LATENT", "The latent graph", arguments->latent),
      {.names = "--samples",
       .value = "Q",
       .help = "Edges sampled with replacement (default: enough to expect the shared edges)",
       .set = set_real(arguments->likelihood.samples, is_count, "a finite number of at least 1")}};
  add_common_options(options, arguments->common);
  return {.name = "likelihood",
          .help = "Find how likely sampling a latent graph is to leave the observed one",
          .example = "goku likelihood graph.mtx denser.mtx",
          .options = options,
          .run = [arguments] { run(*arguments); }};
}

}  // namespace goku::cli
