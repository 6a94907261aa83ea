#pragma once

// The fields that a result has both in the command's JSON and in Python. Each function calls
// add(name, value, help) for every field. The help is what Python shows; it may be empty where the
// name is clear enough. Each interface adds the arrays with an entry for each node or edge itself.

#include <optional>
#include <string>

#include "core/types.hpp"
#include "goku/goku.hpp"

namespace goku {

template <class Add>
void list_fields(const SolverReport& report, Add& add) {
  add("path", std::string(name(report.path)),
      "For the graph with the most nodes: none, dense, elimination, factor, jacobi or multigrid.");
  add("levels", Index{report.levels}, "That graph's multigrid levels, or 0 on another path.");
  add("iterations", Index{report.iterations},
      "Steps of conjugate gradients and lone multigrid cycles, summed over all the solves.");
  add("setups", Index{report.setups}, "How many times a sparse solver was set up.");
  add("fallback", report.fallback,
      "Which quicker ways were given up, and what replaced them. It is empty if none was.");
}

/// What the reports of one graph and of a batch share.
template <class Report, class Add>
void list_edge_changes(const Report& report, Add& add) {
  add("edges_before", report.edges_before, "Distinct undirected edges, without self-loops.");
  add("edges_after", report.edges_before + report.added - report.removed,
      "Distinct undirected edges in the output.");
  add("added", report.added, "Edges that only the output has.");
  add("removed", report.removed, "Edges that only the input has.");
  add("largest_degree_gain", report.largest_degree_gain,
      "The most by which an input node's number of neighbours rose.");
}

template <class Add>
void list_fields(const RewireReport& report, Add& add) {
  list_edge_changes(report, add);
  add("components", report.components,
      "The input's connected components, isolated nodes included.");
  add("draws", Index{report.draws},
      "How many candidate graphs were drawn; 0 for a method that draws none.");
  add("unchanged", report.unchanged, "Whether the output is the input, weights included.");
  const auto measured = [&](auto field) {
    const auto& change = report.total_resistance;
    return change ? std::optional((*change).*field) : std::nullopt;
  };
  using Change = ResistanceChange;
  add("total_resistance_before", measured(&Change::before),
      "The sum of effective resistances over all connected pairs, or None if not measured.");
  add("total_resistance_after", measured(&Change::after), "The same sum for the output.");
  add("total_resistance_standard_error_before", measured(&Change::standard_error_before),
      "The standard error of that total; 0 if it is exact.");
  add("total_resistance_standard_error_after", measured(&Change::standard_error_after), "");
  add("total_resistance_exact", measured(&Change::exact), "False if either total is an estimate.");
  add("total_resistance_change_standard_error", measured(&Change::change_standard_error),
      "The standard error of after - before, often far smaller than the totals' own.");
  add("spectral_error", report.spectral_error,
      "Only from goku-features, and estimated where a component has over 500 nodes.");
  add("search_recall", report.search_recall,
      "Only from goku-features: the share of the true nearest neighbours that it found.");
  add("step_seconds", report.step_seconds, "Each step's time, summed over the draws.");
  add("rough_steps", report.rough_steps,
      "Which of guide, resistances and verify ran in their rough form. See `precise`.");
}

template <class Add>
void list_fields(const BatchReport& report, Add& add) {
  list_edge_changes(report, add);
  add("graphs_unchanged", report.graphs_unchanged, "Graphs whose output is their input.");
  add("graphs_improved", report.graphs_improved,
      "Graphs whose total resistance fell, or None where it was not measured.");
}

template <Memory M, class Add>
void list_fields(const BasicSparsified<M>& result, Add& add) {
  add("edges_before", result.edges_before, "Distinct undirected edges, without self-loops.");
  add("edges_after", result.graph.edges(), "Distinct undirected edges in the output.");
  add("draws", Index{result.draws},
      "How many candidate graphs were drawn; 0 for a method that draws none.");
  add("epsilon", result.epsilon,
      "The largest relative change of the quadratic form found, where `epsilon` was asked for.");
}

template <Memory M, class Add>
void list_fields(const BasicEigenpairs<M>& result, Add& add) {
  add("eigenvalue", result.eigenvalue,
      "The second eigenvalue of the whole graph: 0 if it is disconnected.");
  add("residual", result.residual,
      "The largest |Lx - lambda x| of the pairs, scaled by the mass if there is one.");
  add("iterations", Index{result.iterations},
      "The most iterations that a component took; 0 if all were solved densely.");
}

template <Memory M, class Add>
void list_fields(const BasicSolution<M>& result, Add& add) {
  add("iterations", Index{result.iterations},
      "The most conjugate-gradient steps that a column took.");
  add("residual", result.residual, "The largest |b - Lx| / |b| of any column.");
}

template <Memory M, class Add>
void list_fields(const BasicResistances<M>& result, Add& add) {
  add("exact", result.exact, "Whether the values are exact, as they are whenever that is cheaper.");
  add("estimated_error", result.estimated_error, "The root mean square of the relative error.");
  add("estimated_worst_error", std::optional(result.estimated_worst_error),
      "The relative error that the worst edge is likely to have. None for pairs.");
  add("projections", std::optional<Index>(result.projections),
      "The random projections used for edges: 0 if exact. None for pairs.");
}

template <class Add>
void list_fields(const Likelihood& result, Add& add) {
  add("log_likelihood", result.log_likelihood,
      "Minus infinity if the observed graph has an edge that the latent graph lacks.");
  add("samples", result.samples, "The number of edges sampled with replacement.");
}

template <class Add>
void list_fields(const Comparison& result, Add& add) {
  const GraphMeasures& before = result.before;
  const GraphMeasures& after = result.after;
  add("edges_before", before.edges, "");
  add("edges_after", after.edges, "Distinct undirected edges in the output.");
  add("added", result.added, "Edges that only the output has.");
  add("removed", result.removed, "Edges that only the input has.");
  add("components_before", before.components, "Connected components, isolated nodes included.");
  add("components_after", after.components, "");
  add("total_resistance_before", before.total_resistance.value,
      "The sum of effective resistances over all connected pairs.");
  add("total_resistance_after", after.total_resistance.value, "The same sum for the output.");
  add("total_resistance_standard_error_before", before.total_resistance.standard_error,
      "The standard error of that total; 0 if it is exact.");
  add("total_resistance_standard_error_after", after.total_resistance.standard_error, "");
  add("total_resistance_exact", before.total_resistance.exact && after.total_resistance.exact,
      "False if either total is an estimate.");
  add("eigenvalue_before", before.eigenvalue, "The Fiedler value: 0 for a disconnected graph.");
  add("eigenvalue_after", after.eigenvalue, "");
  add("spectral_error", result.spectral_error,
      "The relative 2-norm of the change in the sorted eigenvalues.");
  add("spectral_error_exact", result.spectral_error_exact,
      "False if the spectral error is an estimate, as for large graphs.");
  add("quadratic_form_min", result.quadratic_form_min,
      "The least ratio of x'Lx after to x'Lx before. It is 0 where a component was split.");
  add("quadratic_form_max", result.quadratic_form_max,
      "The greatest such ratio. It is infinite where two components were joined.");
  add("homophily_before", before.homophily, "The share of edges whose two ends have one label.");
  add("homophily_after", after.homophily, "");
}

template <class Add>
void list_fields(const Diagnosis& result, Add& add) {
  add("nodes", result.nodes, "");
  add("edges", result.edges, "");
  add("components", result.components,
      "The input's connected components, isolated nodes included.");
  add("component_nodes", result.component_nodes,
      "The size of the largest component. Distances, the gap and the cut are that component's.");
  add("spectral_gap", result.spectral_gap, "The second eigenvalue of the normalized Laplacian.");
  add("diameter", result.diameter,
      "The diameter in hops. It is a lower bound, unless it equals `diameter_at_most`.");
  add("diameter_at_most", result.diameter_at_most, "An upper bound on the diameter.");
  add("share_within_layers", result.share_within_layers,
      "The share of pairs within `layers` hops; of a sample, unless `share_exact`.");
  add("share_exact", result.share_exact, "Whether that share was counted over all nodes.");
  add("conductance", result.conductance,
      "The conductance of the sparsest cut found, or None if no cut is under 1.");
  add("cut_nodes", result.cut_nodes, "The number of nodes on the cut's smaller side.");
  add("worst_resistances", result.worst_resistances,
      "For each of `worst_nodes`, its entry on the diagonal of the Laplacian's pseudoinverse.");
  add("homophily", result.homophily, "The share of edges whose two ends have one label.");
  add("advice", result.advice, "The finding, in words.");
}

template <class Add>
void list_fields(const Trial& trial, Add& add) {
  add("name", trial.name, "none, mlp, virtual-node or a method's name.");
  add("options", trial.options, "The method's options that the trial sets, besides the seed.");
  add("network", std::string(name(trial.network)), "gcn or relational.");
  add("score", trial.score, "The metric in points, which are percent.");
  add("gain", trial.gain, "The score less that of no rewiring under the same network.");
  add("low", trial.low, "The lower end of the gain's interval.");
  add("high", trial.high, "The upper end of the gain's interval.");
}

/// Each interface adds `gains`, `intervals` and `trials`, which are tables.
template <class Add>
void list_fields(const Recommendation& result, Add& add) {
  add("best", result.best, "none, mlp, virtual-node or a method's name.");
  add("network", std::string(name(result.network)),
      "The network that it needs: gcn or relational. For mlp, the network that the MLP beat.");
  add("method", result.method ? std::optional(std::string(name(*result.method))) : std::nullopt,
      "The method to rewire by, or None. A virtual node is a hierarchy of one level.");
  add("options", result.options, "That method's options, besides the seed.");
  add("metric", result.metric, "accuracy for three classes or more, and otherwise r2.");
  add("labelled", result.labelled, "How many nodes' labels were read.");
  add("skipped", result.skipped, "A sentence for each candidate that was left out.");
  add("advice", result.advice, "The finding, in words.");
}

}  // namespace goku
