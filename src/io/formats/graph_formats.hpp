#pragma once

#include "goku/io.hpp"
#include "io/text/text_reader.hpp"

// The parsers behind read_graph.
namespace goku::io {

/// How a .csv file starts if goku has put an apostrophe before some names, so that a spreadsheet
/// does not run them as formulas. --names takes ids byte for byte, and removes those apostrophes
/// only in a file that starts with this header.
inline constexpr std::string_view kGuardedHeader = R"("source","target",)";

/// The entries of a file in any format, as the file lists them. Repeated edges are not yet checked
/// or merged.
GraphFile read_entries(InputFile file, const std::filesystem::path& path,
                       const ReadOptions& options);
/// Like read_entries(), for the text of a file that has this extension.
GraphFile read_text_graph(TextReader& text, const std::string& extension,
                          const ReadOptions& options);

GraphFile read_edge_list(TextReader& text, const ReadOptions& options, bool is_csv);
GraphFile read_metis(TextReader& text, const ReadOptions& options);

/// Whether the first line that is no `c` comment is a problem line, as in "p sp 4 6".
bool is_dimacs(TextReader& text);
GraphFile read_dimacs(TextReader& text, const ReadOptions& options);

}  // namespace goku::io
