// The instructions that compute each lane's result from its own registers.

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>

#include "tests/ptx/kernel.hpp"
#include "tests/ptx/machine.hpp"

namespace goku::ptx {
namespace {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

template <class F, class Method = decltype(&F::operator())>
struct Lanewise;

/// Sets the first operand to F of the others, read as the types of F's parameters.
template <class F, class Result, class... Arguments>
struct Lanewise<F, Result (F::*)(Arguments...) const> {
  static void run(Warp& warp, const Instruction& instruction, Mask lanes) {
    apply(warp, instruction, lanes, std::index_sequence_for<Arguments...>());
  }

  template <std::size_t... I>
  static void apply(Warp& warp, const Instruction& instruction, Mask lanes,
                    std::index_sequence<I...>) {
    Word* out = warp.operand(instruction, 0).data();
    const Word* in[] = {warp.operand(instruction, I + 1).data()...};
    const auto compute = [&](int lane) {
      out[lane] = to_word(F()(from_word<Arguments>(in[I][lane])...));
    };
    if (lanes != ~Mask{0}) return each_lane(lanes, compute);
#pragma omp simd
    for (int lane = 0; lane < kLanes; ++lane) compute(lane);
  }
};

template <class T>
constexpr unsigned kBits = 8 * sizeof(T);

/// ".s32", ".f64" and so on.
template <class T>
std::string suffix() {
  return text(std::is_floating_point_v<T> ? ".f" : std::is_signed_v<T> ? ".s" : ".u", kBits<T>);
}

/// Conversions to an integer saturate, and NaN gives 0 or, for 64 bits, the sign bit.
template <class To, class From>
To saturated(From whole) {
  using Limits = std::numeric_limits<To>;
  if (std::isnan(whole))
    return sizeof(From) == 8 || sizeof(To) == 8 ? To(u64{1} << (kBits<To> - 1)) : 0;
  if (whole <= From(Limits::min())) return Limits::min();
  return whole >= From(Limits::max()) ? Limits::max() : To(whole);
}

class Table {
 public:
  Table() {
    add_bits<u16>(), add_bits<u32>(), add_bits<u64>();
    add_integers<u16, u32>(), add_integers<u32, u64>(), add_integers<u64, __uint128_t>();
    add_integers<s16, s32>(), add_integers<s32, s64>(), add_integers<s64, __int128_t>();
    add_reals<float>(), add_reals<double>();
    add_conversions<u8, u16, u32, u64, s8, s16, s32, s64>();
    add_logic<bool>(".pred");
    add("not.pred", [](bool a) { return !a; });
    add("cvt.f64.f32", [](float a) { return double(a); });
    add("cvt.rn.f32.f64", [](double a) { return float(a); });
    add("pack", [](u32 low, u32 high) { return u64{high} << 32 | low; });
    // The instruction reads only the upper 32 bits of its argument, and sets only the upper 32 bits
    // of its result.
    add("rcp.approx.ftz.f64",
        [](u64 a) { return to_word(1 / from_word<double>(a >> 32 << 32)) >> 32 << 32; });
    // Each space has a window of its own, so an address is the same in every form.
    for (const char* space : {"global", "shared", "local"}) {
      for (const char* way : {"cvta.", "cvta.to."}) {
        handlers[text(way, space, ".u64")] = handlers["mov.b64"];
      }
    }
    handlers["unpack"] = [](Warp& warp, const Instruction& instruction, Mask lanes) {
      each_lane(lanes, [&](int lane) {
        const Word both = warp.operand(instruction, 2)[lane];
        warp.operand(instruction, 0)[lane] = u32(both);
        warp.operand(instruction, 1)[lane] = both >> 32;
      });
    };
    // Threads run one after another, so these have nothing to do.
    for (const char* opcode : {"membar.cta", "membar.gl", "nanosleep.u32", "prefetch.global.L2"}) {
      handlers[opcode] = [](Warp&, const Instruction&, Mask) {};
    }
  }

  std::map<std::string, Handler, std::less<>> handlers;

