#include "storage/columnar/packed_integers.h"

#include <gmock/gmock.h>

#include <random>

#include "support/seeds.h"

namespace bennu::test {
namespace {

using Values = std::vector<std::int64_t>;

// Generates scattered or rising values, of any bit width and any common factor, which may wrap
// round.
Values randomValues(std::mt19937_64& random) {
  const std::uint64_t width = random() % 65;
  const std::uint64_t unit = random() % 2 == 0 ? 1 : 1 + random() % 5000;
  const bool rises = random() % 3 == 0;
  std::uint64_t base = random() >> (random() % 64);
  Values values(1 + random() % 5000);
  for (std::int64_t& value : values) {
    const std::uint64_t sum = base + (width == 0 ? 0 : random() >> (64 - width)) * unit;
    value = static_cast<std::int64_t>(sum);
    if (rises) base = sum + unit;
  }
  return values;
}

std::vector<RowIndex> someRows(std::mt19937_64& random, std::size_t count) {
  const std::size_t oneIn = 1 + random() % 60;
  std::vector<RowIndex> rows;
  for (RowIndex row = 0; row < count; ++row) {
    if (random() % oneIn == 0) rows.push_back(row);
  }
  return rows;
}

void checkBlock(const PackedIntegers& integers, std::size_t block,
                std::span<const std::int64_t> values, Selection rows, IntegerRange wanted) {
  Values read(rows.size());
  integers.read(block, rows, read.data());
  std::vector<RowIndex> room(rows.size());
  const Selection kept = integers.narrow(block, wanted, rows, room.data());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    ASSERT_EQ(read[i], values[rows[i]]);
    if (read[i] < wanted.least || read[i] > wanted.greatest) continue;
    ASSERT_TRUE(std::ranges::binary_search(kept, rows[i]));
  }
}

TEST(PackedIntegers, GivesBackItsValuesAndDropsNoneThatIsWanted) {
  forEachSeed(1500, [](std::uint64_t seed) {
    std::mt19937_64 random(seed);
    const Values values = randomValues(random);
    const BlockShape shape{values.size(), random() % 2 == 0 ? batchRows : 1 + random() % 300};
    std::string stored;
    appendPackedIntegers(stored, values, shape.blockSize);
    std::string_view bytes = stored;
    const PackedIntegers integers(bytes, shape);
    EXPECT_TRUE(bytes.empty());

    for (std::size_t block = 0; block < shape.blocks(); ++block) {
      const auto part = std::span(values).subspan(shape.startOf(block), shape.sizeOf(block));
      const auto [least, greatest] =
          std::minmax(part[random() % part.size()], part[random() % part.size()]);
      checkBlock(integers, block, part, allRows(part.size()), {least, greatest});
      checkBlock(integers, block, part, someRows(random, part.size()), {least, least});
    }
  });
}

std::size_t bitsForEach(const std::function<std::int64_t(std::int64_t)>& valueAt) {
  Values values(8 * batchRows);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = valueAt(static_cast<std::int64_t>(i));
  std::string stored;
  appendPackedIntegers(stored, values, batchRows);
  return stored.size() * 8 / values.size();
}

TEST(PackedIntegers, TakesNoMoreBitsThanItsValuesNeed) {
  EXPECT_EQ(bitsForEach([](std::int64_t) { return INT64_MIN; }), 0);
  EXPECT_EQ(bitsForEach([](std::int64_t i) { return 1'000'000 - 7 * i; }), 0);
  EXPECT_EQ(bitsForEach([](std::int64_t i) { return (i * i % 499 - 250) * 1000; }), 9);
  EXPECT_EQ(bitsForEach([](std::int64_t i) { return i * 100 + i * i % 5; }), 3);
}

}  // namespace
}  // namespace bennu::test
