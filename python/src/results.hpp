#pragma once

// The fields of each of the package's result classes. One description, `list_class`, serves both to
// fill in a result and to declare its class. The fields that the command's JSON also has are in
// api/result_fields.hpp.

#include <nanobind/stl/optional.h>

#include <utility>
#include <vector>

#include "api/result_fields.hpp"
#include "arrays.hpp"
#include "module.hpp"

namespace goku::python {

template <class Result, class Add>
void list_new_nodes(Result& result, Add& add) {
  add.array("levels", result.levels,
            "Where the method adds nodes, each node's level: 0 for the input's. Otherwise None.");
  add.array("parents", result.parents, "Beside each level, the node's cluster, or -1.");
}

template <Memory M, class Add>
void list_class(BasicRewired<M>& result, Add& add) {
  list_new_nodes(result, add);
  list_fields(result.report, add);
}

template <Memory M, class Add>
void list_class(BasicRewiredBatch<M>& result, Add& add) {
  list_new_nodes(result, add);
  list_fields(result.report, add);
  add.array("node_offsets", result.node_offsets,
            "Where each graph's nodes begin. A graph's new nodes follow its own.");
  add.array("total_resistance_before", result.total_resistance_before,
            "One for each graph, or None where it was not measured.");
  add.array("total_resistance_after", result.total_resistance_after, "");
  add.array("total_resistance_standard_error_before", result.total_resistance_standard_error_before,
            "Beside each total, 0 unless it is an estimate.");
  add.array("total_resistance_standard_error_after", result.total_resistance_standard_error_after,
            "");
}

template <Memory M, class Add>
void list_class(BasicEigenpairs<M>& result, Add& add) {
  add.array("eigenvalues", result.eigenvalues, "");
  add.array("vectors", result.vectors, "An orthonormal column for each value.");
  add.array("component_sizes", result.component_sizes, "");
  add.array("component_eigenvalues", result.component_eigenvalues,
            "Each component's own Fiedler value, in the order of their first nodes.");
  list_fields(result, add);
}

template <Memory M, class Add>
void list_class(BasicBatchEigenpairs<M>& result, Add& add) {
  add.array("eigenvalues", result.eigenvalues,
            "A row for each graph, infinite past its last pair.");
  add.array("vectors", result.vectors,
            "A row for each node. A graph's columns are orthonormal, and 0 past its last pair.");
}

template <Memory M, class Add>
void list_class(BasicSolution<M>& result, Add& add) {
  add.array("x", result.x,
            "It has the shape of b, and sums to 0 on each component with no boundary.");
  list_fields(result, add);
}

template <Memory M, class Add>
void list_class(BasicTotalResistances<M>& result, Add& add) {
  add.array("values", result.values, "");
  add.array("standard_errors", result.standard_errors, "");
}

template <class Add>
void list_class(TotalResistance& result, Add& add) {
  add("value", result.value, "");
  add("standard_error", result.standard_error, "");
  add("exact", result.exact, "");
}

template <class Add>
void list_class(Comparison& result, Add& add) {
  list_fields(result, add);
  add.array("spectrum_before", result.before.spectrum,
            "The Laplacian's eigenvalues; estimates unless `spectral_error_exact`.");
  add.array("spectrum_after", result.after.spectrum, "");
}

template <class Result, class Add>
void list_class(Result& result, Add& add) {
  list_fields(result, add);
}

/// Moves a result's fields into a dict. Its arrays are on the host or in the memory `M`.
template <Memory M>
struct Filler {
  Exporter<M> exporter = {};
  nb::dict out = {};

  void operator()(const char* name, const auto& value, const char*) const { out[name] = value; }
  void operator()(const char* name, const std::vector<StepTime>& steps, const char*) const {
    const nb::dict times;
    for (const auto& [step, seconds] : steps) times[step.c_str()] = seconds;
    out[name] = times;
  }
  void operator()(const char* name, const std::vector<Setting>& settings, const char*) const {
    const nb::dict values;
    for (const auto& [key, value] : settings) values[key.c_str()] = value;
    out[name] = values;
  }
  template <class T>
  void array(const char* name, std::vector<T>& values, const char*) const {
    out[name] = Exporter<Memory::host>().array(std::move(values));
  }
  template <class T>
  void array(const char* name, DeviceArray<T>& values, const char*) const {
    out[name] = exporter.array(std::move(values));
  }
  void array(const char* name, BasicMatrix<M>& values, const char*) const {
    out[name] = exporter.matrix(std::move(values));
  }
};

/// Adds the fields that every result has.
template <class Report>
void add_common_fields(const nb::dict& out, const Report& report) {
  const Filler<Memory::host> solver;
  list_fields(report.solver, solver);
  out["warnings"] = report.warnings;
  out["solver"] = solver.out;
}

/// The fields of a result's class, with its warnings and the report of its solver.
template <class Result, Memory M = Memory::host>
nb::dict fields_of(Result result, Exporter<M> exporter = {}) {
  const Filler<M> filler{exporter};
  list_class(result, filler);
  if constexpr (requires { result.report; }) {
    add_common_fields(filler.out, result.report);
  } else {
    add_common_fields(filler.out, result);
  }
  return filler.out;
}

}  // namespace goku::python
