#include "partition/laplacian.hpp"

namespace goku::cpu::partition {
namespace {

/// One direction of an edge, between global numbers.
struct SentArc {
  Id from;
  Id to;
  double w;
};

/// Sends each cut edge to the owner of its ghost. A node's arcs arrive sorted by their target,
/// since each rank sends its edges in order, and a higher rank owns higher nodes.
Buffer<SentArc> send_cut_edges(const Part& part) {
  Backend& backend = part.backend();
  const Edges& edges = part.edges;
  const Halo& halo = *part.halo;
  const auto cut = select(backend, edges.count(), [&](Index e) {
    return !halo.owns(edges.u[e]) || !halo.owns(edges.v[e]);
  });
  const auto arc_of = [&](Index k) {
    const Id u = part.global(edges.u[cut[k]]);
    const Id v = part.global(edges.v[cut[k]]);
    const double w = edges.w[cut[k]];
    return halo.owns(edges.u[cut[k]]) ? SentArc{v, u, w} : SentArc{u, v, w};
  };
  const Route route(*part.peers, cut.size(),
                    [&](Index k) { return part.layout.owner(arc_of(k).from); });
  return route.send<SentArc>(arc_of);
}

}  // namespace

OwnedRows collect_rows(const Part& part) {
  Backend& backend = part.backend();
  const Edges& edges = part.edges;
  const Index first_owned = part.halo->first_owned;
  const auto arrived = send_cut_edges(part);
  const auto each_own_arc = [&](const auto& visit) {
    for (Index e = 0; e < edges.count(); ++e) {
      const Id u = edges.u[e];
      const Id v = edges.v[e];
      if (part.halo->owns(u)) visit(u - first_owned, v, e);
      if (part.halo->owns(v)) visit(v - first_owned, u, e);
    }
  };
  const auto next = filled<Index>(backend, part.owned() + 1, 0);
  each_own_arc([&](Index row, Id, Index) { ++next[row]; });
  for (const SentArc& arc : span_of(arrived)) ++next[arc.from - part.first_node()];
  backend.exclusive_scan(next);
  const Index entries = next[part.owned()];
  check_fits_a_rank(entries + part.owned());

  const OwnedRows rows{tabulate<PetscInt>(backend, next.size(), [&](Index u) { return next[u]; }),
                       allocate<PetscInt>(backend, entries), allocate<double>(backend, entries)};
  const auto add = [&](Index row, Id neighbour, double w) {
    rows.neighbour[next[row]] = neighbour;
    rows.weight[next[row]++] = w;
  };
  each_own_arc([&](Index row, Id other, Index e) { add(row, part.global(other), edges.w[e]); });
  const auto own_end = copy(backend, next);
  for (const SentArc& arc : span_of(arrived)) add(arc.from - part.first_node(), arc.to, arc.w);

  // A row now has two increasing runs: this rank's edges, and then those that arrived.
  std::vector<std::pair<PetscInt, double>> run;
  for (Index u = 0; u < part.owned(); ++u) {
    run.clear();
    for (Index k = own_end[u]; k < next[u]; ++k)
      run.emplace_back(rows.neighbour[k], rows.weight[k]);
    for (Index own = own_end[u] - 1, to = next[u] - 1; !run.empty(); --to) {
      if (own >= rows.offsets[u] && rows.neighbour[own] > run.back().first) {
        rows.neighbour[to] = rows.neighbour[own];
        rows.weight[to] = rows.weight[own--];
      } else {
        std::tie(rows.neighbour[to], rows.weight[to]) = run.back();
        run.pop_back();
      }
    }
  }
  return rows;
}

void assemble_laplacian(const Part& part, const Buffer<double>& diagonal, MatrixOwner& matrix) {
  Backend& backend = part.backend();
  const OwnedRows rows = collect_rows(part);
  const auto n = PetscInt(part.owned());
  const PetscInt first = part.first_node();
  const auto neighbours_of = [&](Index u) {
    return std::span(rows.neighbour.data() + rows.offsets[u],
                     rows.neighbour.data() + rows.offsets[u + 1]);
  };
  const auto ghosts = tabulate<PetscInt>(backend, n, [&](Index u) {
    return std::ranges::count_if(neighbours_of(u),
                                 [&](PetscInt v) { return v < first || v - first >= n; });
  });
  const auto others = tabulate<PetscInt>(
      backend, n, [&](Index u) { return std::ssize(neighbours_of(u)) - ghosts[u] + 1; });
  part.peers->release_memory();

  part.peers->link.meet(mpi::Link::kPetsc);
  check_petsc(MatCreate(part.peers->link.communicator(), matrix.anew()));
  check_petsc(MatSetSizes(matrix, n, n, PETSC_DETERMINE, PETSC_DETERMINE));
  check_petsc(MatSetType(matrix, MATAIJ));
  check_petsc(MatSetFromOptions(matrix));
  check_petsc(MatXAIJSetPreallocation(matrix, 1, others.data(), ghosts.data(), nullptr, nullptr));
  check_petsc(MatSetOption(matrix, MAT_NO_OFF_PROC_ENTRIES, PETSC_TRUE));
  // Rows of a Laplacian hardly ever have the same columns, so looking for such rows is wasted.
  check_petsc(MatSetOption(matrix, MAT_USE_INODES, PETSC_FALSE));
  std::vector<PetscInt> columns;
  std::vector<double> values;
  for (PetscInt u = 0; u < n; ++u) {
    const PetscInt row = first + u;
    columns.assign(neighbours_of(u).begin(), neighbours_of(u).end());
    values.clear();
    for (Index k = rows.offsets[u]; k < rows.offsets[u + 1]; ++k) values.push_back(-rows.weight[k]);
    const auto place = std::ranges::lower_bound(columns, row) - columns.begin();
    columns.insert(columns.begin() + place, row);
    values.insert(values.begin() + place, diagonal[u]);
    check_petsc(MatSetValues(matrix, 1, &row, PetscInt(columns.size()), columns.data(),
                             values.data(), INSERT_VALUES));
  }
  part.peers->link.meet(mpi::Link::kPetsc);
  check_petsc(MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY));
  check_petsc(MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY));
  check_petsc(MatSetOption(matrix, MAT_SYMMETRIC, PETSC_TRUE));
  check_petsc(MatSetOption(matrix, MAT_SYMMETRY_ETERNAL, PETSC_TRUE));
}

}  // namespace goku::cpu::partition
