#include "cli/method_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rewire/catalog.hpp"

namespace goku::cli {
namespace {

/// The flags that set `method`'s options.
std::vector<Option> flags_of_method(MethodOptions& method, MethodArguments& arguments) {
  std::vector<Option> flags;
  for (const OptionInfo& option : method_options(method)) {
    if (!option.applies) continue;
    for (const Option& flag : flags_of(option)) flags.push_back(flag);
    if (!std::holds_alternative<NodeArray>(option.field)) continue;
    arguments.array_flag = fmt::format("--{}", option.name);
    flags.push_back({arguments.array_flag, "FILE",
                     fmt::format("{}, in a format of --features", option.help),
                     set_input(arguments.array)});
  }
  return flags;
}

/// For one flag, each of its help texts with the methods that use that text.
using Uses = std::map<std::string, std::vector<std::string_view>>;

}  // namespace

void add_method_options(std::vector<Option>& options, MethodArguments& arguments) {
  std::vector<std::string_view> names;
  std::vector<Option> flags;
  std::map<std::string, Uses> uses;
  for (MethodOptions& method : all_methods()) {
    names.push_back(name(method));
    MethodArguments unused;
    for (const Option& flag : flags_of_method(method, unused)) {
      if (!uses.contains(flag.names)) flags.push_back(flag);
      uses[flag.names][flag.help].push_back(name(method));
    }
  }
  const std::string list = fmt::format("one of {}", fmt::join(names, ", "));
  options.push_back({"--method", "M", "The method (default goku): " + list,
                     [&arguments, list](const std::string& text) {
                       if (!method_named(text)) throw InputError(list);
                       arguments.method = text;
                     }});
  for (const Option& flag : flags) {
    std::vector<std::string> lines;
    for (const auto& [help, methods] : uses[flag.names]) {
      lines.push_back(fmt::format("{}: {}", fmt::join(methods, ", "), help));
    }
    options.push_back(
        {flag.names, flag.value, fmt::format("{}", fmt::join(lines, "\n")),
         [&arguments, flag](const std::string& text) { arguments.given[flag.names] = text; }});
  }
}

MethodOptions choose_method(MethodArguments& arguments, std::uint64_t seed) {
  MethodOptions method = *method_named(arguments.method);
  const std::vector<Option> flags = flags_of_method(method, arguments);
  for (const auto& [name, text] : arguments.given) {
    const auto flag = std::ranges::find(flags, name, &Option::names);
    if (flag == flags.end()) {
      throw UsageError(fmt::format("--method {} takes no {}; --help says which methods do",
                                   arguments.method, name));
    }
    const std::string rival = name == "--converged" ? "--power-steps" : "--no-" + name.substr(2);
    if (arguments.given.contains(rival)) {
      throw UsageError(fmt::format("{} and {} do not go together", name, rival));
    }
    set_option(*flag, text);
  }
  for (const OptionInfo& option : method_options(method)) {
    if (Key* const* field = std::get_if<Key*>(&option.field)) **field = seed;
  }
  return method;
}

std::vector<double> pass_node_array(const MethodArguments& arguments, const io::FeatureFile& table,
                                    MethodOptions& options) {
  if (arguments.array.empty()) return {};
  std::vector<double> values;
  options = with_node_arrays(options, [&](const char* name, RealPointer, Index columns) {
    if (table.columns != columns) {
      throw InputError(fmt::format("{}: {} need {} columns, not {}", arguments.array.string(), name,
                                   columns, table.columns));
    }
    values = table.dense();
    return values.data();
  });
  return values;
}

}  // namespace goku::cli
