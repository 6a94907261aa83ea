#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

namespace goku::python {

void bind_diagnose(nanobind::module_& module);
void bind_files(nanobind::module_& module);
void bind_recommend(nanobind::module_& module);
void bind_rewire(nanobind::module_& module);
void bind_results(nanobind::module_& module);
void bind_compare(nanobind::module_& module);
void bind_tools(nanobind::module_& module);

/// Returns work(), and lets other Python threads run meanwhile.
template <class Work>
auto without_gil(const Work& work) {
  const nanobind::gil_scoped_release released;
  return work();
}

}  // namespace goku::python
