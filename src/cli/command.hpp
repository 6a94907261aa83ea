#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "core/options.hpp"
#include "goku/error.hpp"
#include "io/text/text.hpp"

// Commands describe themselves with these types, so that only program.cpp compiles CLI11.
namespace goku::cli {

/// Options that are missing or do not go together. A command throws it before any work.
class UsageError : public InputError {
 public:
  using InputError::InputError;
};

/// Takes an option's text, or throws InputError with what the option expects.
using Setter = std::function<void(const std::string&)>;

struct Option {
  /// "-o,--output", or a name without dashes for a positional argument.
  std::string names;
  /// What the help calls the value. Empty for a flag, which takes none.
  std::string value;
  std::string help;
  Setter set;
  bool required = false;
};

struct Command {
  std::string name;
  std::string help;
  /// A whole command line, which ends the help.
  std::string example;
  /// Their setters write to state that `run` owns.
  std::vector<Option> options;
  std::function<void()> run;
};

/// Commands that share their first word, as in `goku generate grid`.
struct CommandGroup {
  std::string name;
  std::string help;
  std::vector<Command> commands;
};

Command info_command();
Command diagnose_command();
Command recommend_command();
Command rewire_command();
Command sparsify_command();
Command compare_command();
Command likelihood_command();
Command fiedler_command();
Command resistance_command();
Command curvature_command();
Command solve_command();
Command check_command();
CommandGroup generate_commands();

inline Setter set_flag(bool& target, bool value) {
  return [&target, value](const std::string&) { target = value; };
}

Setter set_input(std::filesystem::path& target);
Setter set_output(std::filesystem::path& target);

/// Sets an option. Throws UsageError, which says what the option expects.
void set_option(const Option& option, const std::string& text);

/// Sets `target` to an integer that is written in decimal. CLI11's own conversion would read 010 as
/// 8 and wrap −1 around.
template <class T, class Target>
Setter set_integer(Target& target, T least, T most = std::numeric_limits<T>::max()) {
  return [&target, least, most](const std::string& text) {
    const auto value = io::parse_number<T>(text);
    if (!value || *value < least || *value > most) {
      throw InputError("a whole number from " + std::to_string(least) + " to " +
                       std::to_string(most));
    }
    const T number = *value;
    target = number;
  };
}

Setter set_real(double& target, Range range);
Setter set_choice(const Choice& choice);

/// The flags of an option that the library describes. A seed or an array has none.
std::vector<Option> flags_of(const OptionInfo& option);
void add_flags(std::vector<Option>& options, const OptionList& described);
/// Makes the option of this name also set `given`.
void note_if_given(std::vector<Option>& options, const std::string& name, bool& given);

}  // namespace goku::cli
