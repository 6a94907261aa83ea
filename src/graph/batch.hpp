#pragma once

#include "graph/input.hpp"
#include "graph/similarity.hpp"

namespace goku::GOKU_BACKEND {

/// Where one graph of a batch starts.
struct Start {
  Id node;
  Id edge;
};

/// A caller's graphs, checked and in canonical form, which puts each one's edges together.
struct Batch {
  InputGraph input;
  FeatureTable features;
  /// The start of each graph, and then the end of the last graph.
  Buffer<Start> starts;

  [[nodiscard]] Index count() const { return starts.size() - 1; }
};

/// Throws InputError for the first bad entry or offset, and for an edge between two graphs.
Batch read_batch(Backend& backend, const LocalView& view, Index count, IndexPointer offsets);

Buffer<Id> graph_of_nodes(Backend& backend, const Batch& batch);

/// One graph of a batch, its nodes numbered from 0. Origins are still positions in the batch's
/// arrays.
struct Member {
  InputGraph input;
  FeatureTable features;
};

Member extract(Backend& backend, const Batch& batch, Start begin, Start end);

}  // namespace goku::GOKU_BACKEND
