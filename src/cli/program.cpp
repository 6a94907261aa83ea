#include "cli/program.hpp"

#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <new>
#include <string>

#include "goku/error.hpp"
#include "goku/version.hpp"
#include "io/files.hpp"
#include "io/interruption.hpp"

namespace goku::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

void add_option(CLI::App& app, const Option& option) {
  if (option.value.empty()) {
    app.add_flag_callback(option.names, [option] { option.set(""); }, option.help);
    return;
  }
  const auto set = [option](const std::string& text) { set_option(option, text); };
  app.add_option_function<std::string>(option.names, set, option.help)
      ->type_name(option.value)
      ->required(option.required);
}

void add_command(CLI::App& parent, const Command& command) {
  CLI::App* app = parent.add_subcommand(command.name, command.help);
  for (const Option& option : command.options) add_option(*app, option);
  app->footer("Example:\n  " + command.example);
  app->callback(command.run);
}

// CLI11's "A subcommand is required" would hide a misspelt one.
void expect_command(CLI::App& app) {
  app.require_subcommand(0, 1);
  app.callback([&app] {
    if (!app.get_subcommands().empty()) return;
    std::string names;
    for (const CLI::App* command : app.get_subcommands({})) {
      names += (names.empty() ? "" : ", ") + command->get_name();
    }
    throw CLI::ValidationError(app.get_name() + " needs one of: " + names);
  });
}

void add_group(CLI::App& parent, const CommandGroup& group) {
  CLI::App* app = parent.add_subcommand(group.name, group.help);
  for (const Command& command : group.commands) add_command(*app, command);
  app->footer("Example:\n  " + group.commands.front().example);
  expect_command(*app);
}

int refuse_usage(const std::exception& error) {
  std::cerr << "goku: error: " << error.what() << "\nRun with --help for the options.\n";
  return kBadUsage;
}

/// Advice to append to an error's message, in terms of the command's flags.
const char* cure_for(InputError::Code code) {
  if (code == InputError::Code::weights) {
    return "; to use its edges alone, leave them out with --unweighted";
  }
  return code == InputError::Code::repeats
             ? "; add them up with --duplicates sum, or take the largest with --duplicates max"
             : "";
}

}  // namespace

Process& process() {
  static Process current;
  return current;
}

int run_program(const Program& program, int argc, char** argv) {
  io::clean_up_on_signals();
  CLI::App app("Graph rewiring for graph neural networks", program.name);
  app.set_version_flag("--version", program.name + " " GOKU_VERSION);
  for (const Command& command : program.commands) add_command(app, command);
  for (const CommandGroup& group : program.groups) add_group(app, group);
  app.footer("Example:\n  " + program.example);
  expect_command(app);
  try {
    process().ranks->together([&] {
      // The output files appear only at the very end, so that even a failure to print the summary
      // leaves none of them.
      io::OutputGroup outputs;
      app.parse(argc, argv);
      outputs.commit();
    });
    return 0;
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    return refuse_usage(error);
  } catch (const UsageError& error) {
    return refuse_usage(error);
  } catch (const std::bad_alloc&) {
    std::cerr << "goku: error: out of memory\n";
  } catch (const InputError& error) {
    std::cerr << "goku: error: " << error.what() << cure_for(error.code()) << "\n";
  } catch (const std::exception& error) {
    std::cerr << "goku: error: " << error.what() << "\n";
  }
  return kFailure;
}

}  // namespace goku::cli
