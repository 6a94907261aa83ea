// A library that measure.py preloads into each process of a run, to learn what the process used.

#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <string>

// A rank that waits in Open MPI polls and yields in turn. If it sleeps in place of yielding, its
// waits take almost no CPU time, and the time that is left is its work and its messages.
extern "C" int sched_yield() { return usleep(300); }

namespace {

/// The number after `key` in a file of /proc.
double read_figure(const char* path, const std::string& key) {
  std::ifstream file(path);
  for (std::string word; file >> word && word != key;) {
  }
  double value = 0;
  file >> value;
  return value;
}

/// Appends the CPU seconds, the peak bytes and the bytes written to the file that GOKU_METER names.
[[gnu::destructor]] void report() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const auto seconds = [](timeval time) {
    return double(time.tv_sec) + 1e-6 * double(time.tv_usec);
  };
  std::ofstream(std::getenv("GOKU_METER"), std::ios::app)
      << seconds(usage.ru_utime) + seconds(usage.ru_stime) << ' '
      << 1024 * read_figure("/proc/self/status", "VmHWM:") << ' '
      << read_figure("/proc/self/io", "wchar:") << '\n';
}

}  // namespace
