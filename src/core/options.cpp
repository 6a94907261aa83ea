#include "core/options.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "goku/error.hpp"

namespace goku {
namespace {

/// Whole numbers keep all their digits.
std::string number_text(double value) {
  return std::abs(value) < 1e15 && value == std::trunc(value) ? text(Index(value)) : text(value);
}

template <class T>
std::optional<T> value_of(const T* field) {
  return *field;
}

template <class T>
std::optional<T> value_of(const std::optional<T>* field) {
  return *field;
}

/// Empty unless the field is a number or a flag, and is set.
std::optional<double> number_of(const OptionInfo& option) {
  return std::visit(
      []<class Field>(const Field& field) -> std::optional<double> {
        if constexpr (std::is_pointer_v<Field>) return value_of(field);
        return std::nullopt;
      },
      option.field);
}

}  // namespace

bool Range::holds(double value) const {
  return (excludes_least ? value > least : value >= least) &&
         (excludes_most ? value < most : value <= most);
}

std::string Range::words() const {
  const std::string floor = text(excludes_least ? "above " : "at least ", number_text(least));
  if (std::isinf(most)) return excludes_most ? text("finite and ", floor) : floor;
  if (!excludes_least && !excludes_most) {
    return text("from ", number_text(least), " to ", number_text(most));
  }
  return text(floor, excludes_most ? " and below " : " and at most ", number_text(most));
}

bool Choice::set(std::string_view text) const {
  const auto found = std::ranges::find(names, text);
  if (found != names.end()) choose(found - names.begin());
  return found != names.end();
}

std::string Choice::words() const {
  std::string list(names.front());
  for (std::size_t i = 1; i < names.size(); ++i) {
    list += text(i + 1 < names.size() ? ", " : " or ", names[i]);
  }
  return list;
}

std::string OptionInfo::value_text() const {
  if (const auto* choice = std::get_if<Choice>(&field)) return std::string(choice->chosen);
  const std::optional<double> number = number_of(*this);
  return number ? number_text(*number) : "";
}

std::string OptionInfo::help_with_default() const {
  const std::string value = std::holds_alternative<bool*>(field) ? "" : value_text();
  return value.empty() ? help : text(help, " (default ", value, ")");
}

void check_ranges(const OptionList& options) {
  for (const OptionInfo& option : options) {
    if (const auto number = number_of(option); number && !option.range.holds(*number)) {
      throw InputError(
          text(option.name, " must be ", option.range.words(), ", not ", option.value_text()));
    }
  }
}

}  // namespace goku
