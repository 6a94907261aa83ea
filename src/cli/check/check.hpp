#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/check/inputs.hpp"
#include "goku/context.hpp"

/// What `goku check` runs.
namespace goku::cli::checks {

/// A call, and the measure of how wrong its result is.
struct Check {
  /// Returns the result's error, or throws with what is wrong with it.
  using Judge = std::function<double()>;

  std::string name;
  /// Where the expected result comes from, in a word or two.
  std::string against;
  double tolerance = 0;
  /// Makes the call and returns a Judge of the result. Judging is a separate step, so that only the
  /// call is timed.
  std::function<Judge(const Context&)> call;
  SparseProduct product = SparseProduct::fused;
};

/// `call(context, graph)` gives a result, and `error(graph, result)` judges it.
template <class Call, class Measure>
Check make_check(std::string name, std::string against, double tolerance, const Input& graph,
                 const Call& call, const Measure& error) {
  return {std::move(name), std::move(against), tolerance, [=](const Context& context) {
            return Check::Judge(
                [=, result = call(context, graph.view())] { return error(graph.view(), result); });
          }};
}

inline Context reference_context() { return Context({.device = Device::reference}); }

/// Makes the same call on the reference device, and measures `distance(found, expected)`.
template <class Call, class Distance>
Check against_reference(std::string name, double tolerance, const Input& graph, const Call& call,
                        const Distance& distance) {
  return make_check(std::move(name), "reference", tolerance, graph, call,
                    [=](const GraphView& view, const auto& found) {
                      return distance(found, call(reference_context(), view));
                    });
}

inline Check with_cusparse(Check check) {
  check.name += ", cusparse";
  check.product = SparseProduct::cusparse;
  return check;
}

/// These append the checks of what runs on `device`, which is `cpu` or `cuda`.
void add_solver_checks(std::vector<Check>& all, Device device);
void add_measure_checks(std::vector<Check>& all, Device device);
void add_rewiring_checks(std::vector<Check>& all, Device device);
/// Tiny calls that load a GPU's libraries, so that the later calls' times leave that out.
void add_gpu_start(std::vector<Check>& all);
void add_device_arrays(std::vector<Check>& all);

std::vector<Check> all_checks(Device device);

struct Verdict {
  /// NaN where there is no result to measure.
  double error = std::numeric_limits<double>::quiet_NaN();
  /// Why the check failed, if it did.
  std::optional<std::string> failure;
  double seconds = 0;
  double cpu_seconds = 0;
};

/// Makes the call on `context` and judges the result. If `context` is a GPU, also times the call on
/// `cpu`. An exception is not passed on, but recorded as the check's failure.
Verdict run_check(const Check& check, const Context& context, const Context& cpu);

}  // namespace goku::cli::checks
