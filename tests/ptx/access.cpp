// Loads, stores and atomics.

#include <algorithm>
#include <cstring>
#include <map>

#include "tests/ptx/kernel.hpp"
#include "tests/ptx/launch.hpp"
#include "tests/ptx/memory.hpp"

namespace goku::ptx {
namespace {

Space space_of(Address address) {
  if (is_global(address)) return Space::global;
  // A space's window starts in the middle of the addresses that belong to the space, so that an
  // access just before the window is still reported for that space.
  switch ((address + kWindow) / (2 * kWindow) * 2 * kWindow) {
    case kSharedWindow:
      return Space::shared;
    case kLocalWindow:
      return Space::local;
    case kParameterWindow:
      return Space::param;
    default:
      fault("the address ", address, " is not in device memory");
  }
}

/// One instruction's accesses, of `count` elements of `width` bytes in each lane.
class Accessor {
 public:
  Accessor(Warp& warp, const Instruction& instruction, std::size_t width, std::size_t count)
      : warp_(warp), instruction_(instruction), width_(width), bytes_(width * count) {}
  Accessor(const Accessor&) = delete;
  Accessor& operator=(const Accessor&) = delete;
  ~Accessor() {
    if (moved_ == 0) return;
    counts().bytes_moved += moved_;
    counts().sectors += sector_count_;
    KernelCounts& own = running_counts();
    own.sectors += sector_count_;
    own.fewest_sectors += std::min<std::int64_t>(sector_count_, (moved_ + kSector - 1) / kSector);
  }

  /// Checks a lane's access, and returns where its bytes are in host memory.
  std::byte* locate(int lane, Use use) {
    Address address = warp_.registers[instruction_.base][lane] + instruction_.offset;
    if (instruction_.space == Space::shared) address = std::uint32_t(address);
    if ((address & (bytes_ - 1)) != 0) fault("misaligned access to ", bytes_, " bytes");
    // Most lanes access the same region as the previous lane.
    if (region_ == nullptr || address - region_->start >= region_->size) {
      const Space space = space_of(address);
      if (instruction_.space != Space::generic && instruction_.space != space) {
        fault("the address ", address, " is not in the instruction's space");
      }
      if (space == Space::local || space == Space::param) return own(space, address, lane, use);
      region_ = space == Space::shared ? &shared_memory() : &find_region(address);
    }
    std::byte* place = region_->locate(address, bytes_, use);
    if (is_global(address)) {
      moved_ += std::int64_t(bytes_);
      note_sector(address / kSector);
    }
    if (checks_) check(address, lane, use);
    return place;
  }

 private:
  static constexpr std::int64_t kSector = 32;

  /// Counts each distinct sector once. An aligned access lies in one sector. The sectors usually
  /// rise from lane to lane, and then need no search.
  void note_sector(Address sector) {
    if (sector <= highest_sector_ &&
        (sector == highest_sector_ || std::count(sectors_, sectors_ + sector_count_, sector) > 0)) {
      return;
    }
    highest_sector_ = std::max(highest_sector_, sector);
    sectors_[sector_count_++] = sector;
    ++region_->sectors;
  }

  /// Locates an access to local memory or to the parameters, which no other thread writes.
  std::byte* own(Space space, Address address, int lane, Use use) {
    const bool local = space == Space::local;
    const std::size_t offset = address - (local ? kLocalWindow : kParameterWindow);
    const std::size_t size = local ? warp_.local_bytes : warp_.parameters->size();
    if (offset > size || bytes_ > size - offset || (!local && use == Use::write)) {
      fault("out of bounds: offset ", std::int64_t(offset), " of ", size, " bytes of ",
            local ? "local memory" : "parameters");
    }
    if (local) return &warp_.local[lane * size + offset];
    return const_cast<std::byte*>(&(*warp_.parameters)[offset]);
  }

  void check(Address address, int lane, Use use) {
    const Access access = timeline.now(warp_.first_thread + lane, instruction_.atomic);
    bool written = false;
    if (instruction_.used_bytes == ~0U) {
      written = region_->record(address, bytes_, use, access);
    } else {
      for (std::size_t at = 0; at < bytes_; at += width_) {
        if ((instruction_.used_bytes >> at & 1) == 0) continue;
        written |= region_->record(address + at, width_, use, access);
      }
    }
    if (use == Use::read && !written && !may_read_unwritten(address)) {
      fault("thread ", int(access.thread), " reads unwritten ",
            is_global(address) ? "global" : "shared", " memory, at offset ",
            address - region_->start, " of ", region_->size);
    }
  }

