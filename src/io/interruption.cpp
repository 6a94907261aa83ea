#include "io/interruption.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace goku::io {
namespace {

// A signal handler may neither lock nor allocate, so this list only grows, and its slots are
// reused.
struct Slot {
  std::atomic<const char*> path;
  Slot* next;
};
std::atomic<Slot*> watched;

bool replace_watched(const char* from, const char* to) {
  for (Slot* slot = watched; slot != nullptr; slot = slot->next) {
    if (const char* expected = from; slot->path.compare_exchange_strong(expected, to)) return true;
  }
  return false;
}

std::mutex holder;
/// A bit for each signal that arrived while a HeldSignals existed.
std::atomic<unsigned> waiting;
// Whether a HeldSignals exists. A signal handler may already be running on another thread when one
// is made. The handler sets `ending` and then reads `holding`, and HeldSignals does the reverse, so
// that files are never removed while others are being renamed.
std::atomic<bool> holding;
/// The signal that is ending the program, or 0.
std::atomic<int> ending;

void let_wait(int signal) { waiting |= 1U << unsigned(signal); }

void remove_watched_and_end(int signal) {
  ending = signal;
  while (holding) {
  }
  for (const Slot* slot = watched; slot != nullptr; slot = slot->next) {
    if (const char* path = slot->path) unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void clean_up_on_signals() {
  for (const int signal : kEndingSignals) {
    // A signal that nohup or a shell has set to be ignored stays ignored.
    if (std::signal(signal, SIG_IGN) != SIG_IGN) std::signal(signal, remove_watched_and_end);
  }
  std::signal(SIGXFSZ, SIG_IGN);
}

void watch_temporary(const char* path) {
  if (!replace_watched(nullptr, path)) watched = new Slot{path, watched};
}

void stop_watching(const char* path) { replace_watched(path, nullptr); }

HeldSignals::HeldSignals() : lock_(holder) {
  struct sigaction wait{};
  wait.sa_handler = let_wait;
  wait.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < usual_.size(); ++i) sigaction(kEndingSignals[i], &wait, &usual_[i]);
  holding = true;
  if (ending == 0) return;
  holding = false;
  remove_watched_and_end(ending);
}

HeldSignals::~HeldSignals() {
  holding = false;
  for (std::size_t i = 0; i < usual_.size(); ++i) sigaction(kEndingSignals[i], &usual_[i], nullptr);
  const unsigned arrived = waiting.exchange(0);
  for (const int signal : kEndingSignals) {
    if ((arrived >> unsigned(signal) & 1U) != 0) std::raise(signal);
  }
}

}  // namespace goku::io
