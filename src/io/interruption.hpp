#pragma once

#include <array>
#include <csignal>
#include <mutex>

namespace goku::io {

/// Makes Ctrl-C and the other kEndingSignals remove the watched files before they end the program.
/// Also makes exceeding the limit on file size a failed write, and not a fatal signal. A program
/// calls this function once, at its start.
void clean_up_on_signals();

/// `path` must stay valid until it is passed to stop_watching.
void watch_temporary(const char* path);
void stop_watching(const char* path);

inline constexpr std::array kEndingSignals = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};

/// While a HeldSignals exists, the kEndingSignals are held back, whichever thread they reach. Its
/// destructor restores the usual handlers and raises the signals that arrived.
class HeldSignals {
 public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals();

 private:
  std::scoped_lock<std::mutex> lock_;
  std::array<struct sigaction, kEndingSignals.size()> usual_{};
};

}  // namespace goku::io
