#include "partition/halo.hpp"

namespace goku::cpu::partition {
namespace {

/// MPI's type for a row of doubles.
class RowType {
 public:
  // PetscSF can add MPIU_REAL, and rows of several of those, but not a row of one.
  explicit RowType(int width) {
    if (width == 1) return;
    MPI_Type_contiguous(width, MPIU_REAL, &type);
    MPI_Type_commit(&type);
  }
  RowType(const RowType&) = delete;
  RowType& operator=(const RowType&) = delete;
  ~RowType() {
    if (type != MPIU_REAL) MPI_Type_free(&type);
  }

  MPI_Datatype type = MPIU_REAL;
};

}  // namespace

Halo::Halo(const Peers& peers, const Layout& layout, const Buffer<Id>& listed)
    : nodes(listed),
      first_owned(place_in(listed, layout.starts[peers.link.rank])),
      owned(place_in(listed, layout.starts[peers.link.rank + 1]) - first_owned),
      peers_(peers) {
  Backend& backend = peers.backend;
  const auto ghosts = tabulate<PetscInt>(backend, nodes.size() - owned,
                                         [&](Index i) { return i < first_owned ? i : i + owned; });
  const Route route(peers, ghosts.size(), [&](Index i) { return layout.owner(nodes[ghosts[i]]); });
  const auto asked = route.send<Id>([&](Index i) { return nodes[ghosts[i]]; });
  const auto own = owned_part(nodes);
  const Id first = layout.starts[peers.link.rank];
  const bool lists_all = owned == layout.size(peers.link.rank);
  const auto remote = route.answer(tabulate<PetscSFNode>(backend, asked.size(), [&](Index i) {
    return PetscSFNode{peers.link.rank,
                       PetscInt(lists_all ? asked[i] - first : place_in(own, asked[i]))};
  }));
  peers.link.meet(mpi::Link::kPetsc);
  check_petsc(PetscSFCreate(peers.link.communicator(), forest_.anew()));
  check_petsc(PetscSFSetGraph(forest_, PetscInt(owned), PetscInt(ghosts.size()), ghosts.data(),
                              PETSC_COPY_VALUES, remote.data(), PETSC_COPY_VALUES));
  check_petsc(PetscSFSetUp(forest_));
}

void Halo::broadcast(MPI_Datatype row, const void* own, void* all) const {
  peers_.link.meet(mpi::Link::kPetsc);
  check_petsc(PetscSFBcastBegin(forest_, row, own, all, MPI_REPLACE));
  check_petsc(PetscSFBcastEnd(forest_, row, own, all, MPI_REPLACE));
}

void Halo::fill_ghosts(const Buffer<double>& values, int width) const {
  broadcast(RowType(width).type, values.data() + first_owned * width, values.data());
}

void Halo::fill_ghosts(const Buffer<Id>& values) const {
  broadcast(MPI_INT, values.data() + first_owned, values.data());
}

void Halo::add_to_owners(const Buffer<double>& values, int width) const {
  const RowType row(width);
  double* own = values.data() + first_owned * width;
  peers_.link.meet(mpi::Link::kPetsc);
  check_petsc(PetscSFReduceBegin(forest_, row.type, values.data(), own, MPIU_SUM));
  check_petsc(PetscSFReduceEnd(forest_, row.type, values.data(), own, MPIU_SUM));
}

}  // namespace goku::cpu::partition
