#include "partition/components.hpp"

#include "partition/sets.hpp"

namespace goku::cpu::partition {

SharedComponents find_components(const Part& part) {
  Backend& backend = part.backend();
  const NodeSets sets(part, filled<std::uint8_t>(backend, part.edges.count(), 1));
  const Distinct roots = find_distinct(backend, part.layout, sets.roots());
  const Groups groups = group_by(backend, roots.place, roots.nodes.size());
  SharedComponents out{{roots.place, groups.members, make_rows(backend, groups.offsets)},
                       std::make_shared<Halo>(*part.peers, part.layout, roots.nodes),
                       {}};
  out.sizes = sum_by_component<1>(backend, out, [](Id, int) { return 1; }).cells;
  out.count_in_all = part.peers->count(out.halo->owned);
  return out;
}

Buffer<double> component_weights(const Part& part, const SharedComponents& components) {
  const auto at_node = filled(part.backend(), part.owned(), 0.0);
  for (Index e = 0; e < part.edges.count(); ++e) at_node[part.owned_end(e)] += part.edges.w[e];
  return sum_by_component<1>(part.backend(), components, [&](Id u, int) { return at_node[u]; })
      .cells;
}

void scale_components(const Part& part, const SharedComponents& components,
                      const Buffer<double>& target) {
  const auto current = component_weights(part, components);
  for (Index e = 0; e < part.edges.count(); ++e) {
    const Id component = components.of[part.owned_end(e)];
    part.edges.w[e] *= target[component] / current[component];
  }
}

}  // namespace goku::cpu::partition
