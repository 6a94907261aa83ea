#pragma once

#include <mpi.h>

#include <memory>

#include "core/ranks.hpp"

namespace goku::mpi {

class Nccl;

/// Ranks that talk through MPI. An error of MPI's own ends the job, as is MPI's default.
class Link final : public Ranks {
 public:
  /// The fingerprints that other modules pass to meet() before their own calls on communicator().
  static constexpr Key kCounts = 14;
  static constexpr Key kExchange = 16;
  static constexpr Key kPetsc = 18;

  explicit Link(MPI_Comm communicator);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link() override;

  void meet(Key fingerprint) override;
  void sum(std::span<double> values) override;
  void largest(std::span<double> values) override;
  void unite(std::span<Key> bits) override;
  bool sum_on_gpus(double* values, Index count, Stream stream) override;
  std::string first_text(const std::string& own) override;
  void gather(std::string_view own, const std::function<void(std::string_view)>& take) override;
  [[noreturn]] void abort(const std::string& message) override;

  /// A collective call on this communicator must come straight after meet(). Otherwise the ranks
  /// could wait forever for a rank that has failed.
  [[nodiscard]] MPI_Comm communicator() const { return communicator_; }

  /// This rank's place among those on its host, and their number.
  int place = 0;
  int neighbours = 1;
  /// Null unless each rank has NCCL and a GPU of its own.
  std::shared_ptr<Nccl> nccl;

 private:
  [[noreturn]] void fail(const std::exception_ptr& error) override;
  void meet(Key fingerprint, const std::exception_ptr& error);
  void reduce(std::span<double> values, MPI_Op operation, Key kind);
  std::string broadcast(std::string text, int root);

  MPI_Comm communicator_ = MPI_COMM_NULL;
  /// The last error that all ranks threw together. fail() need not tell the other ranks of it
  /// again.
  std::exception_ptr shared_error_;
};

}  // namespace goku::mpi
