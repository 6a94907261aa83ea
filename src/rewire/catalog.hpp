#pragma once

// What every device needs to know of each method.

#include "core/types.hpp"
#include "goku/methods.hpp"

namespace goku {

/// Whether the method is written for the CPU alone.
template <class Options>
inline constexpr bool kCpuOnly =
    std::is_same_v<Options, SdrfOptions> || std::is_same_v<Options, BorfOptions> ||
    std::is_same_v<Options, DelaunayOptions>;

/// Whether the method looks at the input's edges, and so would ignore their weights.
template <class Options>
inline constexpr bool kReadsEdges =
    !std::is_same_v<Options, ExpanderOptions> && !std::is_same_v<Options, DelaunayOptions>;

/// Whether the result depends on the nodes' features.
bool uses_features(const MethodOptions& options);

/// Throws InputError.
void check_options(const MethodOptions& options);

/// An array among the options, with this many numbers for each node.
struct NodeArray {
  RealPointer* values = nullptr;
  Index columns = 0;
  const char* name = "";
};

/// Its `values` is null for a method that has none.
NodeArray node_array(MethodOptions& options);

/// The options for the graph of a batch whose nodes start at `first`.
MethodOptions options_from_node(MethodOptions options, Index first);

/// Throws InputError if `edges` is above `most`. `what` goes before the number.
void check_output_size(const char* what, double edges, Index most);

/// Ends the refusal of a weighted graph. Each interface adds how it leaves weights out.
inline constexpr std::string_view kLeaveWeightsOut = "to use its edges alone, leave them out";

[[noreturn]] void refuse_weights(std::string_view work);

}  // namespace goku
