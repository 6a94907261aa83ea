#include "io/shares/share_writer.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "io/formats/edge_index.hpp"
#include "io/graph_writer.hpp"

namespace goku::io {
namespace {

/// Appends the bytes of one entry.
using FormatEntry = std::function<void(std::string& out, std::int64_t u, std::int64_t v, double w)>;

/// Has each rank format its entries, and rank 0 write them. The others format all theirs at once,
/// so that they do it while rank 0 is still writing.
void write_in_turn(Ranks& ranks, OutputFile* file, const GraphView& share,
                   const FormatEntry& format) {
  constexpr std::size_t kFlushSize = 1 << 20;
  std::string bytes;
  for (std::int64_t e = 0; e < share.edges; ++e) {
    format(bytes, share.sources[e], share.targets[e], share.weights[e]);
    if (file == nullptr || bytes.size() < kFlushSize) continue;
    file->write(bytes);
    bytes.clear();
  }
  ranks.gather(bytes, [&](std::string_view piece) { file->write(piece); });
}

std::int64_t count_in_all(Ranks& ranks, std::int64_t own) {
  auto count = static_cast<double>(own);
  ranks.sum({&count, 1});
  return static_cast<std::int64_t>(count);
}

/// Each edge goes in both directions, and a self-loop once.
void write_array_shares(Ranks& ranks, OutputFile* file, const GraphView& share,
                        std::int64_t first_id) {
  std::int64_t own = 0;
  for (std::int64_t e = 0; e < share.edges; ++e)
    own += share.sources[e] != share.targets[e] ? 2 : 1;
  const std::int64_t arcs = count_in_all(ranks, own);
  const auto append = [](std::string& out, bool is_loop, auto first, auto second) {
    const std::array items{first, second};
    out.append(reinterpret_cast<const char*>(items.data()), sizeof first * (is_loop ? 1 : 2));
  };
  if (file != nullptr) file->write(npy_header("i8", 2, arcs));
  write_in_turn(ranks, file, share, [&](std::string& out, std::int64_t u, std::int64_t v, double) {
    append(out, u == v, u + first_id, v + first_id);
  });
  write_in_turn(ranks, file, share, [&](std::string& out, std::int64_t u, std::int64_t v, double) {
    append(out, u == v, v + first_id, u + first_id);
  });
  if (file != nullptr) {
    file = &file->open_companion(weights_path(file->path()));
    file->write(npy_header("f8", arcs, std::nullopt));
  }
  write_in_turn(ranks, file, share,
                [&](std::string& out, std::int64_t u, std::int64_t v, double w) {
                  append(out, u == v, w, w);
                });
}

}  // namespace

std::unique_ptr<OutputFile> write_shares(Ranks& ranks, const std::filesystem::path& path,
                                         const GraphView& share, std::int64_t first_id,
                                         std::string_view value_name) {
  auto file = ranks.rank == 0 ? std::make_unique<OutputFile>(path) : nullptr;
  const std::string extension = extension_of(path);
  if (extension == ".npy") {
    write_array_shares(ranks, file.get(), share, first_id);
    return file;
  }
  const bool is_matrix = extension == ".mtx";
  const bool is_csv = extension == ".csv";
  const std::int64_t entries = count_in_all(ranks, share.edges);
  if (file) {
    file->write(is_matrix ? matrix_market_header(share.nodes, entries)
                : is_csv  ? fmt::format("{}{}\n", kCsvHeader, value_name)
                          : std::string(entries == 0 ? kNoEdges : ""));
  }
  const char separator = is_csv ? ',' : ' ';
  write_in_turn(ranks, file.get(), share,
                [&](std::string& out, std::int64_t u, std::int64_t v, double w) {
                  // A symmetric matrix stores the lower triangle.
                  const std::int64_t first = is_matrix ? std::max(u, v) + 1 : u + first_id;
                  const std::int64_t second = is_matrix ? std::min(u, v) + 1 : v + first_id;
                  std::array<char, 80> line{};
                  out.append(line.data(), fmt::format_to(line.data(), FMT_COMPILE("{}{}{}{}{}\n"),
                                                         first, separator, second, separator, w));
                });
  return file;
}

}  // namespace goku::io
