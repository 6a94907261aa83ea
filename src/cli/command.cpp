#include "cli/command.hpp"

#include <algorithm>
#include <cctype>

#include "cli/program.hpp"

namespace goku::cli {
namespace {

template <class T, class Target>
Setter set_number(Target* target, Range range) {
  return [=](const std::string& text) {
    const auto value = io::parse_number<T>(text);
    if (!value || !range.holds(double(*value))) {
      throw InputError((std::is_integral_v<T> ? "a whole number " : "a number ") + range.words());
    }
    *target = value.value_or(0);
  };
}

}  // namespace

Setter set_output(std::filesystem::path& target) {
  return [&target](const std::string& text) {
    if (text.empty()) throw InputError("a file name");
    target = text;
  };
}

Setter set_input(std::filesystem::path& target) {
  return [&target](const std::string& text) {
    // mpirun gives standard input to rank 0 alone.
    if ((text == "-" || text == "/dev/stdin") && process().ranks->size > 1) {
      throw InputError("a file when there are several ranks");
    }
    set_output(target)(text);
  };
}

Setter set_real(double& target, Range range) { return set_number<double>(&target, range); }

Setter set_choice(const Choice& choice) {
  return [choice](const std::string& text) {
    if (!choice.set(text)) throw InputError(choice.words());
  };
}

void set_option(const Option& option, const std::string& text) {
  try {
    option.set(text);
  } catch (const InputError& expected) {
    throw UsageError(option.names + " must be " + expected.what() + ", not \"" + text + "\"");
  }
}

std::vector<Option> flags_of(const OptionInfo& option) {
  std::string word = option.name;
  std::ranges::replace(word, '_', '-');
  std::vector<Option> flags;
  const auto add = [&](const char* value, const Setter& set) {
    flags.push_back({"--" + word, value, option.help_with_default(), set});
  };
  std::visit(
      [&]<class Field>(const Field& field) {
        if constexpr (std::is_same_v<Field, Choice>) {
          add("NAME", set_choice(field));
        } else if constexpr (kHolds<Field, Index>) {
          add("N", set_number<Index>(field, option.range));
        } else if constexpr (kHolds<Field, double>) {
          add("X", set_number<double>(field, option.range));
        } else if constexpr (kHolds<Field, bool>) {
          const bool is_on = option.value_text() == "1";
          if (!is_on) add("", [field](const std::string&) { *field = true; });
          if (option.value_text() == "0") return;
          flags.push_back(
              {"--no-" + word, "",
               is_on ? std::string("do not ") + option.help : "the opposite of --" + word,
               [field](const std::string&) { *field = false; }});
        }
      },
      option.field);
  return flags;
}

void add_flags(std::vector<Option>& options, const OptionList& described) {
  for (const OptionInfo& option : described) {
    for (Option& flag : flags_of(option)) {
      flag.help[0] = char(std::toupper(flag.help[0]));
      options.push_back(std::move(flag));
    }
  }
}

void note_if_given(std::vector<Option>& options, const std::string& name, bool& given) {
  Setter& set = std::ranges::find(options, name, &Option::names)->set;
  set = [set, &given](const std::string& text) {
    set(text);
    given = true;
  };
}

}  // namespace goku::cli
