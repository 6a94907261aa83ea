#include "recommend/candidates.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "core/text.hpp"
#include "core/tuning.hpp"
#include "goku/error.hpp"
#include "rewire/catalog.hpp"

namespace goku {
namespace {

/// The candidates that are tried by default. The expander and the complete graph are meant for only
/// some of a network's layers, and GOKU's other variants are parts of goku, so those are tried only
/// if they are asked for.
constexpr std::array<std::string_view, 8> kUsualCandidates{
    "mlp", "virtual-node", "hierarchy", "goku", "goku-features", "swap", "delaunay", "laser"};
/// These methods change a few dozen edges, whatever the graph's size, so by default they are tried
/// only on small graphs.
constexpr std::array<std::string_view, 4> kLocalCandidates{"sdrf", "fosr", "borf", "gtr"};

/// The options of each trial of a candidate. goku-features has no trial at a pull of 0, since that
/// is the method goku.
std::vector<std::vector<Setting>> settings_of(std::string_view name) {
  // At this ratio each component is one cluster, whose node is the virtual node.
  if (name == "virtual-node") return {{{"ratio", double(kMaxCount)}}};
  if (name == "hierarchy") return {{{"ratio", 4}}, {{"ratio", 8}}, {{"ratio", 16}}};
  if (name == "goku-features") return {{{"pull", 0.5}}, {{"pull", 1}}};
  if (name == "laser") return {{{"density", 0.15}}};
  return {{}};
}

std::optional<MethodOptions> method_of(std::string_view name) {
  return method_named(name == "virtual-node" ? "hierarchy" : name);
}

MethodOptions configured(MethodOptions method, const std::vector<Setting>& settings, Key seed,
                         Index most_edges) {
  for (const OptionInfo& option : method_options(method)) {
    const auto setting = std::ranges::find(settings, std::string_view(option.name), &Setting::name);
    std::visit(
        [&]<class Field>(const Field& field) {
          if constexpr (kHolds<Field, double>) {
            if (setting != settings.end()) *field = setting->value;
          }
        },
        option.field);
  }
  std::visit(
      [&](auto& own) {
        if constexpr (requires { own.seed; }) own.seed = seed;
        if constexpr (requires { own.max_edges; }) own.max_edges = most_edges;
        // A `verify` of type std::optional only measures and does not change the graph, so it is
        // turned off to save time.
        if constexpr (requires { own.verify.has_value(); }) own.verify = false;
      },
      method);
  return method;
}

}  // namespace

void check_candidate_names(const std::vector<std::string>& names) {
  for (const std::string& wanted : names) {
    if (wanted == "none" || wanted == "mlp" || method_of(wanted)) continue;
    std::string known = "none, mlp, virtual-node";
    for (const MethodOptions& method : all_methods()) known += text(", ", name(method));
    throw InputError(text("there is no method '", wanted, "'; choose from ", known));
  }
}

std::vector<Candidate> list_candidates(const RecommendOptions& options, Index nodes, Index edges,
                                       std::vector<std::string>& skipped) {
  std::vector<std::string> names = options.methods;
  Index most_edges = LaserOptions().max_edges;
  if (names.empty()) {
    names.assign(kUsualCandidates.begin(), kUsualCandidates.end());
    most_edges = smaller(most_edges, kMostTrialGrowth * (nodes + edges));
    for (const std::string_view local : kLocalCandidates) {
      if (edges <= kMostEdgesForLocalTrials) {
        names.emplace_back(local);
      } else {
        skipped.push_back(text(local, ": it changes too few of the ", edges,
                               " edges to matter; name it in methods to try it"));
      }
    }
  }
  std::vector<Candidate> candidates = {{"none"}};
  for (const std::string& wanted : names) {
    if (std::ranges::count(candidates, wanted, &Candidate::name) > 0) continue;
    const auto method = method_of(wanted);
    for (const std::vector<Setting>& settings : settings_of(wanted)) {
      candidates.push_back({wanted, std::nullopt, settings});
      if (method)
        candidates.back().method = configured(*method, settings, options.seed, most_edges);
    }
  }
  return candidates;
}

}  // namespace goku
