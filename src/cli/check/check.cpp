#include "cli/check/check.hpp"

#include <chrono>
#include <cmath>
#include <exception>

#include "cli/check/errors.hpp"

namespace goku::cli::checks {
namespace {

Check::Judge timed_call(const Check& check, const Context& context, double& seconds) {
  const auto start = std::chrono::steady_clock::now();
  Check::Judge judge = check.call(context);
  seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return judge;
}

}  // namespace

std::vector<Check> all_checks(Device device) {
  std::vector<Check> all;
  if (device == Device::cuda) add_gpu_start(all);
  add_solver_checks(all, device);
  add_measure_checks(all, device);
  add_rewiring_checks(all, device);
  if (device == Device::cuda) add_device_arrays(all);
  return all;
}

Verdict run_check(const Check& check, const Context& context, const Context& cpu) {
  Verdict verdict;
  try {
    const Check::Judge judge = timed_call(check, context, verdict.seconds);
    verdict.cpu_seconds = verdict.seconds;
    if (context.device() == Device::cuda) timed_call(check, cpu, verdict.cpu_seconds);
    verdict.error = judge();
    require(!std::isnan(verdict.error), "the result is not a number");
    require(verdict.error <= check.tolerance, "the error is above the tolerance");
  } catch (const std::exception& error) {
    verdict.failure = error.what();
  }
  return verdict;
}

}  // namespace goku::cli::checks