 private:
  template <class F>
  void add(const std::string& opcode, F) {
    handlers[opcode] = Lanewise<F>::run;
  }

  void add_moves(const std::string& type) {
    add("mov" + type, [](u64 a) { return a; });
    add("selp" + type, [](u64 a, u64 b, bool first) { return first ? a : b; });
  }

  template <class T>
  void add_logic(const std::string& type) {
    add_moves(type);
    add("and" + type, [](T a, T b) { return T(a & b); });
    add("or" + type, [](T a, T b) { return T(a | b); });
    add("xor" + type, [](T a, T b) { return T(a ^ b); });
  }

  template <class T>
  void add_bits() {
    const std::string type = text(".b", kBits<T>);
    add_logic<T>(type);
    add("not" + type, [](T a) { return T(~a); });
    add("shl" + type, [](T a, u32 by) { return by < kBits<T> ? T(u64{a} << by) : T(0); });
    add("shr" + type, [](T a, u32 by) { return by < kBits<T> ? T(a >> by) : T(0); });
    add("setp.eq" + type, [](T a, T b) { return a == b; });
    add("setp.ne" + type, [](T a, T b) { return a != b; });
    add("popc" + type, [](T a) { return std::popcount(a); });
    add("clz" + type, [](T a) { return std::countl_zero(a); });
    add("brev" + type, [](T a) {
      T reversed = 0;
      for (unsigned bit = 0; bit < kBits<T>; ++bit) reversed = T(reversed << 1 | (a >> bit & 1));
      return reversed;
    });
    add("bfi" + type, [](T field, T a, u8 first, u8 length) {
      if (first >= kBits<T>) return a;
      const u64 mask = (length < 64 ? (u64{1} << length) - 1 : ~u64{0}) << first;
      return T((a & ~mask) | (u64{field} << first & mask));
    });
  }

  /// Each of these comparisons is false if an operand is NaN.
  template <class T>
  void add_comparisons(const std::string& type) {
    add("setp.eq" + type, [](T a, T b) { return a == b; });
    add("setp.ne" + type, [](T a, T b) { return a < b || a > b; });
    add("setp.lt" + type, [](T a, T b) { return a < b; });
    add("setp.le" + type, [](T a, T b) { return a <= b; });
    add("setp.gt" + type, [](T a, T b) { return a > b; });
    add("setp.ge" + type, [](T a, T b) { return a >= b; });
  }

  /// Operations that wrap around are computed in 64 unsigned bits.
  template <class T, class Wide>
  void add_integers() {
    const std::string type = suffix<T>();
    add_moves(type);
    add_comparisons<T>(type);
    add("add" + type, [](u64 a, u64 b) { return T(a + b); });
    add("sub" + type, [](u64 a, u64 b) { return T(a - b); });
    add("neg" + type, [](u64 a) { return T(-a); });
    add("abs" + type, [](T a) { return a > 0 ? a : T(-u64(a)); });
    add("mul.lo" + type, [](u64 a, u64 b) { return T(a * b); });
    add("mad.lo" + type, [](u64 a, u64 b, u64 c) { return T(a * b + c); });
    add("mul.hi" + type, [](T a, T b) { return T(Wide{a} * b >> kBits<T>); });
    add("min" + type, [](T a, T b) { return std::min(a, b); });
    add("max" + type, [](T a, T b) { return std::max(a, b); });
    add("shr" + type, [](T a, u32 by) { return T(Wide{a} >> std::min(by, kBits<T>)); });
    add("div" + type, [](T a, T b) { return T(a / Wide{divisor(b)}); });
    add("rem" + type, [](T a, T b) { return T(a % Wide{divisor(b)}); });
    if constexpr (sizeof(T) < 8) {
      add("mul.wide" + type, [](T a, T b) { return Wide{a} * b; });
      add("mad.wide" + type, [](T a, T b, u64 c) { return Wide(u64(Wide{a} * b) + c); });
    }
  }

  template <class T>
  static T divisor(T value) {
    if (value == 0) fault("division by zero");
    return value;
  }

