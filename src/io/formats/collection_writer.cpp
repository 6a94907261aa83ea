#include "io/formats/collection_writer.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>

#include "goku/error.hpp"
#include "io/files.hpp"
#include "io/formats/collection_nodes.hpp"
#include "io/text/number_rows.hpp"

namespace goku::io {
namespace {

namespace fs = std::filesystem;

struct Arc {
  std::int32_t target = 0;
  /// The arc's entry in the input, or −1 if the arc is new.
  std::int32_t row = -1;
  double weight = 1;
  std::int32_t type = 0;
};

/// Both directions of each edge, and the input's self-loops, sorted as PyTorch Geometric sorts
/// them.
struct Arcs {
  std::vector<std::int64_t> offsets;
  std::vector<Arc> all;

  Arcs(const Collection& collection, const RewiredBatch& result) : offsets(result.graph.nodes + 2) {
    const GraphFile& input = collection.graph;
    const std::vector<std::int32_t> number = new_numbers(collection, result);
    const Graph& graph = result.graph;
    const auto each = [&](const auto& visit) {
      for (std::int64_t e = 0; e < graph.edges(); ++e) {
        const auto row = static_cast<std::int32_t>(graph.origins[e]);
        visit(graph.sources[e], Arc{graph.targets[e], row, graph.weights[e], result.types[e]});
        const bool descends =
            !result.parents.empty() && result.parents[graph.sources[e]] == graph.targets[e];
        visit(graph.targets[e],
              Arc{graph.sources[e], row, graph.weights[e], descends ? 2 : result.types[e]});
      }
      for (std::int32_t row = 0; row < std::ssize(input.sources); ++row) {
        const std::int32_t u = number[input.sources[row]];
        if (u != number[input.targets[row]]) continue;
        visit(u, Arc{u, row, input.weights.empty() ? 1 : input.weights[row]});
      }
    };
    each([&](std::int32_t u, const Arc&) { ++offsets[u + 2]; });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    all.resize(offsets.back());
    each([&](std::int32_t u, const Arc& arc) { all[offsets[u + 1]++] = arc; });
    for (std::int32_t u = 0; u < graph.nodes; ++u) {
      std::ranges::sort(of(u), {}, [](const Arc& arc) { return std::pair(arc.target, arc.row); });
    }
    // The two directions of an edge may have different labels, so each arc takes the first input
    // row that lists its own direction.
    for (auto row = static_cast<std::int32_t>(input.sources.size()); row-- > 0;) {
      const std::int32_t u = number[input.sources[row]];
      const std::int32_t v = number[input.targets[row]];
      const std::span<Arc> arcs = of(u);
      const auto arc = std::ranges::lower_bound(arcs, v, {}, &Arc::target);
      if (v != u && arc != arcs.end() && arc->target == v && arc->row >= 0) {
        arc->row = row;
      }
    }
  }

  std::span<Arc> of(std::int32_t u) {
    return {all.data() + offsets[u], all.data() + offsets[u + 1]};
  }
};

bool is_written_anew(const std::string& part, bool adds_nodes) {
  if (part == "node_levels" || part == "node_parents" || part == "graph_indicator")
    return adds_nodes;
  return part == "A" || part == "edge_weights" || part == "edge_types";
}

/// The files of a data set, written one after another and committed together.
class Files {
 public:
  Files(fs::path folder, const Collection& input, Ranks& ranks)
      : folder_(std::move(folder)), input_(input), ranks_(ranks) {}

  /// Writes the lines that fill() adds on every rank.
  template <class Fill>
  void write(const std::string& part, const Fill& fill) {
    if (ranks_.rank == 0) {
      const fs::path path = folder_ / input_.file_name(part);
      last_ = first_ ? &last_->open_companion(path) : &first_.emplace(path);
    }
    fill();
    ranks_.gather({lines_.data(), lines_.size()},
                  [&](std::string_view bytes) { last_->write(bytes); });
    lines_.clear();
  }

