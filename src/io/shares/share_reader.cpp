// A share of a text file is read in pieces. Each piece is put behind the file's first lines, its
// *head*, and goes to the usual reader, which so finds the header, the separator and the columns
// as it would in the whole file. The head's own entries are then dropped.

#include "io/shares/share_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "goku/error.hpp"
#include "io/formats/edge_index.hpp"
#include "io/formats/graph_formats.hpp"
#include "io/tables/feature_file.hpp"

namespace goku::io {
namespace {

constexpr std::int64_t kHeadBytes = 1 << 17;
constexpr std::int64_t kShareBytes = 1 << 22;

/// Appends the entries from `first` up to `end` of a graph that was read from `file`.
void append(const GraphFile& graph, std::int64_t first, std::int64_t end, const std::string& file,
            Entries& out) {
  if (!graph.names.empty()) {
    throw InputError(
        fmt::format("{}: has names, such as {}, but --partition takes only the nodes' numbers; "
                    "number the nodes "
                    "from 0, and keep the names in a table of your own",
                    file, quote(graph.name(0))));
  }
  if (!graph.ids.empty() && graph.ids.back() > kMaxCount) {
    throw InputError(fmt::format(
        "{}: has the id {}, but with --partition an id is its node's number, up to {}; number the "
        "nodes from 0",
        file, graph.ids.back(), kMaxCount));
  }
  if (first == end) return;
  if (!out.sources.empty() && out.weights.empty() != graph.weights.empty()) {
    throw InputError(fmt::format("{}: has {}weights, unlike the shard before it", file,
                                 graph.weights.empty() ? "no " : ""));
  }
  for (std::int64_t i = first; i < end; ++i) {
    out.sources.push_back(static_cast<std::int32_t>(graph.id(graph.sources[i])));
    out.targets.push_back(static_cast<std::int32_t>(graph.id(graph.targets[i])));
    if (!graph.weights.empty()) out.weights.push_back(graph.weights[i]);
  }
}

/// Calls visit(piece, start) for pieces of whole lines, of about `size` bytes each. Together they
/// have the lines that start from the byte `begin` up to `end`.
void each_piece_between(const std::filesystem::path& path, std::int64_t begin, std::int64_t end,
                        std::int64_t size,
                        const std::function<void(const std::string&, std::int64_t)>& visit) {
  if (begin >= end) return;
  InputStream stream(path);
  std::int64_t start = std::max<std::int64_t>(begin - 1, 0);
  stream.seek(start);
  std::string ahead;
  // Takes the text through the first line end at or after the position `from` in it.
  const auto take_through_line = [&](std::size_t from) {
    std::size_t found = std::string::npos;
    do {  // A line end may be two bytes long, so the byte after it must be there too.
      found = ahead.find_first_of("\r\n", from);
    } while ((found == std::string::npos || found + 1 == ahead.size()) && stream.read(ahead));
    const std::size_t length = found == std::string::npos
                                   ? ahead.size()
                                   : found + (ahead.compare(found, 2, "\r\n") == 0 ? 2 : 1);
    std::string taken = ahead.substr(0, length);
    ahead.erase(0, length);
    start += std::ssize(taken);
    return taken;
  };
  if (begin > 0) take_through_line(0);
  while (start < end) {
    const std::int64_t first = start;
    const std::string piece = take_through_line(std::min(size, end - start) - 1);
    if (piece.empty()) return;
    visit(piece, first);
  }
}

/// How many lines start before the byte `end`: all of them, and those that are no comments.
struct LineCounts {
  std::int64_t all = 0;
  std::int64_t filled = 0;

