#include "linalg/distributed.hpp"

#include "tests/support/backend_test.hpp"

namespace goku::GOKU_BACKEND {
namespace {

using Sharing = BackendTest;

/// Stands for a second rank, whose i-th number is 10·i.
struct WithPartner : Ranks {
  WithPartner() { size = 2; }
  void meet(Key fingerprint) override { seen = fingerprint; }
  void sum(std::span<double> values) override {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += 10.0 * double(i);
  }
  Key seen = 0;
};

TEST_F(Sharing, SumsOverRanksAndKeepsItsOwnPart) {
  backend.ranks = std::make_shared<WithPartner>();
  const auto own = put(std::vector<Sums>{{1, 2}, {3, 4}});
  const auto total = get(sum_over_ranks(backend, own));
  EXPECT_EQ((std::vector{total[0].first, total[0].second, total[1].first, total[1].second}),
            (std::vector<double>{1, 12, 23, 34}));
  EXPECT_EQ(get(own)[1].second, 4);
}

TEST_F(Sharing, TellsApartEdgesWeightsAndSeeds) {
  const auto ranks = std::make_shared<WithPartner>();
  backend.ranks = ranks;
  const auto fingerprint = [&](const TestGraph& graph, Key seed) {
    expect_same_work(backend, put(network_of(graph)), {seed, Purpose::sketch});
    return ranks->seen;
  };
  const Key plain = fingerprint(barbell(4), 0);
  EXPECT_EQ(fingerprint(barbell(4), 0), plain);
  EXPECT_NE(fingerprint(barbell(4), 1), plain);
  EXPECT_NE(fingerprint(barbell(4, 1 + 1e-15), 0), plain);
  EXPECT_NE(fingerprint(shuffled(barbell(4), 1), 0), plain);
}

}  // namespace
}  // namespace goku::GOKU_BACKEND
