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

void remove_watched_and_end(int signal) {
  for (const Slot* slot = watched; slot != nullptr; slot = slot->next) {
    if (const char* path = slot->path) unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void clean_up_on_signals() {
  for (const int signal : {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM}) {
    // What nohup or a shell has turned off stays off.
    if (std::signal(signal, SIG_IGN) != SIG_IGN) std::signal(signal, remove_watched_and_end);
  }
  std::signal(SIGXFSZ, SIG_IGN);
}

void watch_temporary(const char* path) {
  if (!replace_watched(nullptr, path)) watched = new Slot{path, watched};
}

void stop_watching(const char* path) { replace_watched(path, nullptr); }

}  // namespace goku::io
