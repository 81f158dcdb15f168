// Tests what the cache of Parquet footers keeps, on a clock that the tests control.
#include "storage/parquet/footer_cache.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/common/clock.h"

namespace bennu::test {
namespace {

class CachedFooters : public testing::Test {
 protected:
  using Watched = std::weak_ptr<const ParsedFooter>;
  static constexpr std::size_t maxBytes = 1000;

  CachedFooters() { fakeTimeMillis = 1'700'000'000'000; }
  ~CachedFooters() override { fakeTimeMillis = 0; }

  static void passMinutes(std::int64_t minutes) { fakeTimeMillis += minutes * 60'000; }

  static auto countKept(const std::vector<Watched>& footers) {
    return std::ranges::count_if(footers, [](const Watched& each) { return !each.expired(); });
  }

  Watched read(const std::string& bytes, bool isOwn = true) {
    return cache.get(bytes, isOwn, [&] {
      ++parses;
      return ParsedFooter();
    });
  }

  FooterCache cache{maxBytes};
  int parses = 0;
};

TEST_F(CachedFooters, AreParsedOnceForEachWayOfReadingTheFile) {
  for (const bool isOwn : {true, false, true, false}) read("footer", isOwn);
  EXPECT_EQ(parses, 2);
}

TEST_F(CachedFooters, DoNotPileUpWhileFilesComeAndGo) {
  const Watched inUse = read("in use");
  std::vector<Watched> passing;
  for (int minute = 0; minute < 100; ++minute) {
    passing.push_back(read(std::to_string(minute)));
    read("in use");
    passMinutes(1);
  }
  EXPECT_FALSE(inUse.expired());
  EXPECT_EQ(countKept(passing), 6);
}

TEST_F(CachedFooters, AreDroppedAfterTheClockHasSteppedBack) {
  const Watched old = read("old");
  passMinutes(-60);
  read("new");
  EXPECT_TRUE(old.expired());
}

TEST_F(CachedFooters, ExceedTheirLimitByOneAtMost) {
  constexpr std::size_t size = 100;
  std::vector<Watched> footers;
  for (char letter = 'a'; letter <= 'z'; ++letter)
    footers.push_back(read(std::string(size, letter)));
  EXPECT_EQ(countKept(footers), maxBytes / size + 1);
}

}  // namespace
}  // namespace bennu::test
