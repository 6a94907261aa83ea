#pragma once

// The optional component goku::mpi. docs/scaling.md says what is divided, and what that gains.

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

#include "goku/goku.hpp"

namespace goku::mpi {

class Link;

/// The ranks of a communicator. All of them make each call in the same order, and that includes
/// destroying the group and its contexts.
///
///     const goku::mpi::Group group(MPI_COMM_WORLD);
///     const goku::Context context = group.context();
///     const goku::Rewired result = group.run([&] { return goku::rewire(context, graph); });
class Group {
 public:
  /// MPI must be initialised, with MPI_THREAD_FUNNELED at least.
  explicit Group(MPI_Comm communicator);

  [[nodiscard]] int rank() const;
  [[nodiscard]] int size() const;

  /// A context whose calls are shared among the ranks. For one graph, all ranks pass the same
  /// arguments and get the same result. For a batch, each rank passes its own graphs and gets their
  /// results, with a report on all the graphs.
  ///
  /// With several ranks, this call also chooses the current GPU, by this rank's place among the
  /// group's ranks on its host, unless `options` has a stream or an allocator. By default a host's
  /// ranks share its cores equally.
  [[nodiscard]] Context context(const ContextOptions& options = {}) const;

  /// Returns `call()`. If the call throws on any rank, every rank throws the error of the lowest
  /// rank that failed. Without run(), one rank's failure would leave the others waiting.
  template <class Call>
  auto run(Call call) const {
    if constexpr (std::is_void_v<decltype(call())>) {
      together(call);
    } else {
      std::optional<decltype(call())> result;
      together([&] { result.emplace(call()); });
      return *std::move(result);
    }
  }

  /// For goku's own use.
  [[nodiscard]] const std::shared_ptr<Link>& link() const { return link_; }

 private:
  void together(const std::function<void()>& call) const;

  std::shared_ptr<Link> link_;
};

/// Cuts a batch into `parts` runs of graphs of about equal cost. `node_offsets` is as in BatchView,
/// and run r has the graphs from result[r] up to result[r + 1].
std::vector<std::int64_t> divide_batch(const std::vector<std::int64_t>& node_offsets, int parts);

}  // namespace goku::mpi
