#pragma once

// A decoded kernel, and the warp that runs it.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "tests/ptx/syntax.hpp"

namespace goku::ptx {

inline constexpr int kLanes = 32;
/// A bit for each lane.
using Mask = std::uint32_t;
/// One thread's register, of any type. Signed values are extended, and readers drop what they do
/// not need.
using Word = std::uint64_t;

struct alignas(64) Register : std::array<Word, kLanes> {};

template <class T>
T from_word(Word word) {
  if constexpr (std::is_same_v<T, bool>) {
    return (word & 1) != 0;
  } else if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(std::uint32_t(word));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(word);
  } else {
    return T(word);
  }
}

template <class T>
Word to_word(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<std::uint32_t>(value);
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<Word>(value);
  } else {
    return Word(value);  // NOLINT(bugprone-signed-char-misuse): extending the sign is the point.
  }
}

template <class F>
void each_lane(Mask lanes, const F& f) {
  for (; lanes != 0; lanes &= lanes - 1) f(std::countr_zero(lanes));
}

/// The lanes in which a predicate holds.
inline Mask true_lanes(const Register& predicate) {
  Mask lanes = 0;
  for (int lane = 0; lane < kLanes; ++lane) lanes |= Mask(predicate[lane] & 1) << lane;
  return lanes;
}

struct Instruction;
struct Warp;
using Handler = void (*)(Warp&, const Instruction&, Mask);

enum class Flow {
  next,
  branch,
  exit,
  /// The lanes that the instruction's last operand names run the instruction together.
  collective,
  barrier,
};

enum class Space { generic, global, shared, local, param };

struct Instruction {
  static constexpr int kNone = -1;

  Handler run = nullptr;
  Flow flow = Flow::next;
  int guard = kNone;
  bool guard_negated = false;
  /// The operands' registers in the order written, without the address. A vector takes an entry for
  /// each element. Constants have registers too.
  std::array<int, 6> operands{};
  int count = 0;
  /// The address is this register plus `offset`. A branch goes to `offset`.
  int base = kNone;
  std::int64_t offset = 0;
  Space space = Space::generic;
  bool atomic = false;
  bool acquires_and_releases = false;
  /// The bytes of a vector that the program uses.
  std::uint32_t used_bytes = ~0U;
  std::string_view source = {};
};

struct Parameter {
  std::size_t offset;
  std::size_t bytes;
};

struct Kernel {
  std::string name;
  std::vector<Instruction> code;
  std::vector<Parameter> parameters;
  int registers = 0;
  std::vector<std::pair<int, Word>> constants;
  /// Registers such as %tid.x, by name.
  std::vector<std::pair<int, std::string_view>> specials;
  std::size_t parameter_bytes = 0;
  /// The static shared memory. A launch's dynamic shared memory follows it.
  std::size_t shared_bytes = 0;
  std::size_t local_bytes = 0;
  int max_threads = 1024;
};

struct Warp {
  std::vector<Register> registers;
  /// Each lane's local memory in turn.
  std::vector<std::byte> local;
  std::size_t local_bytes = 0;
  const std::vector<std::byte>* parameters = nullptr;
  /// Lane 0's number in its block.
  int first_thread = 0;

  Register& operand(const Instruction& instruction, int i) {
    return registers[instruction.operands[i]];
  }
};

/// Device functions are inlined. An opcode that the executor lacks is a fault.
Kernel decode(const Module& module, std::string_view name);

// Each of these gives an instruction its handler and flow, if the opcode is of its kind.
bool select_arithmetic(std::string_view opcode, Instruction& instruction);
bool select_access(std::string_view opcode, Instruction& instruction);
bool select_collective(std::string_view opcode, Instruction& instruction);

}  // namespace goku::ptx