  template <class T>
  void add_reals() {
    const std::string type = suffix<T>();
    add_moves(type);
    add_comparisons<T>(type);
    add("setp.neu" + type, [](T a, T b) { return a != b; });
    add("setp.equ" + type, [](T a, T b) { return !(a < b || a > b); });
    add("setp.ltu" + type, [](T a, T b) { return !(a >= b); });
    add("setp.leu" + type, [](T a, T b) { return !(a > b); });
    add("setp.gtu" + type, [](T a, T b) { return !(a <= b); });
    add("setp.geu" + type, [](T a, T b) { return !(a < b); });
    add("setp.nan" + type, [](T a, T b) { return std::isunordered(a, b); });
    add("setp.num" + type, [](T a, T b) { return !std::isunordered(a, b); });
    // Without .rn, ptxas may fuse a product with a sum. Here each is rounded.
    for (const std::string& rounded : {type, ".rn" + type}) {
      add("add" + rounded, [](T a, T b) { return a + b; });
      add("sub" + rounded, [](T a, T b) { return a - b; });
      add("mul" + rounded, [](T a, T b) { return a * b; });
    }
    add("fma.rn" + type, [](T a, T b, T c) { return std::fma(a, b, c); });
    add("div.rn" + type, [](T a, T b) { return a / b; });
    add("rcp.rn" + type, [](T a) { return 1 / a; });
    add("sqrt.rn" + type, [](T a) { return std::sqrt(a); });
    add("abs" + type, [](T a) { return std::abs(a); });
    add("neg" + type, [](T a) { return -a; });
    add("copysign" + type, [](T sign, T a) { return std::copysign(a, sign); });
    add("min" + type, [](T a, T b) { return a == b && std::signbit(b) ? b : std::fmin(a, b); });
    add("max" + type, [](T a, T b) { return a == b && std::signbit(a) ? b : std::fmax(a, b); });
    add_rounding<T>("cvt.rzi", [](T a) { return std::trunc(a); });
    add_rounding<T>("cvt.rni", [](T a) { return std::nearbyint(a); });
    add_rounding<T>("cvt.rmi", [](T a) { return std::floor(a); });
    add_rounding<T>("cvt.rpi", [](T a) { return std::ceil(a); });
  }

  template <class T, class Round>
  void add_rounding(const std::string& opcode, Round round) {
    add(opcode + suffix<T>() + suffix<T>(), round);
    add(opcode + ".s32" + suffix<T>(), [](T a) { return saturated<s32>(Round()(a)); });
    add(opcode + ".u32" + suffix<T>(), [](T a) { return saturated<u32>(Round()(a)); });
    add(opcode + ".s64" + suffix<T>(), [](T a) { return saturated<s64>(Round()(a)); });
    add(opcode + ".u64" + suffix<T>(), [](T a) { return saturated<u64>(Round()(a)); });
  }

  template <class... Integers>
  void add_conversions() {
    (add_conversions_from<Integers, Integers..., float, double>(), ...);
  }

  template <class From, class... To>
  void add_conversions_from() {
    (add_conversion<From, To>(), ...);
  }

  template <class From, class To>
  void add_conversion() {
    add((std::is_integral_v<To> ? "cvt" : "cvt.rn") + suffix<To>() + suffix<From>(),
        [](From a) { return To(a); });  // NOLINT(bugprone-signed-char-misuse)
  }
};

Handler broken_handler = nullptr;

void run_broken(Warp& warp, const Instruction& instruction, Mask lanes) {
  broken_handler(warp, instruction, lanes);
  Register& out = warp.operand(instruction, 0);
  each_lane(lanes, [&](int lane) { out[lane] = to_word(from_word<double>(out[lane]) * 1.001); });
}

}  // namespace

bool select_arithmetic(std::string_view opcode, Instruction& instruction) {
  static const Table table;
  const auto found = table.handlers.find(opcode);
  if (found == table.handlers.end()) return false;
  instruction.run = found->second;
  if (opcode == settings().broken) broken_handler = std::exchange(instruction.run, run_broken);
  return true;
}

}  // namespace goku::ptx
