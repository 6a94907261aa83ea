#include "core/input_checks.hpp"

#include <cmath>

#include "core/text.hpp"
#include "goku/error.hpp"

namespace goku {
namespace {

void check_count(Index count, const char* what, Index most = kMaxCount) {
  if (count < 0 || count > most) {
    throw InputError(text("the number of ", what, " must be from 0 to ", most, ", not ", count));
  }
}

/// Refuses a weight outside the supported range. `which` names its edge.
[[noreturn]] void refuse_weight(const std::string& which, double w) {
  constexpr auto kOfWeights = InputError::Code::weights;
  if (!std::isfinite(w))
    throw InputError(text(which, "has the weight ", w, ", which is not finite"), kOfWeights);
  if (w < 0) {
    throw InputError(text(which, "has the negative weight ", w, ", as a Laplacian's entries do"),
                     kOfWeights);
  }
  throw InputError(text(which, "has the weight ", w, ", outside the supported range of ",
                        kMinWeight, " to ", kMaxWeight),
                   kOfWeights);
}

}  // namespace

void check_shape(const LocalView& view) {
  check_count(view.nodes, "nodes");
  check_count(view.edges, "edges", kMaxListed);
  if (view.sources && view.offsets)
    throw InputError("a graph has `sources` or `offsets`, not both");
  if (view.edges > 0 && !((view.sources || view.offsets) && view.targets)) {
    throw InputError(
        text("the graph has ", view.edges, " edges, but `sources` or `targets` is null"));
  }
  const Features& features = view.features;
  check_count(features.columns, "feature columns");
  if (features.columns == 0 && features.values) {
    throw InputError("the features have `values`, but `columns` is 0");
  }
  if (features.columns > 0 && view.nodes > 0 && !features.offsets && !features.values) {
    throw InputError(
        text("the features have ", features.columns, " columns, but `values` is null"));
  }
  if (features.indices && !features.offsets) {
    throw InputError("the features have `indices`, but `offsets` is null");
  }
}

void refuse_row_offset(Index position, Index offset, Index edges) {
  throw InputError(text("offsets[", position, "] is ", offset,
                        ", but they must rise from 0 to the ", edges, " edges"));
}

void refuse_edge(Index position, const ListedEdge& edge, Index nodes) {
  const std::string which = text("edge ", position, " (", edge.u, ", ", edge.v, ") ");
  if (!edge.has_valid_ends(nodes)) {
    throw InputError(
        text(which, "names a node outside the graph's ", nodes, ", which count from 0"));
  }
  refuse_weight(which, edge.w);
}

void refuse_new_weight(Index position, double weight) {
  const std::string which = text("edge ", position, " ");
  if (!(weight >= 0 && weight <= kMaxWeight)) refuse_weight(which, weight);
  throw InputError(text(which, "has the weight ", weight,
                        weight < kMinWeight ? ", which would remove it from the graph"
                                            : ", but had the weight 0 and so is not in the graph",
                        "; other edges need a new solver"));
}

void refuse_offset(Index position, Index offset, Index nodes) {
  throw InputError(text("a batch's node_offsets must rise from 0 to its ", nodes,
                        " nodes, but offset ", position, " is ", offset));
}

void refuse_crossing(Index position, const ListedEdge& edge) {
  throw InputError(
      text("edge ", position, " (", edge.u, ", ", edge.v, ") joins two graphs of the batch"));
}

void rethrow_for_graph(Index graph) {
  const std::string where = text("in graph ", graph, ", counting from 0: ");
  try {
    throw;
  } catch (const InputError& error) {
    throw InputError(where + error.what(), error.code());
  } catch (const ConvergenceError& error) {
    throw ConvergenceError(where + error.what());
  }
}

void refuse_feature_layout(Index row) {
  throw InputError(text("row ", row,
                        " of the sparse features is malformed: offsets must rise from ",
                        "0, and a row's indices must be distinct, increasing and below `columns`"));
}

void refuse_feature_values(Index row) {
  throw InputError(text(
      "row ", row, " of the features holds a value that is not finite, or too large to square"));
}

void check_output_size(const char* what, double edges, Index most) {
  if (edges <= static_cast<double>(most)) return;
  throw InputError(text(what, " ", std::llround(edges), " edges, and max_edges is ", most));
}

void refuse_weights(std::string_view work) {
  throw InputError(text(work, " is defined only for unweighted graphs, and this one has ",
                        "weights other than 1"),
                   InputError::Code::weights);
}

void refuse_pair(Index position, Index u, Index v, Index nodes) {
  throw InputError(text("pair ", position, " (", u, ", ", v, ") names a node outside the graph's ",
                        nodes, ", which count from 0"));
}

void refuse_right_hand_side(Index row, Index column) {
  throw InputError(text("the right-hand side is not finite in row ", row, ", column ", column));
}

void refuse_unbalanced(Index column, Index first_node, Index nodes, double sum) {
  throw InputError(text("Lx = b has no solution: column ", column, " of b sums to ", sum,
                        ", not 0, on the component of row ", first_node, " (", nodes,
                        nodes == 1 ? " node" : " nodes", "); subtract each component's mean"));
}

void refuse_overflow(Index column) {
  throw InputError(text("the solution for column ", column, " of b is too large for fp64"));
}

void refuse_ground(Index node, double ground) {
  throw InputError(
      text("ground must be from 0 to ", kMaxWeight, ", but is ", ground, " in row ", node));
}

void refuse_mass(Index node, double mass) {
  throw InputError(text("mass must be from ", kMinWeight, " to ", kMaxWeight, ", but is ", mass,
                        " in row ", node,
                        mass == 0 ? "; if the node is isolated, any positive mass will do" : ""));
}

void refuse_fixed(Index position, Index node, Index nodes) {
  throw InputError(node >= 0 && node < nodes
                       ? text("fixed[", position, "] repeats an earlier node")
                       : text("fixed[", position, "] is ", node, ", outside the graph's ", nodes,
                              " nodes, which count from 0"));
}

void refuse_fixed_value(Index row, Index column) {
  throw InputError(text("values is not finite in row ", row, ", column ", column));
}

double balance_slack(const MatrixView& b, double tolerance) {
  return larger(tolerance / 4, b.values.narrow != nullptr ? 1e-6 : 1e-13);
}

std::vector<std::string> warnings_of_both(const std::vector<std::string>& first,
                                          const std::vector<std::string>& second) {
  std::vector<std::string> warnings;
  warnings.reserve(first.size() + second.size());
  for (const std::string& warning : first) warnings.push_back("in the first graph, " + warning);
  for (const std::string& warning : second) warnings.push_back("in the second graph, " + warning);
  return warnings;
}

std::vector<std::string> input_warnings(const Oddities& oddities) {
  std::vector<std::string> warnings;
  const auto warn = [&](Index count, const char* words) {
    if (count > 0) warnings.push_back(text(words, " (", count, " of them)"));
  };
  warn(oddities.conflicts, "edges listed more than once with different weights take the largest");
  warn(oddities.zeros, "entries of weight 0 are not edges");
  warn(oddities.faint, "entries of a weight under 1e-100 were dropped, as if it were 0");
  return warnings;
}

void check_faint_weights(Index faint, double largest_weight) {
  if (faint == 0 || largest_weight >= 1e-50) return;
  throw InputError(text(faint, " weights are outside the supported range of ", kMinWeight, " to ",
                        kMaxWeight, ", and none is above 1e-50; multiply them all by one factor"));
}

}  // namespace goku
