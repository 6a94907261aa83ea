#pragma once

// Work that a GPU's call leaves to the host, because only the CPU has a sparse factor or the
// searches of a diagnosis. The graph's distinct edges are copied there, and the call's
// SolverReport says so.

#include <optional>
#include <vector>

#include "core/solver_log.hpp"
#include "core/tuning.hpp"
#include "goku/diagnose.hpp"
#include "graph/edges.hpp"

namespace goku {

/// Edges in canonical form, in the host's memory, and the options of a CPU backend for them.
struct HostJob {
  ContextOptions options;
  Index nodes;
  std::vector<Id> u;
  std::vector<Id> v;
  std::vector<double> w;
};

struct ExactOnHost {
  std::vector<double> of_edges;
  double total;
};

/// Empty if no factor is within the budget.
std::optional<ExactOnHost> invert_on_host(const HostJob& job, const FactorBudget& budget,
                                          SolverLog& log);
Diagnosis diagnose_on_host(const HostJob& job, const DiagnoseOptions& options, SolverLog& log);

}  // namespace goku

#ifndef GOKU_BACKEND_CPU
namespace goku::cuda {

inline HostJob job_for_host(Backend& backend, const Edges& edges) {
  return {backend.host_options(), edges.nodes, download(backend, edges.u),
          download(backend, edges.v), download(backend, edges.w)};
}

/// `options` has its labels on the GPU.
inline Diagnosis diagnose_on_host(Backend& backend, const Edges& edges, DiagnoseOptions options) {
  const IndexPointer given = options.labels;
  std::vector<std::int64_t> wide(given.wide != nullptr ? edges.nodes : 0);
  std::vector<std::int32_t> narrow(given.narrow != nullptr ? edges.nodes : 0);
  backend.copy_to_host(wide.data(), given.wide, wide.size() * sizeof(std::int64_t));
  backend.copy_to_host(narrow.data(), given.narrow, narrow.size() * sizeof(std::int32_t));
  options.labels = narrow.empty() ? IndexPointer(wide.data()) : IndexPointer(narrow.data());
  return goku::diagnose_on_host(job_for_host(backend, edges), options, backend.solves);
}

}  // namespace goku::cuda
#endif
