#include <omp.h>

#include <algorithm>
#include <thread>

#include "api/engine.hpp"
#include "core/batch_division.hpp"
#include "core/text.hpp"
#include "goku/mpi.hpp"
#include "mpi/gpus.hpp"
#include "mpi/link.hpp"

namespace goku::mpi {
namespace {

void expect_one_device(Link& link, Device device) {
  if (device == Device::reference) throw InputError("the reference device runs on one rank only");
  double on_gpus = device == Device::cuda ? 1 : 0;
  link.sum({&on_gpus, 1});
  if (on_gpus == 0 || on_gpus == link.size) return;
  throw DeviceError(text("only ", on_gpus, " of the ", link.size,
                         " ranks have a GPU; give each one, or ask for the cpu"));
}

}  // namespace

Group::Group(MPI_Comm communicator) {
  int started = 0;
  MPI_Initialized(&started);
  if (started == 0) throw InputError("call MPI_Init_thread before making a Group");
  link_ = std::make_shared<Link>(communicator);
}

int Group::rank() const { return link_->rank; }

int Group::size() const { return link_->size; }

void Group::together(const std::function<void()>& call) const { link_->together(call); }

Context Group::context(const ContextOptions& options) const {
  return run([&] {
    ContextOptions own = options;
    if (own.threads == 0) {
      const int share = int(std::thread::hardware_concurrency()) / link_->neighbours;
      own.threads = std::clamp(share, 1, omp_get_max_threads());
    }
    const bool wants_gpu = own.device == Device::automatic || own.device == Device::cuda;
    if (wants_gpu && size() > 1 && own.stream == nullptr && !own.allocator)
      choose_gpu(link_->place);
    Context context(own);
    if (size() == 1) return context;
    expect_one_device(*link_, context.device());
    if (context.device() == Device::cuda) link_->nccl = link_gpus(*link_, link_->nccl);
    context.engine()->join(link_);
    return context;
  });
}

std::vector<std::int64_t> divide_batch(const std::vector<std::int64_t>& node_offsets, int parts) {
  if (parts < 1) throw InputError(text("a batch cannot be cut into ", parts, " parts"));
  if (node_offsets.empty() || node_offsets[0] != 0 || !std::ranges::is_sorted(node_offsets)) {
    throw InputError("a batch's node_offsets must rise from 0");
  }
  return divide_by_cost(node_offsets, parts);
}

}  // namespace goku::mpi
