#pragma once

#include <petscsf.h>

#include "partition/petsc.hpp"

namespace goku::cpu::partition {

/// Keeps the copies of values equal, where several ranks have a row for the same node.
///
/// Each rank has an increasing list of nodes. Those that it owns are one run in the middle of the
/// list, and the others are its *ghosts*. A ghost must be in its owner's list too.
class Halo {
 public:
  Halo(const Peers& peers, const Layout& layout, const Buffer<Id>& listed);

  /// Gives each ghost its owner's row. `values` has a row of `width` for each of `nodes`.
  void fill_ghosts(const Buffer<double>& values, int width = 1) const;
  void fill_ghosts(const Buffer<Id>& values) const;
  /// Adds each ghost's row to its owner's.
  void add_to_owners(const Buffer<double>& values, int width = 1) const;
  /// Makes every copy of a row the sum of all its copies.
  void complete(const Buffer<double>& values, int width = 1) const {
    add_to_owners(values, width);
    fill_ghosts(values, width);
  }

  /// The values of the owned nodes, in the same memory.
  template <class T>
  [[nodiscard]] Buffer<T> owned_part(const Buffer<T>& values) const {
    return values.slice(first_owned, owned);
  }
  /// The values of all the listed nodes, from each rank's values for the nodes that it owns.
  template <class T>
  [[nodiscard]] Buffer<T> with_ghosts(const Buffer<T>& own) const {
    const auto all = allocate<T>(peers_.backend, nodes.size());
    std::ranges::copy(span_of(own), all.data() + first_owned);
    fill_ghosts(all);
    return all;
  }
  [[nodiscard]] bool owns(Index place) const {
    return place >= first_owned && place < first_owned + owned;
  }

  Buffer<Id> nodes;
  Index first_owned;
  Index owned;

 private:
  void broadcast(MPI_Datatype row, const void* own, void* all) const;

  const Peers& peers_;
  PetscOwner<PetscSF, PetscSFDestroy> forest_;
};

}  // namespace goku::cpu::partition
