#pragma once

#include <functional>
#include <string_view>
#include <utility>

#include "goku/context.hpp"
#include "goku/error.hpp"

namespace goku {

/// Tells the caller's callback where a call is, and ends the call if it asks.
class Reporter {
 public:
  explicit Reporter(std::function<bool(const Progress&)> callback)
      : callback_(std::move(callback)) {}

  /// `step` is a literal.
  void enter(std::string_view step) {
    progress_.step = step;
    tick();
  }

  void tick() const {
    if (callback_ && !callback_(progress_)) throw CancelledError("cancelled");
  }

 private:
  std::function<bool(const Progress&)> callback_;
  Progress progress_;
};

}  // namespace goku
