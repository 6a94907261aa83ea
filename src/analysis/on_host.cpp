#include "analysis/on_host.hpp"

#include "analysis/diagnosis/diagnose.hpp"
#include "analysis/resistance/total_resistance.hpp"

namespace goku {
namespace {

cpu::Edges edges_of(cpu::Backend& backend, const HostJob& job) {
  const Index count = std::ssize(job.u);
  backend.memory.plan(job.nodes, count);
  return {job.nodes, upload(backend, job.u.data(), count), upload(backend, job.v.data(), count),
          upload(backend, job.w.data(), count)};
}

}  // namespace

std::optional<ExactOnHost> invert_on_host(const HostJob& job, const FactorBudget& budget,
                                          SolverLog& log) {
  cpu::Backend backend(job.options);
  const cpu::Edges edges = edges_of(backend, job);
  const auto factor = factor_if_cheap(backend, edges, budget);
  if (!factor) return {};
  const cpu::ExactTotal exact = total_by_factor(backend, find_components(backend, edges), *factor);
  log.prefer(backend.solves);
  log.note_fallback("a factor on the host, since a GPU would need a solve for each edge or node");
  return ExactOnHost{download(backend, exact.of_edges), exact.total};
}

Diagnosis diagnose_on_host(const HostJob& job, const DiagnoseOptions& options, SolverLog& log) {
  cpu::Backend backend(job.options);
  Diagnosis out = cpu::diagnose(backend, edges_of(backend, job), options);
  log.add(backend.solves);
  log.note_fallback("the host, since only the CPU has a diagnosis");
  return out;
}

}  // namespace goku
