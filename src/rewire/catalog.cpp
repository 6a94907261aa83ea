#include "rewire/catalog.hpp"

#include <cmath>

#include "core/advanced.hpp"
#include "core/input_checks.hpp"
#include "core/limits.hpp"
#include "rewire/goku/budget.hpp"

namespace goku {
namespace {

std::string_view name_of(const RewireOptions& options) { return name(options.method); }
std::string_view name_of(const SdrfOptions&) { return "sdrf"; }
std::string_view name_of(const FosrOptions&) { return "fosr"; }
std::string_view name_of(const BorfOptions&) { return "borf"; }
std::string_view name_of(const GtrOptions&) { return "gtr"; }
std::string_view name_of(const DelaunayOptions&) { return "delaunay"; }
std::string_view name_of(const LaserOptions&) { return "laser"; }
std::string_view name_of(const ExpanderOptions&) { return "expander"; }
std::string_view name_of(const CompleteOptions&) { return "complete"; }

void check(const RewireOptions& options) { check_options(options); }

void check(const SdrfOptions& options) {
  check_range<Index>("steps", options.steps, 0, kMaxMethodSteps);
  if (!(options.tau >= 0)) throw InputError(text("tau must be at least 0, not ", options.tau));
  if (std::isnan(options.remove_above.value_or(0)))
    throw InputError("remove_above is not a number");
}

void check(const FosrOptions& options) {
  check_range<Index>("steps", options.steps, 0, kMaxMethodSteps);
  check_range<Index>("power_steps", options.power_steps, 0, kMaxMethodSteps);
  if (options.converged && options.start) {
    throw InputError("fosr takes no start vector when it uses the converged one");
  }
}

void check(const BorfOptions& options) {
  check_range<Index>("steps", options.steps, 0, kMaxMethodSteps);
  check_range<Index>("additions", options.additions, 0, kMaxCount);
  check_range<Index>("removals", options.removals, 0, kMaxCount);
}

void check(const GtrOptions& options) {
  check_range<Index>("steps", options.steps, 0, kMaxMethodSteps);
}

void check(const DelaunayOptions&) {}

void check(const LaserOptions& options) {
  check_range<Index>("the radius", options.radius, 2, 8);
  check_range<Index>("max_edges", options.max_edges, 0, kMaxCount);
  if (!(options.density > 0 && options.density <= 1)) {
    throw InputError(text("the density must be above 0 and at most 1, not ", options.density));
  }
}

void check(const ExpanderOptions&) {}

void check(const CompleteOptions& options) {
  check_range<Index>("max_edges", options.max_edges, 0, kMaxCount);
}

}  // namespace

std::string_view name(const MethodOptions& options) {
  return std::visit([](const auto& own) { return name_of(own); }, options);
}

bool runs_on(const MethodOptions& options, Device device) {
  if (device == Device::reference) return std::holds_alternative<RewireOptions>(options);
  return device != Device::cuda ||
         !std::visit([]<class Options>(const Options&) { return kCpuOnly<Options>; }, options);
}

std::vector<MethodOptions> all_methods() {
  std::vector<MethodOptions> all;
  for (const Method method : {Method::goku, Method::goku_paper, Method::goku_densify,
                              Method::goku_sparsify, Method::goku_features}) {
    all.emplace_back(RewireOptions{.method = method});
  }
  all.insert(all.end(), {SdrfOptions(), FosrOptions(), BorfOptions(), GtrOptions(),
                         DelaunayOptions(), LaserOptions(), ExpanderOptions(), CompleteOptions()});
  return all;
}

bool uses_features(const MethodOptions& options) {
  if (const auto* delaunay = std::get_if<DelaunayOptions>(&options)) return !delaunay->coordinates;
  const auto* goku = std::get_if<RewireOptions>(&options);
  return goku != nullptr && goku->method != Method::goku_densify;
}

void check_options(const MethodOptions& options) {
  std::visit([](const auto& own) { check(own); }, options);
}

NodeArray node_array(MethodOptions& options) {
  if (auto* fosr = std::get_if<FosrOptions>(&options)) return {&fosr->start, 1, "start"};
  if (auto* delaunay = std::get_if<DelaunayOptions>(&options)) {
    return {&delaunay->coordinates, 2, "coordinates"};
  }
  return {};
}

MethodOptions options_from_node(MethodOptions options, Index first) {
  if (const NodeArray array = node_array(options); array.values != nullptr) {
    *array.values = advanced(*array.values, first * array.columns);
  }
  return options;
}

void check_output_size(const char* what, double edges, Index most) {
  if (edges <= static_cast<double>(most)) return;
  throw InputError(text(what, " ", std::llround(edges), " edges, and max_edges is ", most));
}

void refuse_weights(std::string_view work) {
  throw InputError(text(work, " is defined only for unweighted graphs, and this one has ",
                        "weights other than 1; ", kLeaveWeightsOut));
}

}  // namespace goku
