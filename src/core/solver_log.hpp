#pragma once

#include <set>
#include <string>
#include <string_view>

#include "core/types.hpp"
#include "goku/solver_report.hpp"

namespace goku {

class Ranks;

/// Collects what the solvers do during one call, for its result's SolverReport.
class SolverLog {
 public:
  /// Records the solver path of a graph. The report gives the path of the graph with the most
  /// nodes, and of the first such graph in a tie.
  void note_path(SolverPath path, Index nodes, Index levels = 0) {
    if (nodes <= nodes_) return;
    nodes_ = nodes;
    report_.path = path;
    report_.levels = levels;
  }
  void count_setup() { ++report_.setups; }
  void count_iterations(Index count) { report_.iterations += count; }
  void note_fallback(std::string_view what) { fallbacks_.emplace(what); }

  /// Adds the log of work that another thread did.
  void add(const SolverLog& later);
  /// Like add(), but the later log's path replaces the path that this log has for the same graph.
  void prefer(const SolverLog& later) {
    if (later.nodes_ == nodes_) nodes_ = 0;
    add(later);
  }
  /// Replaces every rank's log by the logs of all the ranks, added in the order of the ranks.
  void share(Ranks& ranks);
  [[nodiscard]] SolverReport report() const;

 private:
  SolverReport report_;
  Index nodes_ = 0;
  std::set<std::string> fallbacks_;
};

}  // namespace goku
