#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/input_checks.hpp"
#include "core/limits.hpp"
#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// A caller's graph, checked and in canonical form.
struct InputGraph {
  Edges edges;
  /// Where each edge first stands in the caller's arrays. If `wide_origin` is not empty, these are
  /// indices into `wide_origin` instead.
  Buffer<Id> origin;
  Oddities oddities = {};
  /// Flags the edges that no method may remove. It may be empty.
  Buffer<std::uint8_t> is_protected = {};
  /// Positions in arrays that are too long for an Id. It is empty for any other input.
  Buffer<Index> wide_origin = {};

  [[nodiscard]] std::vector<std::string> warnings() const { return input_warnings(oddities); }
};

/// The position in the caller's arrays that an item of InputGraph::origin stands for. kNone is
/// returned unchanged.
GOKU_DEVICE inline Index widen_origin(Id origin, const Buffer<Index>& wide_origin) {
  return origin == kNone || wide_origin.empty() ? origin : wide_origin[origin];
}

/// The distinct edges of a caller's graph, sorted, and the entries that list each of them.
struct Listings {
  Index nodes = 0;
  Buffer<Id> u = {};
  Buffer<Id> v = {};
  /// The entries' positions in the caller's arrays, edge by edge, and increasing within an edge.
  Buffer<Id> entries = {};
  /// Where each edge's entries start.
  Buffer<Id> starts = {};
  /// For each position in the caller's arrays, which way its entry points, if it takes part.
  Buffer<std::uint8_t> directions = {};

  [[nodiscard]] GOKU_DEVICE Index end(Index e) const {
    return e + 1 < starts.size() ? starts[e + 1] : entries.size();
  }
};

/// What read_weights() needs of a caller's arrays, after they are gone.
struct InputLayout {
  Listings listings;
  /// Flags the self-loops. It is empty if every entry takes part.
  Buffer<std::uint8_t> is_loop;
  std::optional<Duplicates> duplicates;
};

/// Checks a caller's graph and puts it in canonical form. Throws InputError for the first bad
/// entry, and for repeats that `view.duplicates` does not settle. Fills in `layout` if `layout` is
/// not null and the view has at most kMaxCount entries.
InputGraph read_input(Backend& backend, LocalView view, bool can_be_lean = false,
                      InputLayout* layout = nullptr);

/// Like read_input(), for a view of at most kMaxCount entries. The result has no `wide_origin`.
InputGraph read_at_once(Backend& backend, LocalView view, bool can_be_lean = false,
                        InputLayout* layout = nullptr);

/// Throws InputError for the bad entry at this position.
[[noreturn]] void refuse_entry(Backend& backend, const LocalView& view, Index position);

/// Among the first `listed` entries, counts those of weight 0 and the faint entries, which are
/// above 0 but below kMinWeight. entry(i) is a ListedEdge. Throws InputError if the faint entries
/// are not negligible beside `edges`.
template <class Entry>
Oddities count_oddities(Backend& backend, const Edges& edges, Index conflicts, Index listed,
                        const Entry& entry) {
  const Sums dropped = listed == 0 ? Sums{} : sums(backend, listed, [=] GOKU_DEVICE(Index i) {
    const ListedEdge edge = entry(i);
    if (edge.u == edge.v || edge.takes_part()) return Sums{};
    return Sums{double(edge.w == 0), double(edge.w != 0)};
  });
  const Oddities oddities{conflicts, Index(dropped.first), Index(dropped.second)};
  if (oddities.faint > 0) {
    check_faint_weights(oddities.faint, edges.count() > 0 ? weight_range(backend, edges).most : 0);
  }
  return oddities;
}

/// The same edges with another weight for each entry, and with no origins. It also throws
/// InputError for an entry that would start or cease to take part.
InputGraph read_weights(Backend& backend, const InputLayout& layout, RealPointer weights);

/// Where each edge of a graph made from the input first stands in the caller's arrays, or −1.
Buffer<Index> find_origins(Backend& backend, const InputGraph& input, const Derived& derived);

}  // namespace goku::GOKU_BACKEND
