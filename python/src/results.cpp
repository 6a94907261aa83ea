// The catalog from which the package declares its result classes, and the build writes their stub.

#include "results.hpp"

#include <string>

namespace goku::python {
namespace {

std::string annotation(bool) { return "bool"; }
std::string annotation(Index) { return "int"; }
std::string annotation(double) { return "float"; }
std::string annotation(const std::string&) { return "str"; }
std::string annotation(const std::vector<StepTime>&) { return "dict[str, float]"; }
std::string annotation(const std::vector<Setting>&) { return "dict[str, float]"; }

template <class T>
std::string annotation(const std::vector<T>&) {
  return "list[" + annotation(T()) + "]";
}

template <class T>
std::string annotation(const std::optional<T>&) {
  return annotation(T()) + " | None";
}

struct Describer {
  nb::list fields;

  void operator()(const char* name, const auto& value, const char* help) {
    fields.append(nb::make_tuple(name, annotation(value), help));
  }
  void array(const char* name, const auto&, const char* help) {
    fields.append(nb::make_tuple(name, "Any", help));
  }
};

/// The name, the type and the help of each field.
template <class Result>
nb::list describe() {
  Result empty;
  Describer describer;
  list_class(empty, describer);
  return describer.fields;
}

nb::dict result_catalog() {
  nb::dict classes;
  classes["SolverReport"] = describe<SolverReport>();
  classes["Rewired"] = describe<Rewired>();
  classes["RewiredBatch"] = describe<RewiredBatch>();
  classes["Sparsified"] = describe<Sparsified>();
  classes["Eigenpairs"] = describe<Eigenpairs>();
  classes["BatchEigenpairs"] = describe<BatchEigenpairs>();
  classes["Solution"] = describe<Solution>();
  classes["Resistances"] = describe<Resistances>();
  classes["TotalResistance"] = describe<TotalResistance>();
  classes["TotalResistances"] = describe<TotalResistances>();
  classes["Comparison"] = describe<Comparison>();
  classes["Likelihood"] = describe<Likelihood>();
  classes["Diagnosis"] = describe<Diagnosis>();
  classes["Recommendation"] = describe<Recommendation>();
  classes["Trial"] = describe<Trial>();
  return classes;
}

}  // namespace

void bind_results(nb::module_& module) { module.def("result_catalog", &result_catalog); }

}  // namespace goku::python