  /// Only on rank 0, within write().
  void copy_bytes(const fs::path& path) {
    InputStream stream(path);
    for (std::string bytes; stream.read(bytes); bytes.clear()) last_->write(bytes);
  }

  template <class Format, class... Values>
  void add_line(const Format& format, const Values&... values) {
    fmt::format_to(fmt::appender(lines_), format, values...);
    lines_.push_back('\n');
    // Rank 0's lines come first in the file, so rank 0 can write them without waiting for the other
    // ranks.
    if (ranks_.rank > 0 || lines_.size() < 65536) return;
    last_->write({lines_.data(), lines_.size()});
    lines_.clear();
  }

  void commit() {
    if (first_) first_->commit();
  }

 private:
  fs::path folder_;
  const Collection& input_;
  Ranks& ranks_;
  std::optional<OutputFile> first_;
  OutputFile* last_ = nullptr;
  fmt::memory_buffer lines_;
};

/// Copies only the rows of a table. PyTorch Geometric reads these tables, and accepts no comment,
/// blank line or byte-order mark.
void copy_rows(Files& files, const fs::path& path) {
  each_piece(path, [&](TextReader& text) {
    while (const auto row = text.next_row()) files.add_line(FMT_COMPILE("{}"), *row);
  });
}

/// Writes the edge table `part`, in which each arc keeps its row from the input. A new arc gets in
/// each column a label that no input arc has, or attributes of 0. Returns the row that new arcs
/// get.
std::string carry_rows(Files& files, const Collection& input, const std::string& part,
                       const Arcs& arcs) {
  std::vector<std::int64_t> numbers;
  if (part == "edge_labels") numbers = unused_labels(input.path(part));
  std::string own;
  std::vector<std::size_t> starts;
  std::int64_t number = 0;
  // The input's rows are rewritten with commas between fields and with decimal points, to match the
  // new rows.
  each_row(input.path(part), 0, [&](Table& table, const Fields& row) {
    numbers.resize(row.size());
    if (!input.keeps(starts.size(), number++)) return;
    starts.push_back(own.size());
    own += plain_row(table, row, part == "edge_labels");
  });
  starts.push_back(own.size());
  std::string fresh = numbers.empty() ? "0" : fmt::format("{}", fmt::join(numbers, ", "));
  for (const Arc& arc : arcs.all) {
    files.add_line(FMT_COMPILE("{}"),
                   arc.row < 0 ? std::string_view(fresh)
                               : std::string_view(own).substr(
                                     starts.at(arc.row), starts.at(arc.row + 1) - starts[arc.row]));
  }
  return fresh;
}

/// The sum of `own` over all ranks before this rank.
std::int64_t count_before(Ranks& ranks, std::int64_t own) {
  std::vector<double> counts(ranks.size);
  counts[ranks.rank] = double(own);
  ranks.sum(counts);
  return std::int64_t(std::accumulate(counts.begin(), counts.begin() + ranks.rank, 0.0));
}

/// In the files, this rank's nodes are numbered from `first`, and its graphs from `first_graph`.
void write_new_nodes(Files& files, const RewiredBatch& result, std::int64_t first,
                     std::int64_t first_graph) {
  files.write("graph_indicator", [&] {
    for (std::int64_t u = 0, graph = 0; u < result.graph.nodes; ++u) {
      while (u == result.node_offsets[graph + 1]) ++graph;
      files.add_line(FMT_COMPILE("{}"), first_graph + graph);
    }
  });
  files.write("node_levels", [&] {
    for (const std::int32_t level : result.levels) files.add_line(FMT_COMPILE("{}"), level);
  });
  files.write("node_parents", [&] {
    for (const std::int32_t parent : result.parents) {
      files.add_line(FMT_COMPILE("{}"), parent < 0 ? 0 : first + parent);
    }
  });
}

std::vector<std::string> write_files(const fs::path& folder, const Collection& input,
                                     const RewiredBatch& result, bool adds_nodes, Ranks& ranks) {
  Arcs arcs(input, result);
  Files files(folder, input, ranks);
  const std::int64_t first = count_before(ranks, result.graph.nodes) + 1;
  files.write("A", [&] {
    for (std::int32_t u = 0; u < result.graph.nodes; ++u) {
      for (const Arc& arc : arcs.of(u))
        files.add_line(FMT_COMPILE("{}, {}"), first + u, first + arc.target);
    }
  });
  if (adds_nodes) write_new_nodes(files, result, first, count_before(ranks, input.count()) + 1);
  files.write("edge_weights", [&] {
    for (const Arc& arc : arcs.all) files.add_line(FMT_COMPILE("{}"), arc.weight);
  });
  files.write("edge_types", [&] {
    for (const Arc& arc : arcs.all) files.add_line(FMT_COMPILE("{}"), arc.type);
  });
  std::vector<std::string> warnings;
  for (const std::string& part : input.parts) {
    if (is_written_anew(part, adds_nodes)) continue;
    std::string fresh;
    files.write(part, [&] {
      if (part.starts_with("edge_")) {
        fresh = carry_rows(files, input, part, arcs);
      } else if (adds_nodes && part.starts_with("node_")) {
        each_node_row(input, result, part,
                      [&](std::string_view row) { files.add_line(FMT_COMPILE("{}"), row); });
      } else if (ranks.rank == 0 && (part.starts_with("node_") || part.starts_with("graph_"))) {
        copy_rows(files, input.path(part));
      } else if (ranks.rank == 0) {
        files.copy_bytes(input.path(part));
      }
    });
    if (part == "edge_labels" && result.report.added > 0) {
      warnings.push_back(
          fmt::format("in {}, added edges have the new label {}", input.file_name(part), fresh));
    } else if (part == "node_labels" && adds_nodes) {
      warnings.push_back(fmt::format("in {}, added nodes have a new label, one above the largest",
                                     input.file_name(part)));
    }
  }
  files.commit();
  return warnings;
}

}  // namespace

void check_collection_output(const fs::path& folder, const Collection& input, bool adds_nodes) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError(folder.string() + ": " + cause);
  };
  if (!fs::exists(folder) && !is_standard_output(folder)) {
    return check_writable(folder.has_filename() ? folder : folder.parent_path());
  }
  if (!fs::is_directory(folder)) refuse("is not a folder, and a data set is written to one");
  if (fs::equivalent(folder, input.folder)) refuse("is the input's folder; name another");
  for (const std::string& part : parts_in(folder, input.name)) {
    if (fs::exists(folder / (input.file_name(part) + ".gz"))) {
      refuse("holds " + input.file_name(part) + ".gz, which the output would not replace");
    }
    if (!is_written_anew(part, adds_nodes) && !input.has(part)) {
      refuse("holds " + input.file_name(part) +
             ", which the input lacks and the output would not match");
    }
  }
  check_writable(folder / input.file_name("A"));
}

void check_collection_spares(const fs::path& folder, const Collection& input,
                             const fs::path& other) {
  if (!fs::is_directory(folder)) return;
  for (const std::string& part : parts_in(folder, input.name)) {
    const fs::path file = folder / input.file_name(part);
    if (is_same_file(file, other) || (input.has(part) && is_same_file(file, input.path(part)))) {
      throw InputError(file.string() + ": is both an input and a file of the output");
    }
  }
}

std::vector<std::string> write_collection(const fs::path& folder, const Collection& input,
                                          const RewiredBatch& result, bool adds_nodes,
                                          Ranks& ranks) {
  OutputGroup group;
  if (ranks.rank == 0) group.make_folder(folder);
  std::vector<std::string> warnings = write_files(folder, input, result, adds_nodes, ranks);
  group.commit();
  return warnings;
}

}  // namespace goku::io