  Warp& warp_;
  const Instruction& instruction_;
  const std::size_t width_;
  const std::size_t bytes_;
  const bool checks_ = settings().checks;
  Region* region_ = nullptr;
  std::int64_t moved_ = 0;
  Address sectors_[kLanes];
  int sector_count_ = 0;
  Address highest_sector_ = 0;
};

template <class T>
void load(Warp& warp, const Instruction& instruction, Mask lanes) {
  Accessor memory(warp, instruction, sizeof(T), instruction.count);
  const Register& base = warp.registers[instruction.base];
  const std::byte* place = nullptr;
  Word last = 0;
  each_lane(lanes, [&](int lane) {
    // Nothing writes to a parameter, so lanes that read the same one need no check of their own.
    if (instruction.space != Space::param || place == nullptr || base[lane] != last) {
      last = base[lane];
      place = memory.locate(lane, Use::read);
    }
    for (int i = 0; i < instruction.count; ++i) {
      T value;
      std::memcpy(&value, place + i * sizeof(T), sizeof(T));
      warp.operand(instruction, i)[lane] = to_word(value);
    }
  });
}

template <class T>
void store(Warp& warp, const Instruction& instruction, Mask lanes) {
  Accessor memory(warp, instruction, sizeof(T), instruction.count);
  each_lane(lanes, [&](int lane) {
    std::byte* place = memory.locate(lane, Use::write);
    for (int i = 0; i < instruction.count; ++i) {
      const T value = from_word<T>(warp.operand(instruction, i)[lane]);
      std::memcpy(place + i * sizeof(T), &value, sizeof(T));
    }
  });
}

/// An atomic. Its operands are `old, [address], b, c`, where only a compare-and-swap has c.
template <class T, T (*kUpdate)(T old, T b, T c)>
void update(Warp& warp, const Instruction& instruction, Mask lanes) {
  Accessor memory(warp, instruction, sizeof(T), 1);
  for (int k = 0; k < kLanes; ++k) {
    const int lane = runs_backward() ? kLanes - 1 - k : k;
    if ((lanes >> lane & 1) == 0) continue;
    T old;
    std::memcpy(&old, memory.locate(lane, Use::read), sizeof(T));
    const T value = kUpdate(old, from_word<T>(warp.operand(instruction, 1)[lane]),
                            from_word<T>(warp.operand(instruction, instruction.count - 1)[lane]));
    std::memcpy(memory.locate(lane, Use::write), &value, sizeof(T));
    warp.operand(instruction, 0)[lane] = to_word(old);
    if (instruction.acquires_and_releases) timeline.release(warp.first_thread + lane);
  }
}

template <class T>
struct Updates {
  static T add(T old, T b, T) { return T(Word(old) + Word(b)); }
  static T min(T old, T b, T) { return std::min(old, b); }
  static T max(T old, T b, T) { return std::max(old, b); }
  static T flip(T old, T b, T) { return T(old ^ b); }
  static T exchange(T, T b, T) { return b; }
  static T swap_if_equal(T old, T b, T c) { return old == b ? c : old; }
};

using Handlers = std::map<std::string, Handler>;

template <class T>
void add_moves(Handlers& handlers, const char* type) {
  handlers[text("ld.", type)] = load<T>;
  handlers[text("st.", type)] = store<std::make_unsigned_t<T>>;
}

/// Atomics on floats are left out, since their sums would differ from run to run.
template <class T>
void add_atomics(Handlers& handlers, const char* type) {
  handlers[text("atom.add.", type)] = update<T, Updates<T>::add>;
  handlers[text("atom.min.", type)] = update<T, Updates<T>::min>;
  handlers[text("atom.max.", type)] = update<T, Updates<T>::max>;
  handlers[text("atom.xor.", type)] = update<T, Updates<T>::flip>;
  handlers[text("atom.exch.", type)] = update<T, Updates<T>::exchange>;
  handlers[text("atom.cas.", type)] = update<T, Updates<T>::swap_if_equal>;
}

Handlers make_handlers() {
  Handlers handlers;
  for (const char* type : {"b8", "u8"}) add_moves<std::uint8_t>(handlers, type);
  for (const char* type : {"b16", "u16"}) add_moves<std::uint16_t>(handlers, type);
  for (const char* type : {"b32", "u32", "f32"}) add_moves<std::uint32_t>(handlers, type);
  for (const char* type : {"b64", "u64", "s64", "f64"}) add_moves<std::uint64_t>(handlers, type);
  add_moves<std::int8_t>(handlers, "s8");
  add_moves<std::int16_t>(handlers, "s16");
  add_moves<std::int32_t>(handlers, "s32");
  for (const char* type : {"b32", "u32"}) add_atomics<std::uint32_t>(handlers, type);
  for (const char* type : {"b64", "u64"}) add_atomics<std::uint64_t>(handlers, type);
  add_atomics<std::int32_t>(handlers, "s32");
  add_atomics<std::int64_t>(handlers, "s64");
  return handlers;
}

}  // namespace

bool select_access(std::string_view opcode, Instruction& instruction) {
  static const Handlers handlers = make_handlers();
  static const std::map<std::string_view, Space> spaces{{"global", Space::global},
                                                        {"shared", Space::shared},
                                                        {"local", Space::local},
                                                        {"param", Space::param}};
  // The opcode without its parts for the space, the ordering, the cache and the vector's length.
  std::string bare;
  while (!opcode.empty()) {
    const std::string_view part = opcode.substr(0, opcode.find('.'));
    opcode.remove_prefix(std::min(opcode.size(), part.size() + 1));
    if (spaces.contains(part)) {
      instruction.space = spaces.at(part);
    } else if (part == "volatile" || part == "relaxed") {
      instruction.atomic = true;
    } else if (part == "acq_rel") {
      instruction.acquires_and_releases = true;
    } else if (part != "gpu" && part != "nc" && part != "v2" && part != "v4") {
      bare.append(bare.empty() ? "" : ".").append(part);
    }
  }
  if (!handlers.contains(bare)) return false;
  instruction.atomic |= bare.starts_with("atom");
  instruction.run = handlers.at(bare);
  return true;
}

}  // namespace goku::ptx
