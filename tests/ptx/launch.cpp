#include "tests/ptx/launch.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <map>

namespace goku::ptx {
namespace {

/// Lanes that are at one instruction.
struct Path {
  int next;
  Mask lanes;
};

/// Adds lanes to paths that are sorted from the last instruction to the first.
void join(std::vector<Path>& paths, Path path) {
  if (path.lanes == 0) return;
  const auto place = std::ranges::find_if(paths, [&](Path p) { return p.next <= path.next; });
  if (place != paths.end() && place->next == path.next) {
    place->lanes |= path.lanes;
  } else {
    paths.insert(place, path);
  }
}

/// A warp, with the instruction that each of its lanes has reached. The lanes that are furthest
/// behind run first, which brings the lanes together again after a branch.
struct RunningWarp : Warp {
  Mask live = 0;
  std::int64_t instructions = 0;
  std::vector<Path> ready;
  /// The lanes that wait at a barrier, or at a collective that other lanes have not reached.
  std::vector<Path> waiting;
};

Word special_value(std::string_view name, const Launch& launch, std::size_t block, int thread) {
  const auto place = [&](std::size_t i, const std::array<unsigned, 3>& sizes) {
    for (int axis = 0; axis < name.back() - 'x'; ++axis) i /= sizes[axis];
    return i % sizes[name.back() - 'x'];
  };
  const Word lane = Word{1} << thread % kLanes;
  if (name.starts_with("%tid.")) return place(thread, launch.block);
  if (name.starts_with("%ctaid.")) return place(block, launch.grid);
  if (name.starts_with("%ntid.")) return launch.block[name.back() - 'x'];
  if (name.starts_with("%nctaid.")) return launch.grid[name.back() - 'x'];
  if (name == "%laneid") return thread % kLanes;
  if (name == "%lanemask_lt") return lane - 1;
  if (name == "%lanemask_le") return 2 * lane - 1;
  if (name == "%lanemask_ge") return Mask(-lane);
  if (name == "%lanemask_gt") return Mask(-2 * lane);
  fault("unknown register ", name);
}

class Grid {
 public:
  Grid(const Kernel& kernel, const Launch& launch)
      : own_counts(kernel_counts()[kernel.name]),
        shared(kSharedWindow, kernel.shared_bytes + launch.dynamic_shared_bytes),
        is_cub(kernel.name.find("3cub") != std::string::npos),
        // CUB's blocks wait for earlier blocks, so they cannot run backward.
        backward(settings().backward && !is_cub),
        kernel_(kernel),
        launch_(launch),
        threads_(int(launch.block[0] * launch.block[1] * launch.block[2])),
        parameters_(kernel.parameter_bytes) {
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
      const auto [offset, bytes] = kernel.parameters[i];
      std::memcpy(&parameters_[offset], launch.arguments[i], bytes);
    }
    for (const auto& [index, name] : kernel.specials) {
      auto& values = by_thread_.emplace_back(std::size_t(threads_ + kLanes - 1) / kLanes);
      for (int thread = 0; thread < threads_; ++thread) {
        values[thread / kLanes][thread % kLanes] = special_value(name, launch, 0, thread);
      }
    }
  }

  void run() {
    const std::size_t blocks = std::size_t{launch_.grid[0]} * launch_.grid[1] * launch_.grid[2];
    for (std::size_t k = 0; k < blocks; ++k) {
      block_ = backward ? blocks - 1 - k : k;
      run_block();
    }
    ++own_counts.launches;
    own_counts.serial_instructions += longest_path_;
    own_counts.longest_path = std::max(own_counts.longest_path, longest_path_);
    counts().longest_path = std::max(counts().longest_path, longest_path_);
  }

  [[nodiscard]] std::string describe() const {
    return text("  at ", instruction_ != nullptr ? instruction_->source : "", "\n  in block ",
                block_, " of ", demangled(kernel_.name), '\n');
  }

  KernelCounts& own_counts;
  Region shared;
  const bool is_cub;
  const bool backward;

 private:
  void run_block() {
    timeline.start_block();
    const int warps = (threads_ + kLanes - 1) / kLanes;
    // A warp that ends leaves its registers to the next.
    std::size_t held = 0;
    for (int k = 0; k < warps; ++k) {
      RunningWarp& warp = start_warp(held, backward ? warps - 1 - k : k);
      run_warp(warp);
      if (warp.live != 0) ++held;
    }
    while (held > 0 && pass_barrier(held)) {
      for (std::size_t k = 0; k < held; ++k) run_warp(warps_[k]);
    }
  }

  RunningWarp& start_warp(std::size_t slot, int number) {
    if (slot == warps_.size()) warps_.emplace_back();
    RunningWarp& warp = warps_[slot];
    if (slot == prepared_) {
      ++prepared_;
      if (std::ssize(warp.registers) < kernel_.registers) warp.registers.resize(kernel_.registers);
      for (const auto& [index, value] : kernel_.constants) warp.registers[index].fill(value);
      warp.local_bytes = kernel_.local_bytes;
      warp.parameters = &parameters_;
    }
    warp.local.assign(kLanes * kernel_.local_bytes, std::byte{0xFF});
    warp.first_thread = number * kLanes;
    for (std::size_t i = 0; i < by_thread_.size(); ++i) {
      const auto& [index, name] = kernel_.specials[i];
      if (name.starts_with("%ctaid.")) {
        warp.registers[index].fill(special_value(name, launch_, block_, 0));
      } else {
        warp.registers[index] = by_thread_[i][number];
      }
    }
    warp.live = Mask((Word{1} << std::min(kLanes, threads_ - warp.first_thread)) - 1);
    warp.ready = {{0, warp.live}};
    warp.instructions = 0;
    return warp;
  }

