#pragma once

// The rules for a valid input, and the error messages for an invalid input. Every device uses them.

#include <string>
#include <vector>

#include "core/text.hpp"
#include "core/types.hpp"
#include "goku/error.hpp"
#include "goku/graph.hpp"

namespace goku {

/// A view whose memory is the backend's own, whichever that is.
using LocalView = GraphView;

template <Memory M>
LocalView as_local(const BasicGraphView<M>& view) {
  return {view.nodes,    view.edges,           view.sources, view.targets,   view.weights,
          view.features, view.protected_edges, view.offsets, view.duplicates};
}

/// One entry of a view's edge arrays.
struct ListedEdge {
  Index u;
  Index v;
  double w;

  [[nodiscard]] GOKU_HOST_DEVICE bool has_valid_ends(Index nodes) const {
    return u >= 0 && u < nodes && v >= 0 && v < nodes;
  }
  /// Whether the entry counts as an edge. A self-loop does not, so its weight may be anything. Nor
  /// does an entry whose weight is practically 0, as at the far end of a Gaussian kernel.
  [[nodiscard]] GOKU_HOST_DEVICE bool takes_part() const {
    return u != v && !(w >= 0 && w < kMinWeight);
  }
  [[nodiscard]] GOKU_HOST_DEVICE bool is_valid(Index nodes) const {
    return has_valid_ends(nodes) && (!takes_part() || (w >= kMinWeight && w <= kMaxWeight));
  }
};

GOKU_DEVICE inline ListedEdge listed_edge(const LocalView& view, Index i) {
  const Index source =
      view.sources
          ? view.sources[i]
          : partition_point(0, view.nodes, [&](Index u) { return view.offsets[u + 1] <= i; });
  return {source, view.targets[i], view.weights ? view.weights[i] : 1.0};
}

/// Whether an entry's weight may change to w without adding an edge to the graph or removing one.
/// Only a self-loop may take any weight.
GOKU_HOST_DEVICE inline bool may_become(const ListedEdge& entry, double w) {
  const ListedEdge next{entry.u, entry.v, w};
  return next.is_valid(kMaxCount) && next.takes_part() == entry.takes_part();
}

/// Checks offset i. A batch's offsets must rise from 0 to `nodes`. For the offsets of compressed
/// rows, pass the number of edges as `nodes`.
GOKU_DEVICE inline bool is_valid_offset(IndexPointer offsets, Index i, Index count, Index nodes) {
  return (i == 0 ? offsets[i] == 0 : offsets[i] >= offsets[i - 1]) &&
         (i == count ? offsets[i] == nodes : offsets[i] <= nodes);
}

template <class T>
void check_range(const char* name, T value, T least, T most) {
  if (!(value >= least && value <= most)) {
    throw InputError(text(name, " must be from ", least, " to ", most, ", not ", value));
  }
}

/// Checks what can be checked without reading the arrays.
void check_shape(const LocalView& view);

[[noreturn]] void refuse_edge(Index position, const ListedEdge& edge, Index nodes);
/// Refuses a weight for which may_become() is false.
[[noreturn]] void refuse_new_weight(Index position, double weight);
[[noreturn]] void refuse_offset(Index position, Index offset, Index nodes);
[[noreturn]] void refuse_row_offset(Index position, Index offset, Index edges);
[[noreturn]] void refuse_crossing(Index position, const ListedEdge& edge);
/// Rethrows the current exception, and adds which graph of the batch caused it.
[[noreturn]] void rethrow_for_graph(Index graph);
[[noreturn]] void refuse_feature_layout(Index row);
[[noreturn]] void refuse_feature_values(Index row);

/// Throws InputError if `edges` is above `most`. `what` goes before the number.
void check_output_size(const char* what, double edges, Index most);

[[noreturn]] void refuse_weights(std::string_view work);

[[noreturn]] void refuse_pair(Index position, Index u, Index v, Index nodes);
[[noreturn]] void refuse_right_hand_side(Index row, Index column);
[[noreturn]] void refuse_unbalanced(Index column, Index first_node, Index nodes, double sum);
[[noreturn]] void refuse_overflow(Index column);

GOKU_HOST_DEVICE inline bool is_valid_ground(double d) { return d >= 0 && d <= kMaxWeight; }
GOKU_HOST_DEVICE inline bool is_valid_mass(double m) { return m >= kMinWeight && m <= kMaxWeight; }

[[noreturn]] void refuse_ground(Index node, double ground);
[[noreturn]] void refuse_mass(Index node, double mass);
/// Refuses a fixed node that is outside the graph, or else is a repeat.
[[noreturn]] void refuse_fixed(Index position, Index node, Index nodes);
[[noreturn]] void refuse_fixed_value(Index row, Index column);

/// The largest |Σb|/Σ|b| that is accepted on a component, because rounding explains it or because
/// it is well within the tolerance.
double balance_slack(const MatrixView& b, double tolerance);

/// Two graphs' warnings, each saying which graph it is about.
std::vector<std::string> warnings_of_both(const std::vector<std::string>& first,
                                          const std::vector<std::string>& second);

/// Counts of entries that a user might not expect to be merged or ignored.
struct Oddities {
  /// Edges listed with different weights.
  Index conflicts = 0;
  Index zeros = 0;
  /// Entries above 0 and below kMinWeight.
  Index faint = 0;
};

std::vector<std::string> input_warnings(const Oddities& oddities);

/// Throws InputError if entries below kMinWeight were dropped from a graph whose other weights are
/// hardly larger.
void check_faint_weights(Index faint, double largest_weight);

}  // namespace goku
