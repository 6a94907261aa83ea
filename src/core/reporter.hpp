#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "goku/context.hpp"
#include "goku/error.hpp"

namespace goku {

/// Tells the caller's callback which step a call is at, and ends the call if the callback asks.
class Reporter {
 public:
  /// Opens and closes a range of a profiler, for each step.
  struct Ranges {
    void (*open)(const char*);
    void (*close)();
  };

  explicit Reporter(std::function<bool(const Progress&)> callback, Ranges ranges = {})
      : callback_(std::move(callback)), ranges_(ranges) {}

  /// Starts a step. `step` must be a string literal, since the text is not copied.
  void enter(std::string_view step) {
    leave();
    progress_.step = step;
    if (ranges_.open != nullptr) {
      ranges_.open(std::string(step).c_str());
      is_in_range_ = true;
    }
    tick();
  }

  /// Ends the last step of a call.
  void leave() {
    if (std::exchange(is_in_range_, false)) ranges_.close();
  }

  void tick() const {
    if (callback_ && !callback_(progress_)) throw CancelledError("cancelled");
  }

 private:
  std::function<bool(const Progress&)> callback_;
  Ranges ranges_;
  bool is_in_range_ = false;
  Progress progress_;
};

}  // namespace goku
