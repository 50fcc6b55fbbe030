// The runner's small parts: the batcher, and rows kept on disk.
#include <boost/test/unit_test.hpp>
#include <numeric>

#include "running/batcher.hpp"
#include "running/spill.hpp"
#include "support/random_columns.hpp"

namespace weir::core {
namespace {

using Costs = std::vector<std::int64_t>;

/// Offers the costs `step` at a time.
std::vector<Costs> pack(const Costs& costs, Batcher batcher, std::size_t step) {
  std::vector<Costs> batches(1);
  for (std::span rest(costs); !rest.empty();) {
    const std::size_t count = batcher.add(rest.first(std::min(step, rest.size())));
    for (const auto cost : rest.first(count)) batches.back().push_back(cost);
    rest = rest.subspan(count);
    if (count > 0) continue;
    batcher.start_next();
    batches.emplace_back();
  }
  return batches;
}

}  // namespace

BOOST_AUTO_TEST_CASE(rows_are_packed_greedily_from_the_left) {
  const std::vector<Costs> expected{{1}, {7}, {2, 3}, {8}, {5}, {1, 2, 1}};
  BOOST_TEST((pack({1, 7, 2, 3, 8, 5, 1, 2, 1}, Batcher(5, UINT64_MAX, 0), 100) == expected));
}

BOOST_AUTO_TEST_CASE(batches_join_to_the_input_respect_the_caps_and_could_take_no_more) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const std::uint64_t max_size = 1 + random() % 60;
    const std::uint64_t max_rows = 1 + random() % 12;
    const std::uint64_t overhead = random() % 8;
    Costs costs(1 + random() % 80);
    for (auto& cost : costs) cost = static_cast<std::int64_t>(random() % 25);
    const auto batches = pack(costs, Batcher(max_size, max_rows, overhead), 1 + random() % 20);

    Costs joined;
    for (const auto& batch : batches) {
      joined.insert(joined.end(), batch.begin(), batch.end());
      const std::uint64_t size = overhead + std::accumulate(batch.begin(), batch.end(), std::int64_t{0});
      BOOST_REQUIRE(!batch.empty() && batch.size() <= max_rows);
      BOOST_REQUIRE(size <= max_size || batch.size() == 1);
      if (joined.size() < costs.size())
        BOOST_REQUIRE(batch.size() == max_rows || size + costs[joined.size()] > max_size);
    }
    BOOST_REQUIRE(joined == costs);
  }
}

BOOST_AUTO_TEST_CASE(a_spool_gives_back_records_of_any_size_again_and_again) {
  std::mt19937 random(2);
  Spool spool;
  for (int round = 0; round < 30; ++round) {
    std::vector<std::string> records(random() % 40);
    for (auto& record : records) {
      record.assign(random() % (random() % 5 == 0 ? 200'000 : 50), static_cast<char>(random()));
      spool.push(record);
    }
    for (const auto& record : records) BOOST_REQUIRE(spool.pop() == record);
    BOOST_REQUIRE(!spool.pop());
  }
}

BOOST_AUTO_TEST_CASE(spilled_slices_of_every_type_come_back_with_their_origins) {
  const OriginFile file{0, "in.csv", false};
  for (unsigned seed = 0; seed < 200; ++seed) {
    test::RandomColumns random(seed);
    const Type type = random.type();
    const Traced whole{{40, {random.column(type, 40)}}, &file, random.column(Kind::Int, 40)};
    const Traced part = whole.slice(seed % 17, seed % 23);
    Spill spill;
    spill.push(part);
    const Traced back = spill.pop({{"c", type}}).value();
    BOOST_REQUIRE(test::spelt(back.chunk[0]) == test::spelt(part.chunk[0]));
    BOOST_REQUIRE(test::spelt(back.positions) == test::spelt(part.positions));
    BOOST_REQUIRE(back.file == &file);
  }
}

}  // namespace weir::core
