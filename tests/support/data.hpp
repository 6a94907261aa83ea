#pragma once

// Real graphs, which are not part of the project. They are looked for in the folder that the
// environment variable GOKU_DATA_DIR names, or else in the build's GOKU_DATA_DIR.

#include <filesystem>
#include <optional>
#include <string>

#include "goku/io.hpp"

/// Skips the test, visibly, where the data is absent.
#define GOKU_REQUIRE_DATA() \
  if (!::goku::test::has_data()) GTEST_SKIP() << "no data in " << ::goku::test::data_folder()

namespace goku::test {

std::filesystem::path data_folder();
bool has_data();

struct Dataset {
  io::GraphFile graph;
  std::optional<io::FeatureFile> features;

  [[nodiscard]] GraphView view() const;
};

/// A graph with its features, such as "nodes/texas", or a file, such as "graphs/pubmed.mtx".
Dataset load(const std::string& name);

}  // namespace goku::test
