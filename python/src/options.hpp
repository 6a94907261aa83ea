#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "arrays.hpp"
#include "goku/rewire.hpp"

namespace goku::python {

inline const char* expected(bool) { return "True or False"; }
inline const char* expected(double) { return "a number"; }
inline const char* expected(int) { return "an integer of 32 bits"; }
inline const char* expected(std::int64_t) { return "an integer of 64 bits"; }
inline const char* expected(std::uint64_t) { return "an integer from 0 to 2**64 - 1"; }
inline const char* expected(std::string_view) { return "a string"; }

template <class T>
const char* expected(const std::optional<T>&) {
  return expected(T());
}

/// Sets `field` to the keyword option `key`, unless that is absent or None.
template <class T>
void read_option(const nb::dict& options, const char* key, T& field) {
  if (!options.contains(key)) return;
  const nb::object value = options[key];
  if (value.is_none() || nb::try_cast(value, field)) return;
  const std::string message =
      std::string(key) + " must be " + expected(field) + ", not " + nb::repr(value).c_str();
  throw nb::type_error(message.c_str());
}

/// The one of `choices` that name() calls `text`. `what` is for the error.
template <class Choices>
auto named(const Choices& choices, std::string_view text, const char* what) {
  std::string names;
  for (const auto& choice : choices) {
    if (name(choice) == text) return choice;
    names.append(names.empty() ? "" : ", ").append(name(choice));
  }
  throw InputError("there is no " + std::string(what) + " '" + std::string(text) +
                   "'; choose from " + names);
}

template <class Choices, class T>
void read_choice(const nb::dict& options, const char* key, const Choices& choices, T& field) {
  std::string_view text = name(field);
  read_option(options, key, text);
  field = named(choices, text, key);
}

inline void read_option(const nb::dict& options, const char* key, Guide& field) {
  read_choice(options, key, std::array{Guide::fiedler, Guide::resistance}, field);
}

/// The array is not copied, so `options` must outlive the use of `field`.
inline void read_option(const nb::dict& options, const char* key, RealPointer& field) {
  if (!options.contains(key) || options[key].is_none()) return;
  field = reals(nb::cast<Input>(options[key], /*convert=*/false));
}

}  // namespace goku::python
