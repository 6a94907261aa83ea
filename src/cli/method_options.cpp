#include "cli/method_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/limits.hpp"

namespace goku::cli {
namespace {

using Names = std::vector<std::string>;

Option method_option(MethodArguments& arguments) {
  Names names;
  for (const MethodOptions& method : all_methods()) names.emplace_back(name(method));
  const std::string list = fmt::format("one of {}", fmt::join(names, ", "));
  return {.names = "--method",
          .value = "M",
          .help = "The method (default goku): " + list,
          .set = [&arguments, names, list](const std::string& text) {
            if (std::ranges::count(names, text) == 0) throw InputError(list);
            arguments.method = text;
          }};
}

}  // namespace

void add_method_options(std::vector<Option>& options, MethodArguments& arguments) {
  options.push_back(method_option(arguments));
  auto& goku = std::get<RewireOptions>(arguments.own);
  auto& sdrf = std::get<SdrfOptions>(arguments.own);
  auto& fosr = std::get<FosrOptions>(arguments.own);
  auto& borf = std::get<BorfOptions>(arguments.own);
  auto& gtr = std::get<GtrOptions>(arguments.own);
  auto& laser = std::get<LaserOptions>(arguments.own);
  const auto add = [&](const Names& methods, const char* flag, const char* value, const char* help,
                       const Setter& set) {
    options.push_back({.names = flag,
                       .value = value,
                       .help = fmt::format("{}: {}", fmt::join(methods, ", "), help),
                       .set = [=, &arguments](const std::string& text) {
                         set(text);
                         arguments.given[flag] = methods;
                       }});
  };
  add({"goku", "goku-paper", "goku-densify", "goku-features"}, "--alpha", "N",
      "edges that densification adds (default 4 to 5% of the input's; 20 for goku-paper)",
      set_integer<std::int64_t>(goku.alpha, 0, kMaxAlpha));
  add({"goku", "goku-paper", "goku-sparsify", "goku-features"}, "--beta", "B",
      "output edges as a share of the input's, 0.5 < B <= 1 (default 1; 0.8 for goku-sparsify)",
      set_real(
          goku.beta, [](double beta) { return beta > 0.5 && beta <= 1; },
          "a number above 0.5 and at most 1"));
  add({"goku", "goku-densify", "goku-features"}, "--guide", "G",
      "what picks the new edges, fiedler (default) or resistance",
      set_choice(goku.guide, {Guide::fiedler, Guide::resistance}));
  add({"goku-features"}, "--pull", "P",
      "how far features lead, from 0, which is goku, to 1 (default)",
      set_real(
          goku.pull, [](double pull) { return pull >= 0 && pull <= 1; }, "a number from 0 to 1"));
  add({"sdrf", "fosr", "borf", "gtr"}, "--steps", "N",
      "edges to add (default 10), or batches for borf (default 3)",
      set_integer<std::int64_t>(arguments.steps, 0, kMaxMethodSteps));
  add({"sdrf"}, "--tau", "T", "draw edges in proportion to exp(T * gain) (default inf, the best)",
      set_real(sdrf.tau, [](double tau) { return tau >= 0; }, "a number from 0 to inf"));
  add({"sdrf"}, "--remove-above", "C",
      "each step also removes the most curved edge, if it is above C",
      set_real(sdrf.remove_above, [](double bound) { return !std::isnan(bound); }, "a number"));
  add({"borf"}, "--additions", "N", "the most edges that a batch adds (default 20)",
      set_integer<std::int64_t>(borf.additions, 0, kMaxCount));
  add({"borf"}, "--removals", "N", "the edges that a batch removes (default 10)",
      set_integer<std::int64_t>(borf.removals, 0, kMaxCount));
  add({"delaunay"}, "--coordinates", "FILE",
      "x and y for each node, in a format of --features (default: a PCA of the features)",
      set_input(arguments.coordinates));
  add({"fosr"}, "--power-steps", "N", "power iterations before the first edge (default 5)",
      set_integer<std::int64_t>(fosr.power_steps, 0, kMaxMethodSteps));
  add({"fosr"}, "--converged", "", "use the converged eigenvector for every edge",
      set_flag(fosr.converged, true));
  add({"gtr"}, "--exact", "", "score every pair (default up to 6,000 nodes)",
      [&](const std::string&) { gtr.exact = true; });
  add({"gtr"}, "--no-exact", "", "score only the pairs that a sketch proposes",
      [&](const std::string&) { gtr.exact = false; });
  add({"laser"}, "--radius", "R", "the greatest distance to bridge, 2 to 8 (default 3)",
      set_integer<std::int64_t>(laser.radius, 2, 8));
  add({"laser"}, "--density", "P", "the share to pick of the nodes at each distance (default 0.5)",
      set_real(
          laser.density, [](double share) { return share > 0 && share <= 1; },
          "a number above 0 and at most 1"));
  add({"laser"}, "--no-random-ties", "", "give ties to the smaller node, and not at random",
      set_flag(laser.random_ties, false));
  add({"laser", "complete"}, "--max-edges", "N", "refuse a larger result (default 50 million)",
      set_integer<std::int64_t>(arguments.max_edges, 0, kMaxCount));
}

MethodOptions choose_method(const MethodArguments& arguments, std::uint64_t seed) {
  for (const auto& [flag, methods] : arguments.given) {
    if (std::ranges::count(methods, arguments.method) > 0) continue;
    throw UsageError(fmt::format("--method {} takes no {}, which is for {}", arguments.method, flag,
                                 fmt::join(methods, ", ")));
  }
  for (const auto& [one, other] :
       {std::pair("--exact", "--no-exact"), {"--converged", "--power-steps"}}) {
    if (arguments.given.contains(one) && arguments.given.contains(other)) {
      throw UsageError(fmt::format("{} and {} do not go together", one, other));
    }
  }
  const std::vector<MethodOptions> all = all_methods();
  MethodOptions chosen =
      *std::ranges::find(all, arguments.method, [](const auto& own) { return name(own); });
  std::visit(
      [&]<class Options>(Options& own) {
        [[maybe_unused]] const Options defaults = own;
        own = std::get<Options>(arguments.own);
        if constexpr (requires { own.method; }) own.method = defaults.method;
        if constexpr (requires { own.seed; }) own.seed = seed;
        if constexpr (requires { own.verify; }) own.verify = arguments.verify;
        if constexpr (requires { own.steps; }) own.steps = arguments.steps.value_or(own.steps);
        if constexpr (requires { own.max_edges; })
          own.max_edges = arguments.max_edges.value_or(own.max_edges);
      },
      chosen);
  return chosen;
}

std::vector<double> pass_coordinates(const MethodArguments& arguments, const io::FeatureFile& table,
                                     MethodOptions& options) {
  if (arguments.coordinates.empty()) return {};
  if (table.columns != 2) {
    throw InputError(fmt::format("{}: coordinates need 2 columns, not {}",
                                 arguments.coordinates.string(), table.columns));
  }
  std::vector<double> points = table.dense();
  options = DelaunayOptions{points.data()};
  return points;
}

}  // namespace goku::cli
