#pragma once

#include <algorithm>
#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include "goku/rewire.hpp"

namespace goku {

/// Charges the time since the last lap to a named step.
class StepClock {
 public:
  StepClock() = default;
  explicit StepClock(std::vector<StepTime> earlier) : times_(std::move(earlier)) {}

  void lap(const std::string& step) {
    const auto now = std::chrono::steady_clock::now();
    auto entry = std::ranges::find(times_, step, &StepTime::step);
    if (entry == times_.end()) entry = times_.insert(entry, {step, 0});
    entry->seconds += std::chrono::duration<double>(now - std::exchange(last_, now)).count();
  }

  [[nodiscard]] const std::vector<StepTime>& times() const { return times_; }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
  std::vector<StepTime> times_;
};

}  // namespace goku
