#pragma once

#include <gtest/gtest.h>

#include <cstdint>

namespace bennu::test {

// Calls trial(seed) for `count` seeds, or until a trial fails. The seeds are fixed, except that
// with --gtest_shuffle and --gtest_repeat each repetition uses different seeds.
template <typename Trial>
void forEachSeed(std::uint64_t count, const Trial& trial) {
  const std::uint64_t first =
      GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() * count : 0;
  for (std::uint64_t seed = first; seed < first + count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    trial(seed);
  }
}

}  // namespace bennu::test
