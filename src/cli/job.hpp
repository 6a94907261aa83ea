#pragma once

#include <chrono>
#include <filesystem>
#include <string>

#include "cli/common_options.hpp"
#include "cli/program.hpp"
#include "cli/progress_line.hpp"
#include "cli/summary.hpp"
#include "goku/context.hpp"

namespace goku::cli {

/// One run of a command that computes: its device, its clock and its summary.
class Job {
 public:
  /// Starts the device. `output` is empty for a command that writes no file.
  explicit Job(const CommonOptions& common, const std::filesystem::path& output = {})
      : threads_(common.context.threads),
        summary_(common.json, output),
        context_(process().make_context(with_progress(common.context))) {}

  Summary& summary() { return summary_; }
  /// Of several ranks, only the first writes files and the summary.
  static bool writes() { return process().ranks->rank == 0; }

  /// Returns `call(context)`, whose time counts as computation, and passes on its warnings and its
  /// solver's report.
  template <class Call>
  auto compute(Call call) {
    // Other ranks may still be reading.
    process().ranks->meet(kStart);
    const auto start = std::chrono::steady_clock::now();
    auto result = call(context_);
    progress_.clear();
    if (elapsed_.count() == 0) summary_.add_word("device", name(context_.last_device()));
    elapsed_ += std::chrono::steady_clock::now() - start;
    if constexpr (requires { result.report; }) {
      pass_on(result.report);
    } else {
      pass_on(result);
    }
    return result;
  }

  /// Like compute(), for side work such as a report. The work is not timed, and its warnings are
  /// dropped, since they repeat those of the command's own work.
  template <class Call>
  auto compute_aside(Call call) {
    auto result = call(context_);
    progress_.clear();
    return result;
  }

  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] double seconds() const { return elapsed_.count(); }

  /// Prints the summary, with the time last.
  void finish() {
    summary_.add_time(seconds());
    if (writes()) summary_.print();
  }

 private:
  static constexpr Key kStart = 10;

  template <class Report>
  void pass_on(const Report& report) {
    summary_.warn(report.warnings);
    if constexpr (requires { report.solver; }) summary_.set_solver(report.solver);
  }

  ContextOptions with_progress(ContextOptions options) {
    options.progress = [this](const Progress& progress) {
      if (writes()) progress_.show(progress.step);
      return true;
    };
    return options;
  }

  int threads_;
  Summary summary_;
  ProgressLine progress_;
  Context context_;
  std::chrono::duration<double> elapsed_{};
};

}  // namespace goku::cli
