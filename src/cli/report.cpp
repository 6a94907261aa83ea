#include "cli/report.hpp"

#include "io/files.hpp"
#include "page/pages.hpp"

namespace goku::cli {

Option report_option(std::filesystem::path& report) {
  return {.names = "--report",
          .value = "PAGE.html",
          .help = "Also write a page that shows it all, with a drawing",
          .set = set_output(report)};
}

void check_report(const std::filesystem::path& report) {
  if (report.empty()) return;
  if (const std::string extension = io::extension_of(report);
      extension != ".html" && extension != ".htm") {
    throw InputError(report.string() + ": a report's name ends in .html");
  }
  io::check_writable(report);
}

void write_page(const std::filesystem::path& path, const std::string& page) {
  io::OutputFile report(path);
  report.write(page);
  report.commit();
}

std::string make_report(Job& job, const std::string& title, const io::GraphFile& before,
                        const GraphView& after, const Comparison& comparison,
                        const CompareOptions& options) {
  const auto resistances = [&](const GraphView& graph) {
    return job.compute_aside([&](const Context& context) {
      return effective_resistance(context, graph, {.seed = options.seed});
    });
  };
  const auto diagnosis = [&](const GraphView& graph) {
    return diagnose(Context({.device = Device::cpu, .threads = job.threads()}), graph,
                    {.seed = options.seed});
  };
  return page::render({.title = title,
                       .comparison = comparison,
                       .before = resistances(before.view()),
                       .after = resistances(after),
                       .diagnosis_before = diagnosis(before.view()),
                       .diagnosis_after = diagnosis(after),
                       .name = [&](std::int64_t node) { return before.name(node); }});
}

}  // namespace goku::cli
