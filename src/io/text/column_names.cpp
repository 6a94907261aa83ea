#include "io/text/column_names.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string>

#include "io/text/text.hpp"

namespace goku::io {
namespace {

bool is_one_of(std::string_view name, std::string_view ignored,
               std::initializer_list<std::string_view> words) {
  std::string bare = lower_case(name);
  std::erase_if(bare, [&](char c) { return ignored.find(c) != std::string_view::npos; });
  return std::ranges::find(words, bare) != words.end();
}

}  // namespace

bool names_an_end(std::string_view name) {
  return is_one_of(
      name, " _-.12",
      {"source",      "target", "from",       "to",      "src",  "dst",      "dest",
       "destination", "u",      "v",          "id",      "node", "nodeid",   "nodea",
       "nodeb",       "name",   "vertex",     "head",    "tail", "sourceid", "targetid",
       "fromnode",    "tonode", "fromnodeid", "tonodeid"});
}

bool names_both_ends(const Fields& names) {
  return names.size() >= 2 && names_an_end(names[0]) && names_an_end(names[1]);
}

bool names_weights(std::string_view name) {
  const std::string lower = lower_case(name);
  return lower == "w" ||
         std::ranges::any_of(std::array{"weight", "value", "conductance"}, [&](const char* word) {
           return lower.find(word) != std::string::npos;
         });
}

bool names_nodes(std::string_view name) {
  return is_one_of(name, " _-.", {"id", "node", "nodeid", "name", "vertex"});
}

bool names_labels(std::string_view name) {
  return is_one_of(name, "", {"label", "labels", "class", "category", "target"});
}

}  // namespace goku::io
