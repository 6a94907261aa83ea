#include "rewire/warnings.hpp"

#include "core/text.hpp"

namespace goku {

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
