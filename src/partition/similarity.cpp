#include "partition/similarity.hpp"

#include "core/input_checks.hpp"
#include "graph/similarity.hpp"

namespace goku::cpu::partition {
namespace {

/// A rank fetches rows for about this many values at a time.
constexpr double kValuesPerChunk = 1 << 22;

/// For each rank in turn, the total length of its `counts[rank]` rows.
std::vector<Index> lengths_by_rank(const Buffer<Index>& offsets, const std::vector<Index>& counts) {
  std::vector<Index> lengths;
  Index row = 0;
  for (const Index count : counts) {
    lengths.push_back(offsets[row + count] - offsets[row]);
    row += count;
  }
  return lengths;
}

}  // namespace

SharedFeatures::SharedFeatures(const Peers& peers, const mpi::GraphShare& share)
    : peers_(peers), own_(share.graph.features) {
  const Index rows = share.feature_rows;
  check_shape({.nodes = rows, .features = own_});
  columns_ = Index(peers.largest(double(own_.columns)));
  if (columns_ == 0) return;
  is_sparse_ = peers.count(Index(bool(own_.offsets))) > 0;
  if (rows > 0 && (own_.columns != columns_ || bool(own_.offsets) != is_sparse_)) {
    throw InputError(
        "all ranks' features must have the same columns, and be all dense or all sparse");
  }
  if (const Index all = peers.count(rows); all != share.graph.nodes) {
    throw InputError(text("the ranks' feature_rows add up to ", all, ", but the graph has ",
                          share.graph.nodes, " nodes"));
  }
  read_features(peers.backend, own_, rows);
  layout_ = Layout::by_counts(peers, rows);
  has_doubles_ = peers.count(Index(own_.values.wide != nullptr)) > 0;
  const Index values = rows > 0 && is_sparse_ ? own_.offsets[rows] : rows * columns_;
  values_per_row_ = peers.sum(double(values)) / double(larger<Index>(1, share.graph.nodes));
}

// The rows of the chunk's nodes are fetched into a small table, on which one process's code runs.
template <class T>
Buffer<double> SharedFeatures::similarities_of_chunk(const Edges& edges) const {
  Backend& backend = peers_.backend;
  const Index m = edges.count();
  const Distinct rows = find_distinct(backend, layout_, tabulate<Id>(backend, 2 * m, [&](Index i) {
                                        return i < m ? edges.u[i] : edges.v[i - m];
                                      }));
  const Route route(peers_, rows.nodes.size(),
                    [&](Index i) { return layout_.owner(rows.nodes[i]); });
  const auto asked = route.send<Id>([&](Index i) { return rows.nodes[i]; });
  const auto start = [&](Index i, int next) {
    const Index row = asked[i] - layout_.starts[peers_.link.rank] + next;
    return is_sparse_ ? own_.offsets[row] : row * columns_;
  };
  const auto length =
      tabulate<Id>(backend, asked.size(), [&](Index i) { return start(i, 1) - start(i, 0); });
  const auto offsets_of = [&](const Buffer<Id>& lengths) {
    return partial_sums(backend, lengths.size(), [&](Index i) { return lengths[i]; });
  };
  const auto sent = offsets_of(length);
  const auto offsets = offsets_of(route.answer(length));
  // The rows were asked for in increasing order, and so by their owner, as they arrive.
  const auto fetch_rows = [&]<class Item>(Item, const auto& source) {
    const auto items = allocate<Item>(backend, sent[asked.size()]);
    for (Index i = 0; i < asked.size(); ++i) {
      for (Index k = 0, from = start(i, 0); k < length[i]; ++k)
        items[sent[i] + k] = Item(source[from + k]);
    }
    return peers_.exchange(items, lengths_by_rank(sent, route.received()),
                           lengths_by_rank(offsets, route.sent()));
  };
  const auto values = fetch_rows(T{}, own_.values);
  const auto indices = is_sparse_ ? fetch_rows(Id{}, own_.indices) : Buffer<Id>();
  const Features table = is_sparse_
                             ? Features{columns_, values.data(), offsets.data(), indices.data()}
                             : Features{columns_, values.data()};
  return cpu::similarities(backend, read_features(backend, table, rows.nodes.size()),
                           {rows.nodes.size(), rows.place.slice(0, m), rows.place.slice(m, m), {}});
}

Buffer<double> SharedFeatures::similarities(const Edges& edges, const Buffer<Id>& row_of) const {
  Backend& backend = peers_.backend;
  if (columns_ == 0) return cpu::similarities(backend, {}, edges);
  const auto out = allocate<double>(backend, edges.count());
  const auto size = Index(larger(1.0, kValuesPerChunk / (2 * values_per_row_ + 16)));
  const auto chunks = Index(peers_.largest(double(divide_up(edges.count(), size))));
  for (Index chunk = 0; chunk < chunks; ++chunk) {
    const Index first = smaller(chunk * size, edges.count());
    const Index count = smaller(size, edges.count() - first);
    const Edges own = renumber(
        backend, {edges.nodes, edges.u.slice(first, count), edges.v.slice(first, count), {}},
        row_of, layout_.nodes());
    const auto found =
        has_doubles_ ? similarities_of_chunk<double>(own) : similarities_of_chunk<float>(own);
    std::ranges::copy(span_of(found), out.data() + first);
  }
  return out;
}

}  // namespace goku::cpu::partition
