#include "mpi/link.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "core/text.hpp"
#include "goku/error.hpp"
#include "mpi/gpus.hpp"

namespace goku::mpi {
namespace {

/// MPI counts in ints, and takes scratch memory as large as a message.
constexpr Index kPieceBytes = Index{1} << 22;

/// A letter for the error's class, or the digit of an InputError's code, and then its message.
std::string encode(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const InputError& own) {
    return text(int(own.code()), own.what());
  } catch (const DeviceError& own) {
    return text('d', own.what());
  } catch (const ConvergenceError& own) {
    return text('c', own.what());
  } catch (const CancelledError& own) {
    return text('x', own.what());
  } catch (const std::bad_alloc&) {
    return "eout of memory";
  } catch (const std::exception& own) {
    return text('e', own.what());
  } catch (...) {
    return "ean unknown exception";
  }
}

std::exception_ptr decode(const std::string& code, int rank) {
  const std::string message = text("rank ", rank, ": ", code.substr(1));
  if (code[0] <= '9') {
    return std::make_exception_ptr(InputError(message, InputError::Code(code[0] - '0')));
  }
  switch (code[0]) {
    case 'd':
      return std::make_exception_ptr(DeviceError(message));
    case 'c':
      return std::make_exception_ptr(ConvergenceError(message));
    case 'x':
      return std::make_exception_ptr(CancelledError(message));
    default:
      return std::make_exception_ptr(Error(message));
  }
}

}  // namespace

Link::Link(MPI_Comm communicator) {
  if (MPI_Comm_dup(communicator, &communicator_) != MPI_SUCCESS) {
    throw InputError("MPI cannot duplicate the group's communicator");
  }
  MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(communicator_, &rank);
  MPI_Comm_size(communicator_, &size);
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(communicator_, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &host);
  MPI_Comm_rank(host, &place);
  MPI_Comm_size(host, &neighbours);
  MPI_Comm_free(&host);
}

Link::~Link() {
  int finalized = 0;
  MPI_Finalized(&finalized);
  if (finalized == 0) MPI_Comm_free(&communicator_);
}

void Link::meet(Key fingerprint, const std::exception_ptr& error) {
  // Signed, since some MPI libraries compare unsigned numbers as signed ones.
  const auto own = std::int64_t(fingerprint >> 1);
  std::array<std::int64_t, 3> least{error ? rank : size, own, -own};
  MPI_Allreduce(MPI_IN_PLACE, least.data(), 3, MPI_INT64_T, MPI_MIN, communicator_);
  if (const auto failed = int(least[0]); failed < size) {
    const std::string code = broadcast(failed == rank ? encode(error) : "", failed);
    std::rethrow_exception(shared_error_ = failed == rank ? error : decode(code, failed));
  }
  if (least[1] != -least[2]) {
    std::rethrow_exception(
        shared_error_ = std::make_exception_ptr(InputError(
            "the ranks are not doing the same work: all need the same graph and options, and the "
            "same kind of processor")));
  }
}

void Link::meet(Key fingerprint) { meet(fingerprint, nullptr); }

void Link::fail(const std::exception_ptr& error) {
  if (error != shared_error_) meet(0, error);
  std::rethrow_exception(error);
}

void Link::abort(const std::string& message) {
  std::fprintf(stderr, "goku: error: %s\n", message.c_str());
  MPI_Abort(communicator_, 1);
  std::abort();
}

std::string Link::broadcast(std::string text, int root) {
  int length = int(text.size());
  MPI_Bcast(&length, 1, MPI_INT, root, communicator_);
  text.resize(length);
  MPI_Bcast(text.data(), length, MPI_CHAR, root, communicator_);
  return text;
}

// Each kind of call passes its own fingerprint to meet(), so ranks that are in different calls get
// an error.

void Link::unite(std::span<Key> bits) {
  meet(20);
  MPI_Allreduce(MPI_IN_PLACE, bits.data(), int(bits.size()), MPI_UINT64_T, MPI_BOR, communicator_);
}

void Link::sum(std::span<double> values) { reduce(values, MPI_SUM, 2); }

void Link::largest(std::span<double> values) { reduce(values, MPI_MAX, 12); }

void Link::reduce(std::span<double> values, MPI_Op operation, Key kind) {
  constexpr Index kPiece = kPieceBytes / sizeof(double);
  meet(values.size() << 8 | kind);
  for (Index first = 0; first < std::ssize(values); first += kPiece) {
    MPI_Allreduce(MPI_IN_PLACE, &values[first], int(smaller(kPiece, std::ssize(values) - first)),
                  MPI_DOUBLE, operation, communicator_);
  }
}

bool Link::sum_on_gpus(double* values, Index count, Stream stream) {
  if (!nccl) return false;
  meet(Key(count) << 8 | 4);
  sum_by_nccl(*this, *nccl, values, values, count, stream);
  return true;
}

std::string Link::first_text(const std::string& own) {
  meet(6);
  int first = own.empty() ? size : rank;
  MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, communicator_);
  return first < size ? broadcast(own, first) : "";
}

void Link::gather(std::string_view own, const std::function<void(std::string_view)>& take) {
  std::vector<double> lengths(size);
  lengths[rank] = double(own.size());
  sum(lengths);
  if (rank == 0) take(own);
  std::string piece;
  for (int from = 1; from < size; ++from) {
    for (Index first = 0; first < Index(lengths[from]); first += kPieceBytes) {
      const int length = int(smaller(kPieceBytes, Index(lengths[from]) - first));
      if (rank == 0) piece.resize(length);
      // The ranks meet before each piece, since take() may have thrown on rank 0 for the previous
      // piece.
      meet(8);
      if (rank == from) MPI_Send(&own[first], length, MPI_CHAR, 0, 0, communicator_);
      if (rank > 0) continue;
      MPI_Recv(piece.data(), length, MPI_CHAR, from, 0, communicator_, MPI_STATUS_IGNORE);
      take(piece);
    }
  }
}

}  // namespace goku::mpi
