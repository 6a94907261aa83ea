#include "cli/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "goku/error.hpp"
#include "io/files.hpp"

namespace goku::cli {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const std::vector<StepTime>& steps) {
  Json object = Json::object();
  for (const StepTime& step : steps) object[step.step] = step.seconds;
  return object;
}

Json json_of(const SolverReport& solver) {
  Json object;
  auto add = [&](const char* key, const auto& value, const char*) { object[key] = value; };
  list_fields(solver, add);
  return object;
}

Json json_of(const auto& value) { return value; }

Json json_of(const std::vector<Setting>& settings) {
  Json object = Json::object();
  for (const auto& [key, value] : settings) object[key] = value;
  return object;
}

Json json_of(const Trial& trial) {
  Json object;
  auto add = [&](const char* key, const auto& value, const char*) { object[key] = json_of(value); };
  list_fields(trial, add);
  return object;
}

Json json_of(const Summary::NodeId& id) {
  return std::visit([](const auto& held) { return Json(held); }, id);
}

Json json_of(const std::array<Summary::NodeId, 2>& ends) {
  return Json::array({json_of(ends[0]), json_of(ends[1])});
}

template <class T>
Json json_of(const std::vector<T>& items) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(json_of(item));
  return list;
}

std::string format_time(double seconds) {
  return seconds < 1 ? fmt::format("{:.1f} ms", seconds * 1000) : fmt::format("{:.2f} s", seconds);
}

}  // namespace

std::string format_edge_change(std::int64_t before, std::int64_t added, std::int64_t removed) {
  return fmt::format("{} -> {} ({} added, {} removed)", before, before + added - removed, added,
                     removed);
}

Summary::Summary(bool json, const std::filesystem::path& output)
    : json_(json), output_is_stdout_(io::is_standard_output(output)) {
  if (json_ && output_is_stdout_) {
    throw InputError("--json and the output cannot share standard output; name a file with -o");
  }
}

void Summary::add_field(std::string key, Value value) {
  fields_.emplace_back(std::move(key), std::move(value));
}

void Summary::add_line(std::string label, std::string text) {
  lines_.emplace_back(std::move(label), std::move(text));
}

void Summary::add_word(const std::string& key, std::string_view word) {
  add_field(key, std::string(word));
  add_line(key, std::string(word));
}

void Summary::add_count(const std::string& key, std::int64_t count) {
  add_field(key, count);
  add_line(key, std::to_string(count));
}

void Summary::add_nodes(std::int64_t before, std::int64_t after) {
  add_field("nodes", after);
  add_field("added_nodes", after - before);
  add_line("nodes",
           before == after ? std::to_string(after) : fmt::format("{} -> {}", before, after));
}

void Summary::add_degree_gain(std::int64_t gain) {
  add_line("degrees", fmt::format("rose by at most {}", gain));
}

void Summary::set_solver(const SolverReport& solver) {
  add_field("solver", solver);
  std::erase_if(lines_, [](const auto& line) { return line.first == "solver"; });
  if (solver.path == SolverPath::none) return;
  std::string text(name(solver.path));
  if (solver.levels > 0) text += fmt::format(", {} levels", solver.levels);
  if (solver.iterations > 0) text += fmt::format(", {} iterations in all", solver.iterations);
  if (!solver.fallback.empty()) text += ", falling back to " + solver.fallback;
  add_line("solver", text);
}

void Summary::add_time(double seconds) {
  add_field("seconds", seconds);
  add_line("time", format_time(seconds));
}

void Summary::add_step_times(const std::vector<StepTime>& steps) {
  for (const StepTime& step : steps) add_line("  " + step.step, format_time(step.seconds));
}

void Summary::warn(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) {
    if (std::ranges::find(warnings_, warning) != warnings_.end()) continue;
    std::cerr << "goku: warning: " << warning << '\n';
    warnings_.push_back(warning);
  }
}

void Summary::print() const {
  std::ostream& stream = output_is_stdout_ ? std::cerr : std::cout;
  stream << (json_ ? as_json() : as_text()) << std::flush;
  if (!stream) throw Error("cannot write the summary");
}

std::string Summary::as_json() const {
  Json object;
  for (const auto& [key, value] : fields_) {
    object[key] = std::visit([](const auto& held) { return json_of(held); }, value);
  }
  object["warnings"] = warnings_;
  // Warnings hold file names, which need not be UTF-8.
  return object.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string Summary::as_text() const {
  std::size_t width = 0;
  for (const auto& line : lines_) width = std::max(width, line.first.size());
  std::string text;
  for (const auto& [label, value] : lines_) text += fmt::format("{:{}}  {}\n", label, width, value);
  return text;
}

}  // namespace goku::cli
