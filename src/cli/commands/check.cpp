#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <memory>
#include <nlohmann/json.hpp>

#include "backend/cpu/simd.hpp"
#include "backend/cpu/threads.hpp"
#include "cli/check/check.hpp"
#include "cli/command.hpp"
#include "cli/common_options.hpp"
#include "cli/program.hpp"
#include "core/gpu_description.hpp"

namespace goku::cli {
namespace {

using CheckReport = nlohmann::ordered_json;

std::string processor_name() {
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unknown";
}

void describe_machine(CheckReport& report, Device device, int threads) {
  if (device == Device::cuda) {
    const detail::GpuDescription gpu = detail::describe_gpu();
    report["gpu"] = gpu.name;
    report["compute_capability"] = gpu.compute_capability;
    report["gpu_memory"] = gpu.memory;
    report["driver"] = gpu.driver;
    report["toolkit"] = gpu.toolkit;
  }
  constexpr const char* kSimdNames[] = {"baseline", "avx2", "avx512"};
  report["cpu"] = processor_name();
  report["simd"] = kSimdNames[static_cast<int>(cpu::best_simd())];
  report["threads"] = threads > 0 ? threads : cpu::default_threads();
}

/// Opens the device to check. `automatic` is resolved here to a GPU or the CPU, since an automatic
/// context might run these small graphs on the CPU and leave the GPU unchecked.
Context open_device(ContextOptions options, CheckReport& report) {
  if (options.device == Device::automatic) {
    try {
      options.device = Device::cuda;
      return process().make_context(options);
    } catch (const DeviceError& error) {
      report["why_no_gpu"] = error.what();
      options.device = Device::cpu;
    }
  }
  return process().make_context(options);
}

void print_heading(std::ostream& out, const CheckReport& report, bool on_gpu) {
  for (const auto& [key, value] : report.items()) {
    std::string label = key;
    std::ranges::replace(label, '_', ' ');
    const std::string text = key == "gpu_memory"
                                 ? fmt::format("{:.1f} GiB", value.get<double>() / 0x1p30)
                             : value.is_string() ? value.get<std::string>()
                                                 : value.dump();
    out << fmt::format("{:18}  {}\n", label, text);
  }
  out << fmt::format("\n{:34}{:11}{:>9}{:>11}{}{:>9}\n", "check", "against", "error", "tolerance",
                     on_gpu ? "  cuda ms" : "", "cpu ms");
}

void print_verdict(std::ostream& out, const checks::Check& check, const checks::Verdict& verdict,
                   bool on_gpu) {
  out << fmt::format("{:11}{:9.1e}{:11.1e}", check.against, verdict.error, check.tolerance);
  if (on_gpu) out << fmt::format("{:9.1f}", 1000 * verdict.seconds);
  out << fmt::format("{:9.1f}  {}\n", 1000 * verdict.cpu_seconds,
                     verdict.failure ? "WRONG: " + *verdict.failure : "ok");
}

void check_machine(const CommonOptions& common) {
  const auto start = std::chrono::steady_clock::now();
  CheckReport report{{"device", nullptr}};
  const Context context = open_device(common.context, report);
  const Device device = context.device();
  const bool on_gpu = device == Device::cuda;
  const int threads = common.context.threads;
  const Context cpu({.device = Device::cpu, .threads = threads});
  const Context cusparse =
      on_gpu ? process().make_context({.device = device, .product = SparseProduct::cusparse}) : cpu;
  report["device"] = name(device);
  describe_machine(report, device, threads);

  std::ostream table(common.json ? nullptr : std::cout.rdbuf());
  print_heading(table, report, on_gpu);
  const std::vector<checks::Check> all = checks::all_checks(device);
  int failed = 0;
  for (const checks::Check& check : all) {
    // The name comes first, so that a hang or a crash leaves it on the screen.
    table << fmt::format("{:34}", check.name) << std::flush;
    const checks::Verdict verdict =
        run_check(check, check.product == SparseProduct::cusparse ? cusparse : context, cpu);
    print_verdict(table, check, verdict, on_gpu);
    failed += verdict.failure ? 1 : 0;
    report["checks"].push_back(
        {{"name", check.name},
         {"against", check.against},
         {"error", verdict.error},
         {"tolerance", check.tolerance},
         {"seconds", verdict.seconds},
         {"cpu_seconds", verdict.cpu_seconds},
         {"failure", verdict.failure ? CheckReport(*verdict.failure) : nullptr}});
  }
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  report["failed"] = failed;
  report["seconds"] = elapsed.count();
  table << fmt::format("\n{} of {} checks passed in {:.1f} s\n", std::ssize(all) - failed,
                       all.size(), elapsed.count());
  if (common.json) {
    std::cout << report.dump(-1, ' ', false, CheckReport::error_handler_t::replace) << '\n';
  }
  if (!(common.json ? std::cout : table).flush()) throw Error("cannot write the summary");
  if (failed > 0) {
    throw Error(fmt::format("{} of {} checks failed on {}", failed, all.size(), name(device)));
  }
}

}  // namespace

Command check_command() {
  const auto common = std::make_shared<CommonOptions>();
  return {.name = "check",
          .help = "Check that every call gives right results on this machine",
          .example = "goku check --device cuda",
          .options = {{.names = "--device",
                       .value = "D",
                       .help = "auto (default: a GPU if one can be used), cpu or cuda",
                       .set = set_choice(Choice(common->context.device,
                                                {Device::automatic, Device::cpu, Device::cuda}))},
                      threads_option(*common),
                      json_option(*common)},
          .run = [common] { check_machine(*common); }};
}

}  // namespace goku::cli
