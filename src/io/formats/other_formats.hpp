#pragma once

#include <string>
#include <string_view>

#include "goku/io.hpp"
#include "io/text/table.hpp"

// Recognises other graph formats, whose text could be misread as an edge list.
namespace goku::io {

/// The end of an error message: Python code that saves `graph`, a NetworkX expression, as an edge
/// list with its names and weights.
std::string conversion_of(std::string_view graph);

/// Fails if the file is GML, GraphML, GEXF, Pajek or DOT, or is named as an adjacency list.
void refuse_other_formats(TextReader& text, std::string_view extension, const ReadOptions& options);

/// Fails if a table without a header lists a node and its neighbours on each line. The signs are
/// that the lines differ in length, hold only ids, and each start with a different id. `start` is
/// the place in `text` above any titles.
void refuse_adjacency_list(TextReader& text, Table& table, TextReader::Place start,
                           const ReadOptions& options);

}  // namespace goku::io
