#include "graph/long_input.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// A chunk takes about 60 bytes for each of its entries, and a pass over all the entries.
constexpr Index kLeastChunks = 8;
constexpr Index kMostChunkEntries = Index{1} << 28;

/// For each node u and for the end, counts the entries that take part and whose smaller node is
/// below u. Throws InputError for the first bad entry.
Buffer<Index> count_by_smaller_node(Backend& backend, const LocalView& view) {
  const auto counts = filled<Key>(backend, view.nodes, 0);
  const Index bad = find_first(backend, view.edges, [=] GOKU_DEVICE(Index i) {
    const ListedEdge edge = listed_edge(view, i);
    if (!edge.is_valid(view.nodes)) return true;
    if (edge.takes_part()) atomic_add(counts[smaller(edge.u, edge.v)], Key{1});
    return false;
  });
  if (bad < view.edges) refuse_entry(backend, view, bad);
  return partial_sums(backend, view.nodes, [=] GOKU_DEVICE(Index u) { return counts[u]; });
}

/// The edges whose smaller node is in [first, end), with their origins in `wide_origin`.
InputGraph read_chunk(Backend& backend, const LocalView& view, Index first, Index end) {
  const auto positions = select_positions(backend, view.edges, [=] GOKU_DEVICE(Index i) {
    const Index u = smaller(view.sources[i], view.targets[i]);
    return u >= first && u < end && listed_edge(view, i).takes_part();
  });
  const Index count = positions.size();
  if (count > kMaxCount) {
    throw InputError(text("node ", first, " is on more than ", kMaxCount, " of the listed edges"));
  }
  const Edges own = allocate_edges(backend, view.nodes, count);
  const auto marks = allocate<std::uint8_t>(backend, view.protected_edges != nullptr ? count : 0);
  for_each(backend, count, [=] GOKU_DEVICE(Index i) {
    const ListedEdge edge = listed_edge(view, positions[i]);
    own.u[i] = Id(edge.u);
    own.v[i] = Id(edge.v);
    own.w[i] = edge.w;
    if (!marks.empty()) marks[i] = view.protected_edges[positions[i]];
  });
  InputGraph chunk = read_at_once(backend,
                                  {.nodes = view.nodes,
                                   .edges = count,
                                   .sources = own.u.data(),
                                   .targets = own.v.data(),
                                   .weights = view.weights ? own.w.data() : nullptr,
                                   .protected_edges = marks.empty() ? nullptr : marks.data(),
                                   .duplicates = view.duplicates},
                                  true);
  chunk.wide_origin = gather(backend, positions, std::exchange(chunk.origin, {}));
  return chunk;
}

}  // namespace

InputGraph read_in_chunks(Backend& backend, const LocalView& view, bool can_be_lean) {
  const Index n = view.nodes;
  const auto before = count_by_smaller_node(backend, view);
  const Index size = smaller(divide_up(view.edges, kLeastChunks), kMostChunkEntries);
  std::vector<Buffer<Id>> u;
  std::vector<Buffer<Id>> v;
  std::vector<Buffer<double>> w;
  std::vector<Buffer<Index>> origin;
  std::vector<Buffer<std::uint8_t>> is_protected;
  Index edges = 0;
  Index conflicts = 0;
  for (Index first = 0, end = 0; first < n; first = end) {
    end = evaluate<Index>(backend, first, [=] GOKU_DEVICE(Index start) {
      return partition_point(start + 1, n,
                             [&](Index k) { return before[k + 1] - before[start] <= size; });
    });
    const InputGraph chunk = read_chunk(backend, view, first, end);
    edges += chunk.edges.count();
    if (edges > kMaxCount) {
      throw InputError(text("the graph has more than ", kMaxCount,
                            " distinct edges; goku-mpi --partition takes more"));
    }
    conflicts += chunk.oddities.conflicts;
    u.push_back(chunk.edges.u);
    v.push_back(chunk.edges.v);
    w.push_back(chunk.edges.w);
    origin.push_back(chunk.wide_origin);
    is_protected.push_back(chunk.is_protected);
  }
  backend.memory.plan(n, edges, 0, can_be_lean);
  const Edges all{n, concatenate(backend, std::move(u)), concatenate(backend, std::move(v)),
                  concatenate(backend, std::move(w))};
  return {all, sequence(backend, edges),
          count_oddities(backend, all, conflicts, view.edges,
                         [=] GOKU_DEVICE(Index i) { return listed_edge(view, i); }),
          concatenate(backend, std::move(is_protected)), concatenate(backend, std::move(origin))};
}

}  // namespace goku::GOKU_BACKEND
