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

/// The processes that share some work. This base class is a single process, and src/mpi derives the
/// class for several.
/// All ranks make the same calls in the same order, and each call starts with a meeting, at which
/// the ranks wait for each other. If a rank throws out of together(), the other ranks throw its
/// error at their next meeting.
class Ranks {
 public:
  virtual ~Ranks() = default;

  /// Waits for the other ranks. Throws if a rank has failed, or if the ranks' fingerprints of their
  /// work differ.
  virtual void meet(Key /*fingerprint*/) {}
  /// Adds up host arrays, in place.
  virtual void sum(std::span<double> /*values*/) {}
  /// Makes each value the largest of the ranks' values.
  virtual void largest(std::span<double> /*values*/) {}
  /// Sets each bit that is set on any rank.
  virtual void unite(std::span<Key> /*bits*/) {}
  /// Adds up arrays on the GPUs. Returns false, and does nothing, if the GPUs are not linked.
  virtual bool sum_on_gpus(double* /*values*/, Index /*count*/, Stream /*stream*/) { return false; }
  /// Returns the text of the lowest rank whose text is not empty.
  virtual std::string first_text(const std::string& own) { return own; }
  /// Hands rank 0 every rank's bytes in turn, in pieces.
  virtual void gather(std::string_view own, const std::function<void(std::string_view)>& take) {
    take(own);
  }

  /// Ends every rank. Use it for a failure that the other ranks cannot be told about.
  [[noreturn]] virtual void abort(const std::string& message) { throw DeviceError(message); }

  /// Runs `work`. If `work` throws on any rank, this function throws on every rank.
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
