#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "api/result_fields.hpp"

namespace goku::cli {

std::string format_edge_change(std::int64_t before, std::int64_t added, std::int64_t removed);

/// What a command tells its user: labelled lines for people, or one JSON object.
class Summary {
 public:
  /// A node as its file calls it.
  using NodeId = std::variant<std::uint64_t, std::string>;
  using Intervals = std::map<std::string, std::array<double, 2>>;
  /// JSON has no infinity, so an infinite value is written as null.
  using Value =
      std::variant<std::nullptr_t, bool, std::int64_t, double, std::string,
                   std::vector<std::int32_t>, std::vector<double>, std::vector<StepTime>,
                   std::vector<NodeId>, std::vector<std::array<NodeId, 2>>, SolverReport,
                   std::vector<std::string>, std::vector<Setting>, std::vector<Trial>, Intervals>;

  template <class T>
  static Value or_null(const std::optional<T>& value) {
    return value ? Value(*value) : Value(nullptr);
  }

  /// If `output` is standard output, the lines go to standard error and `json` is an InputError.
  Summary(bool json, const std::filesystem::path& output);

  void add_field(std::string key, Value value);
  /// Adds the fields that api/result_fields.hpp lists for a result.
  template <class Result>
  void add_fields(const Result& result) {
    auto add = [&](const char* key, const auto& value, const char*) {
      if constexpr (requires { value.has_value(); }) {
        add_field(key, or_null(value));
      } else {
        add_field(key, value);
      }
    };
    list_fields(result, add);
  }
  void add_line(std::string label, std::string text);
  /// These add a field and a line of the same name.
  void add_word(const std::string& key, std::string_view word);
  void add_count(const std::string& key, std::int64_t count);
  void add_nodes(std::int64_t before, std::int64_t after);
  void add_degree_gain(std::int64_t gain);
  /// A command that makes several calls reports the solver of the last.
  void set_solver(const SolverReport& solver);
  /// Adds the time of the computation, both as a field and as a line.
  void add_time(double seconds);
  void add_step_times(const std::vector<StepTime>& steps);
  /// Prints at once to standard error each warning that was not printed before, and keeps it for
  /// the JSON.
  void warn(const std::vector<std::string>& warnings);

  void print() const;

 private:
  [[nodiscard]] std::string as_json() const;
  [[nodiscard]] std::string as_text() const;

  bool json_;
  bool output_is_stdout_;
  std::vector<std::pair<std::string, Value>> fields_;
  std::vector<std::pair<std::string, std::string>> lines_;
  std::vector<std::string> warnings_;
};

}  // namespace goku::cli
