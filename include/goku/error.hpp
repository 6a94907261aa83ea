#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace goku {

/// The base of every exception that goku throws, apart from std::bad_alloc.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A graph, a file or an option is invalid, or past a documented limit.
class InputError : public Error {
 public:
  /// The kind of fault, where an option can cure it. The message says what is wrong, and the
  /// command and the Python package each add the option's name as they spell it.
  enum class Code : std::uint8_t {
    other,
    /// The call cannot take these weights, but could take the edges without them.
    weights,
    /// Weighted entries repeat in one direction, and no rule says how to combine them.
    repeats,
    /// The message names a flag of the command, which is a field of io::ReadOptions.
    reading_flag
  };

  explicit InputError(const std::string& message, Code code = Code::other)
      : Error(message), code_(code) {}

  [[nodiscard]] Code code() const { return code_; }

 private:
  Code code_;
};

/// The device that was asked for is missing, out of memory, or has failed.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// An iteration did not reach its tolerance. No partial result is returned.
class ConvergenceError : public Error {
 public:
  using Error::Error;
};

/// The context's progress callback returned false. The context can be used again.
class CancelledError : public Error {
 public:
  using Error::Error;
};

}  // namespace goku
