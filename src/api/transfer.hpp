#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "analysis/resistance/pair_resistances.hpp"
#include "core/arcs.hpp"
#include "graph/batch.hpp"
#include "graph/input.hpp"
#include "rewire/catalog.hpp"

namespace goku::GOKU_BACKEND {

/// Carries one call's arguments from memory `M` to the backend's, and its results back.
/// Where the two are the same, no argument is copied.
template <Memory M>
class Transfer {
 public:
  explicit Transfer(Backend& backend) : backend_(backend) {
#ifndef GOKU_BACKEND_CPU
    backend.require_usable();
#endif
  }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
#ifdef GOKU_BACKEND_CPU
  ~Transfer() { backend_.trim(); }
#else
  /// A call that fails must not leave kernels that still read the caller's arrays.
  ~Transfer() {
    backend_.progress.leave();
    try {
      if (std::uncaught_exceptions() > 0) backend_.synchronize();
    } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): an error is on its way already.
    }
  }
#endif

  template <class T>
  const T* in(const T* array, [[maybe_unused]] Index count, [[maybe_unused]] const char* name) {
#ifndef GOKU_BACKEND_CPU
    if (array == nullptr || count == 0) return array;
    if constexpr (M == Memory::host) {
      const Buffer<T> copy = upload(backend_, array, count);
      copies_.push_back(copy.share());
      return copy.data();
    }
    backend_.require_on_device(array, name);
#endif
    return array;
  }

  template <class Narrow, class Wide>
  EitherPointer<Narrow, Wide> in(EitherPointer<Narrow, Wide> array, Index count, const char* name) {
    if (array.narrow != nullptr) return in(array.narrow, count, name);
    return in(array.wide, count, name);
  }

  /// The view in the backend's memory, without its features.
  LocalView in(const BasicGraphView<M>& view) {
    return {view.nodes,
            view.edges,
            in(view.sources, view.edges, "sources"),
            in(view.targets, view.edges, "targets"),
            in(view.weights, view.edges, "weights"),
            {},
            in(view.protected_edges, view.edges, "protected_edges"),
            in(view.offsets, view.nodes + 1, "offsets"),
            view.duplicates};
  }

  /// The graph's edges, checked and in canonical form.
  InputGraph read(const BasicGraphView<M>& view) { return read_input(backend_, in(view)); }

  Batch read(const BasicBatchView<M>& batch) {
    LocalView view = in(batch.graph);
    view.features = in(batch.graph.features, view.nodes);
    return read_batch(backend_, view, batch.graphs,
                      in(batch.node_offsets, batch.graphs + 1, "node_offsets"));
  }

  Pairs read(const BasicPairsView<M>& pairs, Index nodes) {
    return read_pairs(backend_,
                      {pairs.count, in(pairs.sources, pairs.count, "sources"),
                       in(pairs.targets, pairs.count, "targets")},
                      nodes);
  }

  Features in(const Features& features, Index nodes) {
    if (features.columns == 0) return {};
    Index values = nodes * features.columns;
    if (features.offsets) {
      // The count says only how much to copy. Device arrays are not copied, so for them any count
      // above 0 will do.
      const Index listed = M == Memory::host ? features.offsets[nodes] : 1;
      if (nodes > 0 && (listed < 0 || listed > values)) refuse_feature_layout(nodes - 1);
      values = smaller(listed, values);
    }
    return {features.columns, in(features.values, values, "features.values"),
            in(features.offsets, nodes + 1, "features.offsets"),
            in(features.indices, values, "features.indices")};
  }

  MethodOptions in(const MethodOptions& options, Index nodes) {
    return with_node_arrays(options, [&](const char* name, RealPointer array, Index columns) {
      return in(array, nodes * columns, name);
    });
  }

  FiedlerOptions in(FiedlerOptions options, Index nodes) {
    options.mass = in(options.mass, nodes, "mass");
    return options;
  }

  MadeGraph in(MadeGraph made) {
    made.sources = in(made.sources, made.edges, "sources");
    made.targets = in(made.targets, made.edges, "targets");
    made.weights = in(made.weights, made.edges, "weights");
    made.origins = in(made.origins, made.edges, "origins");
    made.types = in(made.types, made.edges, "types");
    made.steps = in(made.steps, made.edges, "steps");
    made.offsets_before = in(made.offsets_before, made.graphs + 1, "node_offsets");
    made.offsets_after = in(made.offsets_after, made.graphs + 1, "node_offsets");
    return made;
  }

  /// Like out(), but the CPU's array is shared and not copied.
  template <class T>
  SharedArray<T> hand_over(const Buffer<T>& values) {
    if constexpr (!kOnGpu) {
      return {values.share(), static_cast<std::size_t>(values.size())};
    } else if constexpr (M == Memory::host) {
      return share(out(values));
    } else {
      return out(values);
    }
  }

  /// The values as an array in memory `M`. It blocks until the backend has finished writing them.
  template <class T>
  Array<T, M> out(const Buffer<T>& values) {
    if constexpr (M == Memory::host) {
      return download(backend_, values);
    } else {
      backend_.synchronize();
      return {values.share(), static_cast<std::size_t>(values.size())};
    }
  }

  BasicGraph<M> out(const Edges& edges, const Buffer<Index>& origins) {
    return {edges.nodes, out(edges.u), out(edges.v), out(edges.w), out(origins)};
  }

 private:
  Backend& backend_;
  std::vector<std::shared_ptr<void>> copies_;
};

}  // namespace goku::GOKU_BACKEND
