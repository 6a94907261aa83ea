#pragma once

#include <exception>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "core/types.hpp"
#include "goku/context.hpp"
#include "goku/error.hpp"

namespace goku {

/// The processes that share some work. This class is one alone, and src/mpi derives the other kind.
///
/// All ranks make the same calls in the same order, and each call starts with a meeting. A rank
/// that throws out of together() ends the others' next meeting with its error.
class Ranks {
 public:
  virtual ~Ranks() = default;

  /// Throws if a rank has failed, or brings another fingerprint of its work.
  virtual void meet(Key /*fingerprint*/) {}
  /// Adds up host arrays, in place.
  virtual void sum(std::span<double> /*values*/) {}
  /// Makes each value the largest of the ranks' values.
  virtual void largest(std::span<double> /*values*/) {}
  /// Adds up arrays on the GPUs. False if they are not linked, and nothing was done.
  virtual bool sum_on_gpus(double* /*values*/, Index /*count*/, Stream /*stream*/) { return false; }
  /// The lowest rank's text that is not empty.
  virtual std::string first_text(const std::string& own) { return own; }
  /// Hands rank 0 every rank's bytes in turn, in pieces.
  virtual void gather(std::string_view own, const std::function<void(std::string_view)>& take) {
    take(own);
  }

  /// For a failure that the others cannot be told of. It ends them all.
  [[noreturn]] virtual void abort(const std::string& message) { throw DeviceError(message); }

  /// Runs `work`. If it throws on any rank, it throws on all.
  void together(const std::function<void()>& work) {
    try {
      work();
      meet(0);
    } catch (...) {
      fail(std::current_exception());
    }
  }

  int rank = 0;
  int size = 1;

 protected:
  /// Throws the lowest failing rank's error on every rank.
  [[noreturn]] virtual void fail(const std::exception_ptr& error) { std::rethrow_exception(error); }
};

}  // namespace goku
