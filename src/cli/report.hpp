#pragma once

// The --report option.

#include <filesystem>
#include <string>

#include "cli/command.hpp"
#include "cli/job.hpp"
#include "goku/compare.hpp"
#include "goku/io.hpp"

namespace goku::cli {

Option report_option(std::filesystem::path& report);

/// Throws InputError unless `report` is empty, or a page can be written there.
void check_report(const std::filesystem::path& report);

/// The file appears whole or not at all.
void write_page(const std::filesystem::path& path, const std::string& page);

/// The HTML page about the change from `before` to `after`. The nodes are named as in `before`.
std::string make_report(Job& job, const std::string& title, const io::GraphFile& before,
                        const GraphView& after, const Comparison& comparison,
                        const CompareOptions& options);

}  // namespace goku::cli
