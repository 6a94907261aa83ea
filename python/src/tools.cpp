// Solves, eigenpairs, resistances, curvatures and sparsifiers.

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <span>
#include <variant>

#include "arcs.hpp"
#include "arrays.hpp"
#include "goku/curvature.hpp"
#include "goku/encodings.hpp"
#include "goku/fiedler.hpp"
#include "goku/laplacian.hpp"
#include "goku/resistance.hpp"
#include "goku/solver.hpp"
#include "goku/sparsify.hpp"
#include "module.hpp"
#include "options.hpp"
#include "results.hpp"

namespace goku::python {
namespace {

using namespace nb::literals;

/// A solver or a sketch, for a graph in host or in device memory. The arguments of its methods must
/// be in the same memory as the graph.
template <template <Memory> class Kind>
class Prepared {
 public:
  template <class... Options>
  Prepared(const Context& context, const GraphArrays& graph, const Options&... options)
      : solver_(in_memory_of(graph.edge_index, [&]<Memory M>(Exporter<M>) -> Either {
          const BasicGraphView<M> view = graph.view<M>();
          return without_gil([&] { return Kind<M>(context, view, options...); });
        })) {}

  [[nodiscard]] std::vector<std::string> warnings() const {
    return std::visit([](const auto& solver) { return solver.warnings(); }, solver_);
  }

  [[nodiscard]] nb::dict solve(const Input& b, const Input& start, const Input& values,
                               const nb::dict& keywords) const {
    auto options = read_options<SolveOptions>(keywords);
    options.start = reals(start);
    options.values = reals(values);
    return in_memory_of(b, [&]<Memory M>(Exporter<M> exporter) {
      const BasicMatrixView<M> view{extent(b, 0), extent(b, 1), reals(b)};
      return fields_of(without_gil([&] { return get<M>().solve(view, options); }), exporter);
    });
  }

  [[nodiscard]] nb::dict set_weights(const Input& weights) {
    const RealPointer values = reals(weights);
    struct {
      SolverReport solver;
      std::vector<std::string> warnings;
    } result;
    in_memory_of(weights, [&]<Memory M>(Exporter<M>) {
      auto& solver = std::get<Kind<M>>(solver_);
      result.solver = without_gil([&] {
        return values.narrow != nullptr
                   ? solver.set_weights(std::span(values.narrow, weights.size()))
                   : solver.set_weights(std::span(values.wide, weights.size()));
      });
      result.warnings = solver.warnings();
    });
    const nb::dict out;
    add_common_fields(out, result);
    return out;
  }

  [[nodiscard]] nb::object resistances(const Input& asked) const {
    return in_memory_of(asked, [&]<Memory M>(Exporter<M> exporter) {
      const BasicPairsView<M> view = pairs<M>(asked);
      return exporter.array(without_gil([&] { return get<M>().resistances(view); }));
    });
  }

 private:
  using Either = std::variant<Kind<Memory::host>, Kind<Memory::device>>;

  template <Memory M>
  [[nodiscard]] const Kind<M>& get() const {
    return std::get<Kind<M>>(solver_);
  }

