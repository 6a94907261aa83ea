// Expander graph propagation (Deac, Lackenby and Veličković, 2022).

#include <unordered_map>

#include "rewire/method.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// |SL(2, ℤ/m)| = m³·Π(1 − p⁻²) over the primes p that divide m.
Index group_order(Index m) {
  Index order = m * m * m;
  for (Index p = 2, rest = m; rest > 1; ++p) {
    if (rest % p == 0) order = order / (p * p) * (p * p - 1);
    while (rest % p == 0) rest /= p;
  }
  return order;
}

Id least_modulus(Index n) {
  Id m = 2;
  while (group_order(m) < n) ++m;
  return m;
}

/// The matrix [a b; c d].
struct Element {
  Id a;
  Id b;
  Id c;
  Id d;
};

/// Numbers the group's elements breadth-first from the identity, and returns the Cayley graph's
/// edges among the first n. The search is serial, and of the input graph it needs only n.
std::vector<NodePair> cayley_pairs(Backend& backend, Id m, Index n) {
  std::unordered_map<Key, Id> numbers;
  std::vector<Element> queue;
  const auto number = [&](const Element& x) {
    const Key key = ((Key(x.a) * m + x.b) * m + x.c) * m + x.d;
    if (const auto known = numbers.find(key); known != numbers.end()) return known->second;
    if (std::ssize(queue) == n) return kNone;
    queue.push_back(x);
    return numbers[key] = Id(queue.size() - 1);
  };
  number({1, 0, 0, 1});
  std::vector<NodePair> pairs;
  for (Id u = 0; u < std::ssize(queue); ++u) {
    if (u % 65536 == 0) backend.progress.tick();
    const auto [a, b, c, d] = queue[u];
    const Element neighbours[] = {{a, (b + a) % m, c, (d + c) % m},
                                  {a, (b - a + m) % m, c, (d - c + m) % m},
                                  {(a + b) % m, b, (c + d) % m, d},
                                  {(a - b + m) % m, b, (c - d + m) % m, d}};
    for (const Element& next : neighbours) {
      if (const Id v = number(next); v > u) pairs.emplace_back(u, v);
    }
  }
  return pairs;
}

}  // namespace

template <>
Edit apply(Backend& backend, const InputGraph& input, const FeatureTable&,
           const ExpanderOptions& options) {
  const Index own = input.edges.nodes;
  const Id m = least_modulus(own);
  const Index n = options.whole && own > 0 ? group_order(m) : own;
  check_range<Index>("the Cayley graph's nodes", n, 0, kMaxCount / 2);
  Edit out{add_in_order(backend, allocate_edges(backend, n, 0), cayley_pairs(backend, m, n)).edges};
  if (options.whole) {
    out.nodes = {tabulate<Id>(backend, n, [=] GOKU_DEVICE(Index u) { return u >= own; }),
                 filled(backend, n, kNone)};
  }
  return out;
}

}  // namespace goku::GOKU_BACKEND
