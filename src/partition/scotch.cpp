#include "partition/scotch.hpp"

#include <cmath>
#include <cstdio>

#include "core/text.hpp"
#include "partition/laplacian.hpp"

#ifdef GOKU_WITH_SCOTCH
#include <ptscotch.h>
#endif

namespace goku::cpu::partition {
namespace {

#ifdef GOKU_WITH_SCOTCH
/// The rank that each owned node is to go to. PT-Scotch is called directly, since through PETSc's
/// MatPartitioning it cannot be told to give the same answer each time.
Buffer<Id> choose_ranks(const Part& part, double node_cost) {
  const Peers& peers = *part.peers;
  Backend& backend = peers.backend;
  const OwnedRows rows = collect_rows(part);
  const Index arcs = peers.count(rows.neighbour.size());
  if (arcs > SCOTCH_NUMMAX) {
    throw InputError(text("this PT-Scotch takes at most ", SCOTCH_NUMMAX / 2,
                          " edges, and the graph has ", arcs / 2));
  }
  // The weights are whole numbers, whose sum must fit in one too.
  const double step = std::ceil((double(arcs) + node_cost * double(part.layout.nodes())) / 0x1p29);
  const auto weights = tabulate<SCOTCH_Num>(backend, part.owned(), [&](Index u) {
    return std::ceil((rows.offsets[u + 1] - rows.offsets[u] + node_cost) / step);
  });
  const auto converted = [&](const Buffer<PetscInt>& values) {
    return tabulate<SCOTCH_Num>(backend, values.size(), [&](Index i) { return values[i]; });
  };
  const auto offsets = converted(rows.offsets);
  const auto neighbours = converted(rows.neighbour);
  const auto chosen = allocate<SCOTCH_Num>(backend, part.owned());
  const auto n = SCOTCH_Num(part.owned());
  const auto m = SCOTCH_Num(neighbours.size());

  // A rank that fails here leaves the others waiting inside PT-Scotch, so it ends the job.
  const auto check = [&](int status) {
    if (status != 0) peers.link.abort(text("rank ", peers.link.rank, ": PT-Scotch failed"));
  };
  peers.link.meet(mpi::Link::kPetsc);
  SCOTCH_Context context;
  SCOTCH_Dgraph graph;
  SCOTCH_Dgraph bound;
  SCOTCH_Strat strategy;
  check(SCOTCH_contextInit(&context));
  check(SCOTCH_contextOptionSetNum(&context, SCOTCH_OPTIONNUMDETERMINISTIC, 1));
  check(SCOTCH_contextRandomClone(&context));
  SCOTCH_contextRandomSeed(&context, 1);
  check(SCOTCH_contextThreadSpawn(&context, 1, nullptr));
  check(SCOTCH_dgraphInit(&graph, peers.link.communicator()));
  check(SCOTCH_dgraphInit(&bound, peers.link.communicator()));
  check(SCOTCH_dgraphBuild(&graph, 0, n, n, offsets.data(), nullptr, weights.data(), nullptr, m, m,
                           neighbours.data(), nullptr, nullptr));
  check(SCOTCH_contextBindDgraph(&context, &graph, &bound));
  check(SCOTCH_stratInit(&strategy));
  check(SCOTCH_dgraphPart(&bound, peers.link.size, &strategy, chosen.data()));
  SCOTCH_stratExit(&strategy);
  SCOTCH_dgraphExit(&bound);
  SCOTCH_dgraphExit(&graph);
  SCOTCH_contextExit(&context);
  return tabulate<Id>(backend, n, [&](Index u) { return chosen[u]; });
}
#else
Buffer<Id> choose_ranks(const Part& /*part*/, double /*node_cost*/) {
  throw InputError("scotch needs PT-Scotch 7, which was not found when goku was built");
}
#endif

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