  Either solver_;
};

using Solver = Prepared<BasicLaplacianSolver>;
using Sketch = Prepared<BasicResistanceSketch>;

nb::dict find_laplacian(const Context& context, const GraphArrays& graph) {
  return in_memory_of(graph.edge_index, [&]<Memory M>(Exporter<M> exporter) {
    const BasicGraphView<M> view = graph.view<M>();
    BasicSparseMatrix<M> matrix = without_gil([&] { return laplacian(context, view); });
    nb::dict out;
    out["offsets"] = exporter.array(std::move(matrix.offsets));
    out["indices"] = exporter.array(std::move(matrix.indices));
    out["values"] = exporter.array(std::move(matrix.values));
    return out;
  });
}

nb::dict find_eigenpairs(const Context& context, const GraphArrays& graph,
                         const nb::dict& keywords) {
  const auto options = read_options<FiedlerOptions>(keywords);
  return in_memory_of(graph.edge_index, [&]<Memory M>(Exporter<M> exporter) {
    const BasicGraphView<M> view = graph.view<M>();
    return fields_of(without_gil([&] { return fiedler(context, view, options); }), exporter);
  });
}

nb::dict find_batch_pairs(const Context& context, const GraphArrays& graph, const Input& offsets,
                          const nb::dict& keywords) {
  const auto options = read_options<FiedlerOptions>(keywords);
  return in_memory_of(graph.edge_index, [&]<Memory M>(Exporter<M> exporter) {
    const BasicBatchView<M> batch = graph.batch<M>(offsets);
    return fields_of(without_gil([&] { return fiedler(context, batch, options); }), exporter);
  });
}

nb::dict encode_by_laplacian(const Context& context, const GraphArrays& graph, const Input& offsets,
                             const nb::dict& keywords) {
  const auto options = read_options<LaplacianEncodingOptions>(keywords);
  return in_memory_of(graph.edge_index, [&]<Memory M>(Exporter<M> exporter) {
    const BasicBatchView<M> batch = graph.batch<M>(offsets);
    auto result = without_gil([&] { return laplacian_encoding(context, batch, options); });
    return fields_of(std::move(result), exporter);
  });
}

nb::dict encode_by_walks(const Context& context, const GraphArrays& graph, const Input& offsets,
                         const nb::dict& keywords) {
  const auto options = read_options<RandomWalkOptions>(keywords);
  return in_memory_of(graph.edge_index, [&]<Memory M>(Exporter<M> exporter) {
    const BasicBatchView<M> batch = graph.batch<M>(offsets);
    auto result = without_gil([&] { return random_walk_encoding(context, batch, options); });
    nb::dict out;
    out["values"] = exporter.matrix(std::move(result.values));
    add_common_fields(out, result);
    return out;
  });
}

nb::dict find_batch_totals(const Context& context, const GraphArrays& graph, const Input& offsets,
                           const nb::dict& keywords) {
  const auto options = read_options<ResistanceOptions>(keywords);
  return in_memory_of(graph.edge_index, [&]<Memory M>(Exporter<M> exporter) {
    const BasicBatchView<M> batch = graph.batch<M>(offsets);
    auto result = without_gil([&] { return total_resistance(context, batch, options); });
    return fields_of(std::move(result), exporter);
  });
}

nb::dict find_resistances(const Context& context, const GraphArrays& graph,
                          const nb::dict& keywords) {
  const auto options = read_options<ResistanceOptions>(keywords);
  return in_memory_of(graph.edge_index, [&]<Memory M>(Exporter<M> exporter) {
    const BasicGraphView<M> view = graph.view<M>();
    auto result = without_gil([&] { return effective_resistance(context, view, options); });
    const nb::object values = export_by_column(exporter, context, view, result);
    nb::dict out = fields_of(std::move(result), exporter);
    out["values"] = values;
    return out;
  });
}

nb::dict find_pair_resistances(const Context& context, const GraphArrays& graph, const Input& asked,
                               const nb::dict& keywords) {
  const auto options = read_options<ResistanceOptions>(keywords);
  return in_memory_of(graph.edge_index, [&]<Memory M>(Exporter<M> exporter) {
    const BasicGraphView<M> view = graph.view<M>();
    const BasicPairsView<M> queries = pairs<M>(asked);
    auto result = without_gil([&] { return pair_resistances(context, view, queries, options); });
    nb::dict out;
    out["values"] = exporter.array(std::move(result.values));
    out["estimated_error"] = result.estimated_error;
    out["estimated_worst_error"] = nb::none();
    out["exact"] = result.exact;
    out["projections"] = nb::none();
    add_common_fields(out, result);
    return out;
  });
}

nb::dict find_total_resistance(const Context& context, const GraphArrays& graph,
                               const nb::dict& keywords) {
  const auto options = read_options<ResistanceOptions>(keywords);
  const TotalResistance total = in_memory_of(graph.edge_index, [&]<Memory M>(Exporter<M>) {
    const BasicGraphView<M> view = graph.view<M>();
    return without_gil([&] { return total_resistance(context, view, options); });
  });
  return fields_of(total);
}

nb::dict find_curvatures(const Context& context, const GraphArrays& graph,
                         const nb::dict& keywords) {
  const auto options = read_options<CurvatureOptions>(keywords);
  return in_memory_of(graph.edge_index, [&]<Memory M>(Exporter<M> exporter) {
    const BasicGraphView<M> view = graph.view<M>();
    auto result = without_gil([&] { return curvature(context, view, options); });
    nb::dict out;
    out["values"] = export_by_column(exporter, context, view, result);
    add_common_fields(out, result);
    return out;
  });
}

nb::dict sparsify_graph(const Context& context, const GraphArrays& graph, const nb::dict& keywords,
                        ArcRule rule) {
  const auto options = read_options<SparsifyOptions>(keywords);
  return in_memory_of(graph.edge_index, [&]<Memory M>(Exporter<M> exporter) {
    const BasicGraphView<M> view = graph.view<M>();
    BasicSparsified<M> result = without_gil([&] { return sparsify(context, view, options); });
    const nb::dict arcs = export_arcs(exporter, context, view, MadeGraph::of(result.graph), rule);
    nb::dict out = fields_of(std::move(result), exporter);
    out["arcs"] = arcs;
    return out;
  });
}

}  // namespace

void bind_tools(nb::module_& module) {
  nb::class_<Solver>(module, "Solver")
      .def(nb::new_([](const Context& context, const GraphArrays& graph, const Input& ground,
                       const Input& fixed) {
             const Index count = fixed.is_valid() ? extent(fixed, 0) : 0;
             return Solver(context, graph, Boundary{reals(ground), integers(fixed), count});
           }),
           "context"_a, "graph"_a, "ground"_a.none(), "fixed"_a.none())
      .def("warnings", &Solver::warnings)
      .def("solve", &Solver::solve, "b"_a, "start"_a.none(), "values"_a.none(), "options"_a)
      .def("set_weights", &Solver::set_weights, "weights"_a)
      .def("resistances", &Solver::resistances, "pairs"_a);
  nb::class_<Sketch>(module, "Sketch")
      .def(nb::new_([](const Context& context, const GraphArrays& graph, const nb::dict& keywords) {
             return Sketch(context, graph, read_options<ResistanceOptions>(keywords));
           }),
           "context"_a, "graph"_a, "options"_a)
      .def("warnings", &Sketch::warnings)
      .def("resistances", &Sketch::resistances, "pairs"_a);
  module.def("laplacian", &find_laplacian, "context"_a, "graph"_a);
  module.def("batch_pairs", &find_batch_pairs, "context"_a, "graph"_a, "offsets"_a, "options"_a);
  module.def("laplacian_encoding", &encode_by_laplacian, "context"_a, "graph"_a, "offsets"_a,
             "options"_a);
  module.def("random_walk_encoding", &encode_by_walks, "context"_a, "graph"_a, "offsets"_a,
             "options"_a);
  module.def("batch_totals", &find_batch_totals, "context"_a, "graph"_a, "offsets"_a, "options"_a);
  module.def("fiedler", &find_eigenpairs, "context"_a, "graph"_a, "options"_a);
  module.def("effective_resistance", &find_resistances, "context"_a, "graph"_a, "options"_a);
  module.def("pair_resistances", &find_pair_resistances, "context"_a, "graph"_a, "pairs"_a,
             "options"_a);
  module.def("curvature", &find_curvatures, "context"_a, "graph"_a, "options"_a);
  module.def(
      "curvature_runs_on_cuda",
      [](const nb::dict& options) {
        return runs_on(read_options<CurvatureOptions>(options).kind, Device::cuda);
      },
      "options"_a);
  module.def("sparsify", &sparsify_graph, "context"_a, "graph"_a, "options"_a, "rule"_a);
  module.def("total_resistance", &find_total_resistance, "context"_a, "graph"_a, "options"_a);
}

}  // namespace goku::python
