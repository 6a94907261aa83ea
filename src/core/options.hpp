#pragma once

// Options as data. The library's checks, the command's flags and help, and Python's keywords all
// follow from these descriptions.

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/types.hpp"
#include "goku/array.hpp"

namespace goku {

/// The numbers that an option accepts. NaN is never accepted.
struct Range {
  double least = -kInfinity;
  double most = kInfinity;
  bool excludes_least = false;
  bool excludes_most = false;

  [[nodiscard]] bool holds(double value) const;
  /// Describes the range for a message, as in "from 0 to 1".
  [[nodiscard]] std::string words() const;
};

/// An option whose type is an enumeration. Each value is chosen by its name().
struct Choice {
  std::vector<std::string_view> names;
  std::string_view chosen;
  std::function<void(std::size_t)> choose;

  template <class T>
  Choice(T& field, const std::vector<T>& values)
      : chosen(name(field)), choose([&field, values](std::size_t i) { field = values[i]; }) {
    for (const T value : values) names.push_back(name(value));
  }
  /// Chooses the value that has this name. Returns false if there is no such value.
  [[nodiscard]] bool set(std::string_view text) const;
  /// Lists the names for a message, as in "a, b or c".
  [[nodiscard]] std::string words() const;
};

/// An array with this many numbers for each node.
struct NodeArray {
  RealPointer* values;
  Index columns;
};

/// One field of a struct of options. Its default is the struct's.
struct OptionInfo {
  /// The option's name in C++ and in Python. The flag has the same name, with - in place of _.
  const char* name;
  std::variant<bool*, std::optional<bool>*, Index*, std::optional<Index>*, double*,
               std::optional<double>*, Key*, Choice, NodeArray>
      field;
  /// The help text. It should mention the default only where the default is not a plain value.
  const char* help;
  Range range = {};
  /// False where a method shares its struct with others, and must leave this field alone.
  bool applies = true;

  /// The field's value as text. It is empty for an optional or an array that is not set.
  [[nodiscard]] std::string value_text() const;
  /// The help text with the default added. The struct must still hold its default values.
  [[nodiscard]] std::string help_with_default() const;
};

/// Whether an alternative of OptionInfo::field points to a T, or to an optional one.
template <class Field, class T>
inline constexpr bool kHolds =
    std::is_same_v<Field, T*> || std::is_same_v<Field, std::optional<T>*>;

using OptionList = std::vector<OptionInfo>;

inline OptionInfo seed_info(Key& seed) { return {"seed", &seed, "the seed of the random numbers"}; }

/// Throws InputError for the first value that is out of its range.
void check_ranges(const OptionList& options);

}  // namespace goku
