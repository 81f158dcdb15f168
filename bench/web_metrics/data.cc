#include "web_metrics/data.h"

namespace bench::web_metrics {
namespace {

constexpr std::int64_t firstDate = 1'704'067'200'000;  // 2024-01-01.
constexpr std::int64_t millisPerRow = 1'000;

// The SplitMix64 generator. Seeding is free, so any row can be generated without the earlier rows.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::int64_t below(std::uint64_t limit) {
    state_ += 0x9e3779b97f4a7c15;
    std::uint64_t bits = state_;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return static_cast<std::int64_t>((bits ^ (bits >> 31)) % limit);
  }

 private:
  std::uint64_t state_;
};

// Rows are seeded by their index, so samples take their seeds from the other end of the range.
Random sampler(std::uint64_t seed) { return Random(~seed); }

Values drawValues(Random& random) {
  return {.core = random.below(500),
          .db = random.below(2'000),
          .activeVisitor = static_cast<std::int32_t>(random.below(10'000))};
}

Row drawRow(Random& random, std::int64_t dateIndex) {
  const Key key{.host = hosts[random.below(hosts.size())],
                .domain = domains[random.below(domains.size())],
                .feature = features[random.below(features.size())],
                .date = firstDate + dateIndex * millisPerRow};
  return {.key = key, .values = drawValues(random)};
}

}  // namespace

Row rowAt(std::int64_t index) {
  Random random(index);
  return drawRow(random, index);
}

std::vector<Row> rowsInDateOrder(std::int64_t first, std::int64_t count) {
  std::vector<Row> rows;
  rows.reserve(count);
  for (std::int64_t index = first; index < first + count; ++index) rows.push_back(rowAt(index));
  return rows;
}

std::vector<Row> rowsAtRandomKeys(std::int64_t tableRows, std::int64_t count, std::uint64_t seed) {
  Random random = sampler(seed);
  std::vector<Row> rows(count);
  for (Row& row : rows) row = drawRow(random, random.below(tableRows));
  return rows;
}

std::vector<Row> randomOverwrites(std::int64_t tableRows, std::int64_t count, std::uint64_t seed) {
  Random random = sampler(seed);
  std::vector<bool> taken(tableRows);
  std::vector<Row> rows(count);
  for (Row& row : rows) {
    std::int64_t index = random.below(tableRows);
    while (taken[index]) index = random.below(tableRows);
    taken[index] = true;
    row = {.key = rowAt(index).key, .values = drawValues(random)};
  }
  return rows;
}

std::vector<Key> randomStoredKeys(std::int64_t tableRows, std::int64_t count, std::uint64_t seed) {
  std::vector<Key> keys;
  keys.reserve(count);
  for (const Row& row : randomOverwrites(tableRows, count, seed)) keys.push_back(row.key);
  return keys;
}

}  // namespace bench::web_metrics
