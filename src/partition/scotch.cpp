#include "partition/scotch.hpp"

#include <cmath>

#include "core/text.hpp"
#include "partition/laplacian.hpp"

namespace goku::cpu::partition {
namespace {

/// A copy in memory that PETSc will free.
PetscInt* copy_for_petsc(const Buffer<PetscInt>& values) {
  PetscInt* out = nullptr;
  check_petsc(PetscMalloc1(values.size() + 1, &out));
  std::ranges::copy(span_of(values), out);
  return out;
}

/// The rank that each owned node is to go to.
Buffer<Id> choose_ranks(const Part& part, double node_cost) {
  const Peers& peers = *part.peers;
  const OwnedRows rows = collect_rows(part);
  const Index arcs = peers.count(rows.neighbour.size());
  if (arcs > PETSC_MAX_INT) {
    throw InputError(text("this PETSc's PT-Scotch takes at most ", PETSC_MAX_INT / 2,
                          " edges, and the graph has ", arcs / 2));
  }
  // The weights must add up to an integer too.
  const double step = std::ceil((double(arcs) + node_cost * double(part.layout.nodes())) / 0x1p29);
  const auto weights = tabulate<PetscInt>(peers.backend, part.owned(), [&](Index u) {
    return std::ceil((rows.offsets[u + 1] - rows.offsets[u] + node_cost) / step);
  });

  MatrixOwner graph;
  PetscOwner<MatPartitioning, MatPartitioningDestroy> partitioning;
  PetscOwner<IS, ISDestroy> chosen;
  MPI_Comm communicator = peers.link.communicator();
  peers.link.meet(mpi::Link::kPetsc);
  check_petsc(MatCreateMPIAdj(communicator, PetscInt(part.owned()), PetscInt(part.layout.nodes()),
                              copy_for_petsc(rows.offsets), copy_for_petsc(rows.neighbour), nullptr,
                              graph.anew()));
  check_petsc(MatPartitioningCreate(communicator, partitioning.anew()));
  check_petsc(MatPartitioningSetAdjacency(partitioning, graph));
  check_petsc(MatPartitioningSetVertexWeights(partitioning, copy_for_petsc(weights)));
  check_petsc(MatPartitioningSetType(partitioning, MATPARTITIONINGPTSCOTCH));
  check_petsc(MatPartitioningSetFromOptions(partitioning));
  check_petsc(MatPartitioningSetNParts(partitioning, peers.link.size));
  check_petsc(MatPartitioningApply(partitioning, chosen.anew()));
  const PetscInt* ranks = nullptr;
  check_petsc(ISGetIndices(chosen, &ranks));
  const auto out = tabulate<Id>(peers.backend, part.owned(), [&](Index u) { return ranks[u]; });
  check_petsc(ISRestoreIndices(chosen, &ranks));
  return out;
}

}  // namespace

void repartition(PartedInput& input, double node_cost) {
  const Part part = input.part;
  const Peers& peers = *part.peers;
  Backend& backend = peers.backend;
  // PT-Scotch needs a node on every rank. A graph that leaves a rank without one is tiny.
  if (peers.count(Index(part.owned() == 0)) > 0) return;
  backend.progress.enter("partition");
  const auto ranks = choose_ranks(part, node_cost);
  const Route move(peers, part.owned(), [&](Index u) { return ranks[u]; });
  input.is_renumbered = true;
  input.callers_node = move.send<Id>([&](Index u) { return Id(part.first_node() + u); });
  const Layout layout = Layout::by_counts(peers, input.callers_node.size());
  const auto new_number =
      move.answer(tabulate<Id>(backend, input.callers_node.size(),
                               [&](Index u) { return layout.starts[peers.link.rank] + u; }));

  const Index n = layout.nodes();
  const Edges edges = renumber(backend, part.edges, part.halo->with_ghosts(new_number), n);
  const Shipment shipment(peers, n, edges.u, edges.v,
                          [&](Id u, Id v) { return home_of(layout, u, v); });
  input.origin = shipment.carry(input.origin);
  input.part = make_part(peers, layout, shipment.edges(n, edges.w));
}

}  // namespace goku::cpu::partition