  /// Runs the warp until every lane has ended or waits at a barrier.
  void run_warp(RunningWarp& warp) {
    while (true) {
      while (!warp.ready.empty()) {
        const Path path = warp.ready.back();
        warp.ready.pop_back();
        run_path(warp, path);
      }
      const auto complete = std::ranges::find_if(warp.waiting, [&](Path path) {
        const Instruction& instruction = kernel_.code[path.next];
        return instruction.flow == Flow::collective && has_members(warp, instruction, path.lanes);
      });
      if (complete == warp.waiting.end()) return;
      warp.ready.push_back(*complete);
      warp.waiting.erase(complete);
    }
  }

  static bool has_members(RunningWarp& warp, const Instruction& instruction, Mask lanes) {
    const Register& named = warp.operand(instruction, instruction.count - 1);
    Mask members = 0;
    each_lane(lanes, [&](int lane) { members |= Mask(named[lane]); });
    if ((lanes & ~members) != 0) fault("divergent collective: a lane is not among its members");
    return (members & warp.live & ~lanes) == 0;
  }

  /// Runs the path until it reaches or passes the instruction of another path.
  void run_path(RunningWarp& warp, Path path) {
    const auto other = [&] {
      return warp.ready.empty() ? std::numeric_limits<int>::max() : warp.ready.back().next;
    };
    std::int64_t instructions = 0;
    for (int limit = other(); path.next < limit && path.lanes != 0; ++instructions) {
      const Instruction& instruction = kernel_.code[path.next];
      instruction_ = &instruction;
      Mask lanes = path.lanes;
      if (instruction.guard != Instruction::kNone) {
        const Mask holds = true_lanes(warp.registers[instruction.guard]);
        lanes &= instruction.guard_negated ? ~holds : holds;
      }
      if (lanes == 0) {
        ++path.next;
      } else if (instruction.flow == Flow::next ||
                 (instruction.flow == Flow::collective && has_members(warp, instruction, lanes))) {
        instruction.run(warp, instruction, lanes);
        ++path.next;
      } else if (instruction.flow == Flow::branch && lanes == path.lanes) {
        path.next = int(instruction.offset);
      } else {
        if (instruction.flow == Flow::branch) {
          join(warp.ready, {int(instruction.offset), lanes});
        } else if (instruction.flow == Flow::exit) {
          warp.live &= ~lanes;
        } else {
          join(warp.waiting, {path.next, lanes});
        }
        path = {path.next + 1, path.lanes & ~lanes};
        limit = other();
      }
    }
    join(warp.ready, path);
    own_counts.instructions += instructions;
    longest_path_ = std::max(longest_path_, warp.instructions += instructions);
  }

  /// Every thread of the block must be at one barrier, unless all have ended.
  bool pass_barrier(std::size_t held) {
    std::map<int, int> waiting;
    for (std::size_t k = 0; k < held; ++k) {
      for (const Path path : warps_[k].waiting) waiting[path.next] += std::popcount(path.lanes);
    }
    if (waiting.empty()) return false;
    const auto [place, arrived] = *waiting.begin();
    const Instruction& barrier = *(instruction_ = &kernel_.code[place]);
    if (arrived != threads_ || barrier.flow != Flow::barrier) {
      fault("divergent barrier: ", arrived, " of ", threads_, " threads wait here");
    }
    if (barrier.count == 3) reduce_predicate(barrier, held);
    for (std::size_t k = 0; k < held; ++k) {
      warps_[k].waiting.clear();
      warps_[k].ready = {{place + 1, warps_[k].live}};
    }
    timeline.pass_barrier();
    return true;
  }

  /// If any thread's predicate equals `barrier.offset`, that value is the result: true for `or`,
  /// and false for `and`.
  void reduce_predicate(const Instruction& barrier, std::size_t held) {
    const bool decisive = barrier.offset != 0;
    bool result = !decisive;
    for (std::size_t k = 0; k < held; ++k) {
      const Mask holds = true_lanes(warps_[k].operand(barrier, 2));
      if (((decisive ? holds : ~holds) & warps_[k].live) != 0) result = decisive;
    }
    for (std::size_t k = 0; k < held; ++k) warps_[k].operand(barrier, 0).fill(Word(result));
  }

  /// The warps outlive a launch, since their registers take long to allocate.
  static inline std::vector<RunningWarp> warps_;

  const Kernel& kernel_;
  const Launch& launch_;
  const int threads_;
  std::vector<std::byte> parameters_;
  /// For each special register, its values in each warp of the first block.
  std::vector<std::vector<Register>> by_thread_;
  /// How many of `warps_` hold this kernel's constants.
  std::size_t prepared_ = 0;
  std::size_t block_ = 0;
  std::int64_t longest_path_ = 0;
  const Instruction* instruction_ = nullptr;
};

Grid* running = nullptr;

}  // namespace

void run(const Kernel& kernel, const Launch& launch) {
  Grid grid(kernel, launch);
  running = &grid;
  grid.run();
  running = nullptr;
}

KernelCounts& running_counts() { return running->own_counts; }

Region& shared_memory() { return running->shared; }

bool runs_backward() { return running->backward; }

// CUB moves whole tiles through shared memory, and drops what lies past the last item.
bool may_read_unwritten(Address address) { return running->is_cub && !is_global(address); }

std::string describe_running_instruction() { return running != nullptr ? running->describe() : ""; }

}  // namespace goku::ptx
