#include "rewire/goku/budget.hpp"

#include <cmath>

#include "analysis/neighbours/neighbour_code.hpp"
#include "core/text.hpp"
#include "goku/error.hpp"

namespace goku {

std::string_view name(Method method) {
  switch (method) {
    case Method::goku_paper:
      return "goku-paper";
    case Method::goku_densify:
      return "goku-densify";
    case Method::goku_sparsify:
      return "goku-sparsify";
    case Method::goku_features:
      return "goku-features";
    default:
      return "goku";
  }
}

std::string_view name(Guide guide) { return guide == Guide::resistance ? "resistance" : "fiedler"; }

void check_options(const RewireOptions& options) {
  if (options.guide != Guide::fiedler &&
      (options.method == Method::goku_paper || options.method == Method::goku_sparsify)) {
    throw InputError(text(name(options.method), " takes no guide"));
  }
  if (options.beta && !(*options.beta > 0.5 && *options.beta <= 1)) {
    throw InputError(text("beta must be above 0.5 and at most 1, not ", *options.beta));
  }
  if (options.alpha && (*options.alpha < 0 || *options.alpha > kMaxAlpha)) {
    throw InputError(text("alpha must be from 0 to ", kMaxAlpha, ", not ", *options.alpha));
  }
  if (options.pull && options.method != Method::goku_features) {
    throw InputError(text(name(options.method), " takes no pull, which is for goku-features"));
  }
  if (options.pull && !(*options.pull >= 0 && *options.pull <= 1)) {
    throw InputError(text("pull must be from 0 to 1, not ", *options.pull));
  }
  if (options.method == Method::goku_densify && options.beta) {
    throw InputError("goku-densify removes no edges, so it takes no beta");
  }
  if (options.method == Method::goku_sparsify && options.alpha) {
    throw InputError("goku-sparsify adds no edges, so it takes no alpha");
  }
}

void check_features(const RewireOptions& options, const Features& features, Index nodes) {
  if (options.method == Method::goku_features && features.columns == 0 && nodes > 0) {
    throw InputError("goku-features needs node features");
  }
}

double pull_of(const RewireOptions& options) {
  return options.method == Method::goku_features ? options.pull.value_or(1) : 0;
}

void report_search(std::optional<double> recall, RewireReport& report) {
  report.search_recall = recall;
  if (!recall) {
    report.warnings.emplace_back("all nodes have the same features, so they have no pull");
  } else if (*recall < kLeastRecall) {
    report.warnings.push_back(text("the search found only ", int(100 * *recall),
                                   "% of the nearest neighbours; fewer feature columns help it"));
  }
}

BudgetRule::BudgetRule(const RewireOptions& options) {
  const bool published = options.method == Method::goku_paper;
  const bool adds = options.method != Method::goku_sparsify;
  alpha = adds ? options.alpha.value_or(published ? 20 : -1) : 0;
  edges_per_new = options.guide == Guide::resistance ? 25 : 20;
  beta = options.beta.value_or(adds ? 1 : 0.8);
  keeps_forest = !published;
  const bool plain = options.method == Method::goku || options.pull == 0.0;
  must_improve = plain && options.verify && beta == 1;
  draws = published || !adds ? 1 : kMaxDraws;
}

Index most_proposals(const RewireOptions& options, Index nodes, Index edges) {
  return pull_of(options) > 0 && edges > 0 ? nodes * neighbours_wanted(nodes, edges) : 0;
}

Budget make_budget(const RewireOptions& options, Index nodes, Index edges, Index components,
                   std::vector<std::string>& warnings) {
  const BudgetRule rule(options);
  const Budget budget = rule.budget(nodes, edges, components);
  if (const Index more = budget.first_alpha + most_proposals(options, nodes, edges);
      more > kMaxCount - edges) {
    throw InputError(text("the ", edges, " edges and the ", more, " to add exceed ", kMaxCount));
  }
  if (budget.kept > rule.asked(edges)) {
    warnings.push_back(text("beta ", rule.beta, " asks for ", rule.asked(edges), " edges, but ",
                            budget.kept,
                            " are needed to keep the components connected, and are kept"));
  }
  return budget;
}

Index published_candidate_nodes(Index alpha, Index nodes) {
  const double pairs = static_cast<double>(kCandidatesPerEdge * alpha);
  return smaller(nodes, static_cast<Index>(std::ceil(0.5 + std::sqrt(0.25 + 2 * pairs))));
}

std::string changed_components_warning(Index before, Index after) {
  return text("the components have changed, from ", before, " to ", after,
              ", so the two total resistances sum over different pairs");
}

void mark_unchanged(RewireReport& report, bool tried) {
  report.unchanged = true;
  report.added = report.removed = 0;
  if (auto& change = report.total_resistance) {
    change->after = change->before;
    change->change_standard_error = 0;
    change->standard_error_after = change->standard_error_before;
  }
  report.warnings.push_back(
      tried ? text("the graph is unchanged: none of ", report.draws,
                   " draws lowered its total resistance, as is usual for stars and good expanders")
            : "the graph is unchanged: there is no edge to add, and none to remove");
}

}  // namespace goku
