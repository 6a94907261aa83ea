// The instructions that threads run together: shuffles, votes and barriers.

#include <map>

#include "tests/ptx/kernel.hpp"
#include "tests/ptx/machine.hpp"
#include "tests/ptx/races.hpp"

namespace goku::ptx {
namespace {

enum class Shuffle { up, down, butterfly, index };

/// The operands are `result[|in range], value, lane or distance, segment and clamp, members`.
template <Shuffle kMode>
void shuffle(Warp& warp, const Instruction& instruction, Mask lanes) {
  const int first = instruction.count - 4;
  const Register values = warp.operand(instruction, first);
  each_lane(lanes, [&](int lane) {
    const int by = int(warp.operand(instruction, first + 1)[lane] & 31);
    const int limits = int(warp.operand(instruction, first + 2)[lane]);
    const int segment = limits >> 8 & 31;
    const int bound = (lane & segment) | (limits & 31 & ~segment);
    int source = (lane & segment) | (by & ~segment);
    if (kMode == Shuffle::up) source = lane - by;
    if (kMode == Shuffle::down) source = lane + by;
    if (kMode == Shuffle::butterfly) source = lane ^ by;
    const bool in_range = kMode == Shuffle::up ? source >= bound : source <= bound;
    if (!in_range) source = lane;
    if ((lanes >> source & 1) == 0) {
      fault("divergent shuffle: lane ", lane, " reads lane ", source, ", which is not there");
    }
    warp.operand(instruction, 0)[lane] = values[source];
    if (first == 2) warp.operand(instruction, 1)[lane] = Word(in_range);
  });
}

/// The operands are `result, predicate, members`.
template <Word (*kTally)(Mask yes, Mask members)>
void vote(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Mask yes = true_lanes(warp.operand(instruction, 1));
  each_lane(lanes, [&](int lane) {
    const Mask members = Mask(warp.operand(instruction, 2)[lane]) & lanes;
    warp.operand(instruction, 0)[lane] = kTally(yes & members, members);
  });
}

Word ballot(Mask yes, Mask) { return yes; }
Word any(Mask yes, Mask) { return Word(yes != 0); }
Word all(Mask yes, Mask members) { return Word(yes == members); }

void synchronize_warp(Warp& warp, const Instruction&, Mask lanes) {
  timeline.synchronize_lanes(warp.first_thread, lanes);
}

}  // namespace

bool select_collective(std::string_view opcode, Instruction& instruction) {
  static const std::map<std::string_view, Handler> handlers{
      {"shfl.sync.up.b32", shuffle<Shuffle::up>},
      {"shfl.sync.down.b32", shuffle<Shuffle::down>},
      {"shfl.sync.bfly.b32", shuffle<Shuffle::butterfly>},
      {"shfl.sync.idx.b32", shuffle<Shuffle::index>},
      {"vote.sync.ballot.b32", vote<ballot>},
      {"vote.ballot.sync.b32", vote<ballot>},
      {"vote.sync.any.pred", vote<any>},
      {"vote.sync.all.pred", vote<all>},
      {"bar.warp.sync", synchronize_warp}};
  if (const auto found = handlers.find(opcode); found != handlers.end()) {
    instruction.run = found->second;
    instruction.flow = Flow::collective;
    return true;
  }
  if (opcode != "bar.sync" && opcode != "bar.red.and.pred" && opcode != "bar.red.or.pred") {
    return false;
  }
  instruction.flow = Flow::barrier;
  // A reducing barrier has the operands `result, barrier, predicate`. `offset` holds the value that
  // decides the result: if the predicate has that value in any thread, so has the result.
  instruction.offset = opcode == "bar.red.or.pred" ? 1 : 0;
  return instruction.count == (opcode == "bar.sync" ? 1 : 3);
}

}  // namespace goku::ptx
