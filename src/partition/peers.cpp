#include "partition/peers.hpp"

#include <malloc.h>

#include <array>
#include <numeric>

#include "core/text.hpp"
#include "goku/graph.hpp"

namespace goku::cpu::partition {

void check_fits_a_rank(Index count) {
  if (count <= kMaxCount) return;
  throw InputError(text("one rank would hold ", count, " entries of the graph, and the most is ",
                        kMaxCount, "; use more ranks, or share the edges more evenly"));
}

void Peers::release_memory() const {
  backend.release_memory(false);
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

double Peers::sum(double own) const {
  link.sum({&own, 1});
  return own;
}

double Peers::largest(double own) const {
  link.largest({&own, 1});
  return own;
}

std::vector<double> Peers::partial_sums(double own) const {
  std::vector<double> sums(link.size + 1);
  sums[link.rank + 1] = own;
  link.sum(sums);
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  return sums;
}

// Each round sums a histogram of one byte, and so finds that byte of the last key that is wanted.
Index Peers::count_among_smallest(std::span<const Key> sorted, Index wanted) const {
  const auto below = [&](Key key) {
    return std::ranges::lower_bound(sorted, key) - sorted.begin();
  };
  Key last = 0;
  for (int shift = 56; shift >= 0; shift -= 8) {
    std::array<double, 256> counts{};
    for (Key byte = 0; byte < counts.size(); ++byte)
      counts[byte] = double(below(last | byte << shift));
    link.sum(counts);
    last |= Key(std::ranges::upper_bound(counts, double(wanted)) - counts.begin() - 1) << shift;
  }
  const Index sure = below(last);
  const Index tied = std::ranges::upper_bound(sorted, last) - sorted.begin() - sure;
  const Index left = wanted - count(sure);
  return sure + std::clamp<Index>(left - Index(partial_sums(double(tied))[link.rank]), 0, tied);
}

std::vector<Index> Peers::counts_to_receive(const std::vector<Index>& sent) const {
  std::vector<Index> received(link.size);
  link.meet(mpi::Link::kCounts);
  MPI_Alltoall(sent.data(), 1, MPI_INT64_T, received.data(), 1, MPI_INT64_T, link.communicator());
  return received;
}

Index Peers::total_of(const std::vector<Index>& counts) {
  const Index total = std::accumulate(counts.begin(), counts.end(), Index{0});
  check_fits_a_rank(total);
  return total;
}

void Peers::exchange_bytes(int item_bytes, const void* items, const std::vector<Index>& sent,
                           void* out, const std::vector<Index>& received) const {
  struct Side {
    std::vector<int> counts;
    std::vector<int> starts;
  };
  const auto describe = [](const std::vector<Index>& counts) {
    total_of(counts);
    Side side{{counts.begin(), counts.end()}, std::vector<int>(counts.size())};
    std::exclusive_scan(side.counts.begin(), side.counts.end(), side.starts.begin(), 0);
    return side;
  };
  const Side from = describe(sent);
  const Side to = describe(received);
  link.meet(Key(item_bytes) << 8 | mpi::Link::kExchange);
  MPI_Datatype item = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(item_bytes, MPI_BYTE, &item);
  MPI_Type_commit(&item);
  MPI_Alltoallv(items, from.counts.data(), from.starts.data(), item, out, to.counts.data(),
                to.starts.data(), item, link.communicator());
  MPI_Type_free(&item);
}

Layout Layout::by_counts(const Peers& peers, Index own) {
  const std::vector<double> starts = peers.partial_sums(double(own));
  return {{starts.begin(), starts.end()}};
}

Layout Layout::by_cost(const Peers& peers, Index nodes, double node_cost,
                       std::initializer_list<Buffer<Id>> mentions) {
  // The cuts fall between buckets of consecutive nodes, of which each rank gets hundreds.
  const int ranks = peers.link.size;
  const int shift = bits_below(divide_up(nodes, Index{1024} * ranks));
  std::vector<double> cost(divide_up(nodes, Index{1} << shift));
  for (const Buffer<Id>& list : mentions) {
    for (const Id node : span_of(list)) ++cost[node >> shift];
  }
  peers.link.sum(cost);
  const auto start = [&](Index bucket) { return smaller(nodes, bucket << shift); };
  for (Index k = 0; k < std::ssize(cost); ++k)
    cost[k] += (k > 0 ? cost[k - 1] : 0) + node_cost * double(start(k + 1) - start(k));
  Layout layout{{0}};
  for (int rank = 1; rank < ranks; ++rank) {
    const double share = cost.empty() ? 0 : cost.back() * rank / ranks;
    layout.starts.push_back(Id(start(std::ranges::upper_bound(cost, share) - cost.begin())));
  }
  layout.starts.push_back(Id(nodes));
  return layout;
}

Route::Route(const Peers& peers, const Buffer<Id>& destinations)
    : peers_(peers), sent_(peers.link.size), slot_(destinations) {
  check_fits_a_rank(slot_.size());
  for (const Id rank : span_of(destinations)) ++sent_[rank];
  std::vector<Index> next(sent_.size());
  std::exclusive_scan(sent_.begin(), sent_.end(), next.begin(), Index{0});
  for (Id& slot : span_of(slot_)) slot = Id(next[slot]++);
  received_ = peers.counts_to_receive(sent_);
}

Distinct find_distinct(Backend& backend, const Layout& layout, const Buffer<Id>& list) {
  auto keys = tabulate<Key>(backend, list.size(), [&](Index i) { return list[i]; });
  const auto from = sort_positions(backend, keys, bits_below(layout.nodes()));
  const auto place = allocate<Id>(backend, list.size());
  Index count = 0;
  for (Index i = 0; i < keys.size(); ++i) {
    if (count == 0 || keys[i] != keys[count - 1]) keys[count++] = keys[i];
    place[from[i]] = Id(count - 1);
  }
  return {tabulate<Id>(backend, count, [&](Index i) { return keys[i]; }), place};
}

}  // namespace goku::cpu::partition
