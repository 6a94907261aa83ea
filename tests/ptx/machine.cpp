#include "tests/ptx/machine.hpp"

#include <cxxabi.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <memory>
#include <string_view>

#include "tests/ptx/call.hpp"
#include "tests/ptx/launch.hpp"

namespace goku::ptx {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Explains a crash that comes from the host's use of a device address. No host page can have such
/// an address, and x86 reports the access with the code SI_KERNEL.
void explain_signal(int signal, siginfo_t* info, void*) {
  if (info->si_code == SI_KERNEL || is_global(reinterpret_cast<Address>(info->si_addr))) {
    constexpr std::string_view kMessage = "ptx: host access to device memory\n";
    [[maybe_unused]] const auto written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  }
  raise(signal);
}

[[gnu::constructor]] void watch_the_host() {
  struct sigaction action{};
  action.sa_sigaction = explain_signal;
  action.sa_flags = SA_SIGINFO | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS}) sigaction(signal, &action, nullptr);
}

[[gnu::destructor]] void write_counts() {
  const std::string file = variable("GOKU_PTX_COUNTS");
  if (file.empty()) return;
  const Counts& seen = counts();
  std::ofstream out(file);
  out << R"({"kernels": )" << seen.kernels << R"(, "synchronizations": )" << seen.synchronizations
      << R"(, "allocations": )" << seen.allocations << R"(, "peak_bytes": )" << seen.peak_bytes
      << R"(, "bytes_moved": )" << seen.bytes_moved << R"(, "replayed_kernels": )"
      << seen.replayed_kernels << R"(, "sectors": )" << seen.sectors << R"(, "longest_path": )"
      << seen.longest_path << "}\n";
  if (!out.flush()) fault("cannot write GOKU_PTX_COUNTS, ", file);
}

[[gnu::destructor]] void write_profile() {
  const std::string file = variable("GOKU_PTX_PROFILE");
  if (file.empty()) return;
  std::ofstream out(file);
  out << "launches\tsectors\tfewest_sectors\tlongest_path\tserial_"
         "instructions\tinstructions\tkernel\n";
  for (const auto& [name, own] : kernel_counts()) {
    for (const std::int64_t count : {own.launches, own.sectors, own.fewest_sectors,
                                     own.longest_path, own.serial_instructions, own.instructions}) {
      out << count << '\t';
    }
    out << brief(name) << '\n';
  }
  if (!out.flush()) fault("cannot write GOKU_PTX_PROFILE, ", file);
}

}  // namespace

std::map<std::string, KernelCounts>& kernel_counts() {
  // It is never destroyed, since the profile is written after static objects are.
  static auto* const all = new std::map<std::string, KernelCounts>;
  return *all;
}

Settings& settings() {
  static Settings current{.checks = variable("GOKU_PTX_CHECKS") != "0",
                          .backward = variable("GOKU_PTX_BACKWARD") == "1",
                          .broken = variable("GOKU_PTX_BROKEN")};
  return current;
}

Counts& counts() {
  static Counts current;
  return current;
}

std::unique_lock<std::recursive_mutex> lock_machine() {
  static std::recursive_mutex mutex;
  return std::unique_lock(mutex);
}

void report_fault(const std::string& message) {
  std::cerr << "ptx: " << message << '\n' << describe_running_instruction();
  std::abort();
}

std::string demangled(const std::string& name) {
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return plain ? plain.get() : name;
}

std::string brief(const std::string& mangled) {
  std::string name = demangled(mangled);
  for (std::size_t close = 0; (close = name.find(')')) != std::string::npos;) {
    const std::size_t open = name.rfind('(', close);
    name.erase(open, close + 1 - open);
  }
  for (std::size_t at = 0; (at = name.find("goku::cuda::")) != std::string::npos;)
    name.erase(at, 12);
  return name;
}

}  // namespace goku::ptx
