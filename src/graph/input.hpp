#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/input_checks.hpp"
#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// A caller's graph, checked and in canonical form.
struct InputGraph {
  Edges edges;
  /// Where each edge first stands in the caller's arrays.
  Buffer<Id> origin;
  Oddities oddities = {};
  /// Flags the edges that no method may remove. It may be empty.
  Buffer<std::uint8_t> is_protected = {};

  [[nodiscard]] std::vector<std::string> warnings() const { return input_warnings(oddities); }
};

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

/// Throws InputError for the first bad entry, and for repeats that `view.duplicates` does not
/// settle. It fills in `layout`, if there is one.
InputGraph read_input(Backend& backend, LocalView view, bool can_be_lean = false,
                      InputLayout* layout = nullptr);

/// The same edges with another weight for each entry, and with no origins. It also throws
/// InputError for an entry that would start or cease to take part.
InputGraph read_weights(Backend& backend, const InputLayout& layout, RealPointer weights);

/// Where each edge of a graph made from the input first stands in the caller's arrays, or −1.
Buffer<Index> find_origins(Backend& backend, const InputGraph& input, const Derived& derived);

}  // namespace goku::GOKU_BACKEND
