#include "rewire/warnings.hpp"

#include "core/text.hpp"

namespace goku {

void report_search(std::optional<double> recall, RewireReport& report) {
  // Under this, enough proposals are wrong to change the result.
  constexpr double kLeastRecall = 0.9;
  report.search_recall = recall;
  if (!recall) {
    report.warnings.emplace_back("all nodes have the same features, so they have no pull");
  } else if (*recall < kLeastRecall) {
    report.warnings.push_back(text("the search found only ", int(100 * *recall),
                                   "% of the nearest neighbours; fewer feature columns help it"));
  }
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

std::string warning_in_batch(Index count, Index graph, const std::string& warning) {
  return count == 1 ? warning : text("in graph ", graph, ", counting from 0, ", warning);
}

void warn_of_batch(BatchReport& report, Index count, Index warned, const std::string& first) {
  if (warned > 0) {
    report.warnings.push_back(first +
                              (warned > 1 ? text(" (", warned, " graphs have a warning)") : ""));
  }
  if (count == 1 && report.graphs_unchanged > 0) {
    report.warnings.emplace_back(
        "the graph is unchanged, since the method found nothing to improve");
  } else if (report.graphs_unchanged > 0) {
    report.warnings.push_back(text(report.graphs_unchanged, " of the ", count, " graphs ",
                                   report.graphs_unchanged > 1 ? "are" : "is",
                                   " unchanged, since the method found nothing to improve"));
  }
}

}  // namespace goku
