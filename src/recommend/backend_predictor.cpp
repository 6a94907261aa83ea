#include "recommend/backend_predictor.hpp"

#include <algorithm>
#include <utility>

#include "recommend/propagation.hpp"
#include "recommend/ridge.hpp"

namespace goku::GOKU_BACKEND {
namespace {

template <class T>
Buffer<T> upload_all(Backend& backend, const std::vector<T>& values) {
  return values.empty() ? Buffer<T>() : upload(backend, values.data(), std::ssize(values));
}

Columns upload_panels(Backend& backend, const HostPanels& panels) {
  Columns out;
  for (const std::vector<double>& cells : panels) out.push_back({upload_all(backend, cells)});
  return out;
}

TypedGraph upload_rewired(Backend& backend, const Rewired& rewired) {
  const Graph& graph = rewired.graph;
  const Id levels = rewired.parents.empty() ? 0 : std::ranges::max(rewired.levels);
  const Id last_type = rewired.types.empty() ? -1 : std::ranges::max(rewired.types);
  // An arc from a cluster down to its member has the type 2. No edge has that type, so it is
  // counted separately.
  return {{graph.nodes, upload_all(backend, graph.sources), upload_all(backend, graph.targets),
           upload_all(backend, graph.weights)},
          upload_all(backend, rewired.types),
          1 + (levels > 0 ? larger(last_type, 2) : last_type),
          upload_all(backend, rewired.parents),
          levels};
}

class BackendPredictor final : public Predictor {
 public:
  BackendPredictor(std::shared_ptr<Backend> backend, const InputGraph& input, const TrialData& data)
      : backend_(std::move(backend)),
        input_{input.edges},
        features_(upload_panels(*backend_, data.features)),
        labelled_(upload_all(*backend_, data.labelled)),
        targets_(upload_panels(*backend_, data.targets)),
        seed_(data.seed) {
    edges = input.edges.count();
    warnings = input.warnings();
  }

  HostPanels errors(const Rewired* rewired, Network network, Index layers, int draw) override {
    Backend& backend = *backend_;
    const std::shared_ptr<void> leave(nullptr, [&](void*) { backend.progress.leave(); });
    backend.progress.enter("trials");
    const TypedGraph graph = rewired == nullptr ? input_ : upload_rewired(backend, *rewired);
    const Columns inputs =
        network == Network::gcn
            ? propagate_as_gcn(backend, graph, features_, layers)
            : propagate_by_type(backend, graph, features_, layers, {seed_, Purpose::sketch, draw});
    HostPanels out;
    for (const TrialPanel& panel : leave_one_out_errors(backend, inputs, labelled_, targets_))
      out.push_back(download(backend, panel.cells));
    return out;
  }

 private:
  std::shared_ptr<Backend> backend_;
  TypedGraph input_;
  Columns features_;
  Buffer<Id> labelled_;
  Columns targets_;
  Key seed_;
};

}  // namespace

std::unique_ptr<Predictor> make_predictor(std::shared_ptr<Backend> backend, const InputGraph& input,
                                          const TrialData& data) {
  return std::make_unique<BackendPredictor>(std::move(backend), input, data);
}

}  // namespace goku::GOKU_BACKEND
