#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/partitioning.hpp"
#include "core/ranks.hpp"

namespace goku::cli {

/// The ranks that this process runs among. A process is a single rank unless goku-mpi sets these
/// fields.
struct Process {
  std::shared_ptr<Ranks> ranks = std::make_shared<Ranks>();
  std::function<Context(const ContextOptions&)> make_context = [](const ContextOptions& options) {
    return Context(options);
  };
  /// Only goku-mpi sets this field.
  std::optional<Partitioning> partitioning = std::nullopt;
};

Process& process();

struct Program {
  std::string name;
  std::string example;
  std::vector<Command> commands;
  std::vector<CommandGroup> groups = {};
};

/// Runs the command that the arguments name, reports any error, and returns the exit status.
int run_program(const Program& program, int argc, char** argv);

}  // namespace goku::cli
