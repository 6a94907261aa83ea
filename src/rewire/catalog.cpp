#include "rewire/catalog.hpp"

#include <utility>

#include "core/text.hpp"
#include "goku/error.hpp"

namespace goku {

MethodTraits traits_of(const MethodOptions& method) {
  return std::visit([](const auto& own) { return traits(own); }, method);
}

OptionList method_options(MethodOptions& method) {
  return std::visit(
      [](auto& own) {
        OptionList options = options_of(own);
        const bool draws = std::is_same_v<decltype(own.verify), bool>;
        options.push_back(
            {"verify", &own.verify,
             draws ? "measure total resistance, and draw again until it falls"
                   : "measure total resistance (default for one graph that gains no nodes)"});
        return options;
      },
      method);
}

std::string_view name(Method method) { return traits(RewireOptions{.method = method}).name; }
std::string_view name(const MethodOptions& options) { return traits_of(options).name; }
std::string_view name(Guide guide) { return guide == Guide::resistance ? "resistance" : "fiedler"; }

bool runs_on(const MethodOptions& options, Device device) {
  if (device == Device::reference) return traits_of(options).on_reference;
  return device != Device::cuda || traits_of(options).on_cuda;
}

std::vector<MethodOptions> all_methods() {
  std::vector<MethodOptions> all;
  for (const Method method : {Method::goku, Method::goku_paper, Method::goku_densify,
                              Method::goku_sparsify, Method::goku_features}) {
    all.emplace_back(RewireOptions{.method = method});
  }
  // RewireOptions is the first alternative of MethodOptions. Each later one is a single method.
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    (all.emplace_back(std::in_place_index<I + 1>), ...);
  }(std::make_index_sequence<std::variant_size_v<MethodOptions> - 1>());
  return all;
}

std::optional<MethodOptions> method_named(std::string_view name) {
  for (const MethodOptions& method : all_methods()) {
    if (traits_of(method).name == name) return method;
  }
  return std::nullopt;
}

void check_method(MethodOptions method, bool has_features) {
  MethodOptions untouched = *method_named(name(method));
  const OptionList options = method_options(method);
  const OptionList defaults = method_options(untouched);
  std::string alternatives;
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (!options[i].applies && options[i].value_text() != defaults[i].value_text()) {
      throw InputError(text(name(method), " takes no ", options[i].name));
    }
    if (std::holds_alternative<NodeArray>(options[i].field)) {
      alternatives += text(options[i].name, " or ");
    }
  }
  check_ranges(options);
  if (traits_of(method).features == FeatureUse::needed && !has_features) {
    throw InputError(text(name(method), " needs ", alternatives, "node features"));
  }
}

MethodOptions with_node_arrays(
    MethodOptions method,
    const std::function<RealPointer(const char*, RealPointer, Index)>& change) {
  for (const OptionInfo& option : method_options(method)) {
    if (const auto* array = std::get_if<NodeArray>(&option.field)) {
      *array->values = change(option.name, *array->values, array->columns);
    }
  }
  return method;
}

}  // namespace goku
