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

/// How this process was started: alone, unless goku-mpi says otherwise.
struct Process {
  std::shared_ptr<Ranks> ranks = std::make_shared<Ranks>();
  std::function<Context(const ContextOptions&)> make_context = [](const ContextOptions& options) {
    return Context(options);
  };
  /// Only goku-mpi has it.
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
