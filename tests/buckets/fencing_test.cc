#include <random>
#include <set>

#include "buckets/bucket_test.h"
#include "support/child_process.h"
#include "support/seeds.h"

namespace bennu::test {
namespace {

class Fencing : public BucketTest {
 protected:
  static constexpr int takenOver = 9020;

  Fencing() { open("maker").execute("CREATE TABLE t (k BIGINT PRIMARY KEY)"); }

  // Returns the keys that a racer has reported as committed.
  static std::set<std::string> commitsOf(ChildProcess& racer) {
    racer.kill();
    std::set<std::string> keys;
    while (const std::optional<std::string> key = racer.readLine()) keys.insert(*key);
    return keys;
  }

  void expectStored(const std::set<std::string>& keys) {
    Connection last = open("last", "TakeOver=true");
    const Lines rows = rowsOf(last, "SELECT k FROM t");
    const std::set<std::string> stored(rows.begin(), rows.end());
    for (const std::string& key : keys) EXPECT_TRUE(stored.contains(key)) << key;
    EXPECT_THAT(rowsOf(last, "CHECK DATABASE"), testing::IsEmpty());
  }
};

TEST_F(Fencing, ASecondWriterIsRefusedUntilTheFirstHasClosed) {
  Connection first = open("a");
  EXPECT_SQL_ERROR_SAYS("TakeOver=true", open("b"));
  first.execute("INSERT INTO t VALUES (1)");
  first.close();
  Connection second = open("b");
  EXPECT_EQ(rowsOf(second, "SELECT k FROM t"), Lines{"1"});
}

TEST_F(Fencing, AfterATakeoverTheOldWriterCommitsNothing) {
  Connection old = open("a");
  old.execute("INSERT INTO t VALUES (1)");
  Connection successor = open("b", "TakeOver=true");
  EXPECT_SQL_ERROR(takenOver, old.execute("INSERT INTO t VALUES (2)"));
  EXPECT_SQL_ERROR(takenOver, old.execute("INSERT INTO t VALUES (3)"));
  EXPECT_SQL_ERROR(takenOver, rowsOf(old, "SELECT k FROM t"));
  old.close();
  EXPECT_SQL_ERROR(cannotOpen, open("a"));
  successor.execute("INSERT INTO t VALUES (4)");
  successor.close();
  old = open("a");
  EXPECT_EQ(rowsOf(old, "SELECT k FROM t"), (Lines{"1", "4"}));
}

TEST_F(Fencing, AFenceOutlivesTheGarbageAroundIt) {
  Connection old = open("a");
  Connection successor = open("b", "TakeOver=true;Retention=2s");
  std::ptrdiff_t deleted = 0;
  ASSERT_TRUE(eventually([&] {
    successor.execute("UPSERT INTO t VALUES (1)");
    return (deleted += countOf(proxy.takeRequests(), "DELETE", "/journal/")) > 20;
  }));
  EXPECT_SQL_ERROR(takenOver, old.execute("INSERT INTO t VALUES (2)"));
}

TEST_F(Fencing, AfterACrashOnlyTheSameFolderResumesAndItShipsWhatItHad) {
  ChildProcess crashing({BENNU_RACER, urlOn("a", "Durability=disk"), "count", "0"});
  ASSERT_TRUE(crashing.readLine());
  failRequests(StoreFault::Disconnect);
  for (int commits = 0; commits < 50; ++commits) ASSERT_TRUE(crashing.readLine());
  const std::set<std::string> keys = commitsOf(crashing);
  crashing.finish();
  failRequests(StoreFault::None);

  EXPECT_SQL_ERROR(cannotOpen, open("b"));
  Connection resumed = open("a");
  EXPECT_EQ(rowsOf(resumed, "SELECT COUNT(*) FROM t WHERE k <= 50"), Lines{"51"});
  resumed.close();
  expectStored(keys);
}

TEST_F(Fencing, ANearAndBusyWriterCanBeTakenOverFromFarAway) {
  ChildProcess busy({BENNU_RACER, urlOn("a"), "count", "0"});
  ASSERT_TRUE(busy.readLine());
  StoreProxy far;
  far.setDelay(std::chrono::milliseconds(40));
  far.use();
  open("b", "TakeOver=true").close();
  std::set<std::string> keys;
  while (const std::optional<std::string> key = busy.readLine()) keys.insert(*key);
  EXPECT_THAT(busy.finish().err, testing::HasSubstr("9020"));
  expectStored(keys);
}

TEST_F(Fencing, WritersThatRaceAndArePausedLoseNoCommitThatReturned) {
  forEachSeed(1, [&](std::uint64_t seed) {
    proxy.failAtRandom(seed, 3);
    const std::string properties = "TakeOver=true;Retention=4s";
    std::array racers{ChildProcess({BENNU_RACER, urlOn("a", properties), "race",
                                    std::to_string(seed * 2'000'000)}),
                      ChildProcess({BENNU_RACER, urlOn("b", properties), "race",
                                    std::to_string(seed * 2'000'000 + 1'000'000)})};
    std::mt19937_64 random(seed);
    std::set<std::string> keys;
    for (int round = 0; round < 25; ++round) {
      const std::size_t paused = random() % 2;
      racers.at(paused).kill(SIGSTOP);
      ChildProcess& running = racers.at(1 - paused);
      const std::optional<std::string> key = running.readLine();
      if (!key) {
        const ProcessResult ended = running.finish();
        FAIL() << "A racer ended with status " << ended.status << ":\n" << ended.err;
      }
      keys.insert(*key);
      std::this_thread::sleep_for(std::chrono::milliseconds(random() % 300));
      racers.at(paused).kill(SIGCONT);
      std::this_thread::sleep_for(std::chrono::milliseconds(random() % 200));
    }
    for (ChildProcess& racer : racers) keys.merge(commitsOf(racer));
    fmt::println("{} commits", keys.size());
    expectStored(keys);
  });
}

}  // namespace
}  // namespace bennu::test