  void add(const std::string& piece) {
    TextReader text("", piece, all);
    while (text.next_line_or_blank()) ++filled;
    all = text.line_number();
  }
};

LineCounts count_lines(const std::filesystem::path& path, std::int64_t begin, std::int64_t end) {
  LineCounts counts;
  each_piece_between(path, begin, end, kShareBytes,
                     [&](const std::string& piece, std::int64_t) { counts.add(piece); });
  return counts;
}

FileClaims claims_of(const GraphFile& graph, bool is_unchecked) {
  const GraphFormat format = graph.origin.format;
  const bool counts_nodes = format != GraphFormat::edge_list && format != GraphFormat::npy;
  return {graph.origin, counts_nodes ? std::optional(graph.nodes) : std::nullopt, is_unchecked,
          graph.warnings};
}

FileClaims read_text_share(const std::filesystem::path& path, std::int64_t size,
                           const ReadOptions& options, Slices slices, Entries& entries) {
  const std::string name = path.string();
  std::string head;
  each_piece_between(path, 0, kHeadBytes, kHeadBytes,
                     [&](const std::string& piece, std::int64_t) { head = piece; });
  // `skipped` counts the lines of the file that lie between the head and the piece.
  const auto read = [&](const std::string& piece, LineCounts skipped) {
    TextReader text(name, head + piece, 0);
    text.set_gap({head.size(), skipped.all, skipped.filled});
    return read_text_graph(text, format_extension(path), options);
  };
  const GraphFile first = read("", {});
  const std::int64_t in_head = std::ssize(first.sources);
  append(first, 0, slices.first == 0 ? in_head : 0, name, entries);

  const std::int64_t body = size - std::ssize(head);
  const std::int64_t begin = std::ssize(head) + slices.begin_in(body);
  // Only METIS says by a line's number which node it is about. Other formats need the count of the
  // earlier lines only for a message, so nothing reads those lines unless there is an error.
  const bool is_metis = first.origin.format == GraphFormat::metis;
  LineCounts skipped = is_metis ? count_lines(path, std::ssize(head), begin) : LineCounts{};
  each_piece_between(path, begin, std::ssize(head) + slices.end_in(body), kShareBytes,
                     [&](const std::string& piece, std::int64_t start) {
                       GraphFile graph;
                       try {
                         graph = read(piece, skipped);
                       } catch (const InputError&) {
                         graph = read(piece, count_lines(path, std::ssize(head), start));
                       }
                       append(graph, in_head, std::ssize(graph.sources), name, entries);
                       if (is_metis) skipped.add(piece);
                     });
  return claims_of(first, true);
}

FileClaims read_npy_share(const std::filesystem::path& path, const ReadOptions& options,
                          Slices slices, Entries& entries) {
  const NpyFile shape = NpyFile::header_of(path);
  check_edge_index_shape(shape);
  const bool by_rows = shape.rows() != 2;
  const std::int64_t count = by_rows ? shape.rows() : shape.columns();
  std::optional<NpyFile> weights;
  const std::filesystem::path beside = find_weights(path);
  if (!options.unweighted && std::filesystem::exists(beside)) {
    check_weights_shape(weights.emplace(NpyFile::header_of(beside)), count);
  }
  // A slice is converted as a whole, and a gzipped file is unpacked again for each slice.
  const std::int64_t begin = slices.begin_in(count);
  const std::int64_t end = slices.end_in(count);
  const std::int64_t step = std::max(kShareBytes / 16, (end - begin) / 4 + 1);
  GraphFile graph;
  for (std::int64_t first = begin; first == begin || first < end; first += step) {
    const std::int64_t length = std::min(step, end - first);
    graph = read_edge_arrays(
        shape.slice(path, by_rows, first, length), by_rows,
        weights ? std::optional(weights->slice(beside, true, first, length)) : std::nullopt,
        options);
    append(graph, 0, length, path.string(), entries);
  }
  return claims_of(graph, false);
}

}  // namespace

FileClaims read_share(const std::filesystem::path& path, const ReadOptions& options, Slices slices,
                      Entries& entries) {
  InputStream stream(path);
  std::string start;
  stream.read(start);
  const std::int64_t size = stream.size();
  if (size > kHeadBytes * 2) {
    return starts_as_npy(format_extension(path), start)
               ? read_npy_share(path, options, slices, entries)
               : read_text_share(path, size, options, slices, entries);
  }
  const GraphFile graph = read_entries(InputFile(path), path, options);
  const std::int64_t count = std::ssize(graph.sources);
  append(graph, slices.begin_in(count), slices.end_in(count), path.string(), entries);
  return claims_of(graph, false);
}

FeatureFile read_feature_share(const std::filesystem::path& path, Slices slices,
                               std::int64_t& all_rows) {
  if (format_extension(path) != ".npy") {
    throw InputError(path.string() +
                     ": --partition reads features only from .npy, of which each "
                     "rank can read its own rows; save them with numpy.save");
  }
  const NpyFile shape = NpyFile::header_of(path);
  if (shape.columns() == 0) shape.fail("has no columns");
  all_rows = shape.rows();
  const std::int64_t first = slices.begin_in(all_rows);
  return read_npy_features(shape.slice(path, true, first, slices.end_in(all_rows) - first));
}

}  // namespace goku::io
