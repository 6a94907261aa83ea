#pragma once

#include "goku/partition.hpp"
#include "partition/part.hpp"

namespace goku::cpu::partition {

/// Node features that stay on the ranks whose callers passed them.
class SharedFeatures {
 public:
  /// Throws InputError for a bad row, or if the ranks' rows do not make up one table.
  SharedFeatures(const Peers& peers, const mpi::GraphShare& share);

  /// What similarities() gives for these edges, whose node u has the row row_of[u].
  [[nodiscard]] Buffer<double> similarities(const Edges& edges, const Buffer<Id>& row_of) const;

 private:
  template <class T>
  Buffer<double> similarities_of_chunk(const Edges& edges) const;

  const Peers& peers_;
  Features own_;
  Layout layout_;
  /// Of the whole table.
  Index columns_ = 0;
  bool is_sparse_ = false;
  bool has_doubles_ = false;
  double values_per_row_ = 0;
};

}  // namespace goku::cpu::partition
