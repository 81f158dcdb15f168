#include "base/common/external_sort.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "support/seeds.h"
#include "support/temporary_directory.h"

namespace bennu::test {
namespace {

using Records = std::vector<std::pair<std::string, std::string>>;

// Generates records whose keys share long prefixes, repeat, or differ only in trailing zeros.
Records randomRecords(std::mt19937_64& random) {
  const std::string shared(random() % 3 == 0 ? 200 : random() % 12, 'k');
  const std::size_t longest = 1 + random() % 20;
  Records records(random() % 60'000);
  for (std::size_t i = 0; i < records.size(); ++i) {
    std::string key = shared;
    for (std::size_t left = random() % longest; left > 0; --left) key += "\0\1\xFF"[random() % 3];
    records[i] = {key, std::to_string(i) + std::string(random() % 200, 'v')};
  }
  return records;
}

TEST(ExternalSort, AgreesWithAStableSortInAnyMemory) {
  forEachSeed(25, [](std::uint64_t seed) {
    std::mt19937_64 random(seed);
    Records expected = randomRecords(random);
    const TemporaryDirectory directory;
    MemoryBudget budget(std::size_t{1} << (18 + random() % 10));
    const Cancellation cancellation;
    ExternalSort sort({directory.path(), budget, cancellation});

    ExternalSort::Writer writer(sort, std::size_t{1} << (15 + random() % 12));
    for (const auto& [key, value] : expected) writer.add(key, value);
    writer.finish();
    Records actual;
    for (const ExternalSort::Part& part : sort.finish(1 + random() % 4)) {
      for (ExternalSort::Reader reader(sort, part); reader.next();) {
        actual.emplace_back(reader.key(), reader.value());
      }
    }

    std::ranges::stable_sort(expected, {}, &Records::value_type::first);
    EXPECT_TRUE(actual == expected);
    EXPECT_TRUE(is_empty(directory.path()));
  });
}

}  // namespace
}  // namespace bennu::test
