// Tests atomic upserts, ROW_TS, sequences and change streams from several threads at once.
#include <gmock/gmock.h>

#include <atomic>
#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <set>

#include "support/database_test.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr int writerCount = 4;
constexpr int raceRounds = 200;

class RacingWriters : public DatabaseTest {
 protected:
  // Runs `work` on several threads, each with its own connection. Half of the connections have
  // autocommit on.
  void race(const std::function<void(Connection& own, int thread)>& work) {
    std::vector<std::future<void>> threads;
    for (int thread = 0; thread < writerCount; ++thread) {
      threads.push_back(std::async(std::launch::async, [&, thread] {
        Connection own = database.connect(
            {{"AutoCommit", thread % 2 == 0 ? "true" : "false"}, {"Durability", "process"}});
        work(own, thread);
      }));
    }
    for (std::future<void>& thread : threads) thread.get();
  }
};

TEST_F(RacingWriters, ACounterLosesNoStepAndNeverConflicts) {
  given("CREATE TABLE counter (k INTEGER PRIMARY KEY, n BIGINT); CREATE INDEX by_n ON counter (n)");
  race([](Connection& own, int /*thread*/) {
    for (int round = 0; round < raceRounds; ++round) {
      for (const int key : {1, 2, 1})
        own.execute("UPSERT INTO counter VALUES (?, 1) ON DUPLICATE KEY UPDATE n = n + 1", key);
      own.commit();
    }
  });
  EXPECT_THAT(rows("SELECT * FROM counter WHERE n > 0 ORDER BY n"), ElementsAre("2|800", "1|1600"));
  EXPECT_THAT(rows("CHECK DATABASE"), IsEmpty());
}

TEST_F(RacingWriters, OnlyOneIgnoringUpsertIsCountedForEachKey) {
  given("CREATE TABLE claim (k INTEGER PRIMARY KEY, owner INTEGER)");
  std::atomic<std::int64_t> won = 0;
  race([&](Connection& own, int thread) {
    own.setAutoCommit(true);
    for (int key = 0; key < raceRounds; ++key)
      won += own.execute("UPSERT INTO claim VALUES (?, ?) ON DUPLICATE KEY IGNORE", key, thread);
  });
  EXPECT_EQ(won, raceRounds);
}

TEST_F(RacingWriters, TheNewestVersionWinsInAnyOrder) {
  given("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER, at ROW_TS); CREATE INDEX by_v ON t (v)");
  race([](Connection& own, int thread) {
    for (int key = 0; key < raceRounds; ++key) {
      const int version = (key + thread) % writerCount;
      own.execute("UPSERT INTO t VALUES (?, ?, ?)", key, version, version);
      own.commit();
    }
  });
  EXPECT_THAT(rows("SELECT v, COUNT(*) FROM t GROUP BY v"), ElementsAre("3|200"));
}

TEST_F(RacingWriters, TheNewestVersionWinsInABulkCommit) {
  givenNumbers(40'000);
  given(
      "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR, at ROW_TS); CREATE CDC c ON t;"
      "UPSERT INTO t SELECT n, 'live', 25000 FROM numbers WHERE n <= 100");
  conn.close();
  database.close();

  // Each key is written twice, and for odd keys the newer version comes first.
  Connection tight =
      DriverManager::getConnection(directory.url() + ";MemoryLimit=4MB;AutoCommit=true");
  tight.execute(
      "UPSERT INTO t SELECT (n - 1) % 20000 + 1, LPAD('', 80, 'x') || (n > 20000), "
      "CASE WHEN n % 2 = 1 THEN 24000 - n / 20001 ELSE 24000 + n / 20001 END FROM numbers ORDER BY "
      "n");
  EXPECT_THAT(
      rowsOf(tight, "SELECT k % 2, SUBSTR(v, -4), COUNT(*) FROM t GROUP BY 1, 2 ORDER BY 1, 2"),
      ElementsAre("0|live|50", "0|true|9950", "1|alse|9950", "1|live|50"));
  EXPECT_THAT(rowsOf(tight, "SELECT COUNT(*), COUNT(DISTINCT k) FROM c"),
              ElementsAre("20000|20000"));
}

TEST_F(RacingWriters, NoValueOfASequenceIsGivenTwiceEvenAfterACrash) {
  given("CREATE SEQUENCE s CACHE 7; CREATE TABLE t (k BIGINT PRIMARY KEY)");
  race([](Connection& own, int /*thread*/) {
    for (int round = 0; round < raceRounds; ++round)
      own.execute("INSERT INTO t VALUES (NEXT VALUE FOR s)");
    own.commit();
  });
  EXPECT_THAT(rows("SELECT COUNT(*), MAX(k) FROM t"), ElementsAre("800|800"));

  // A copy of an open database has the same files that a kill would leave.
  const TemporaryDirectory crashed;
  std::filesystem::copy(directory.path(), crashed.path(), std::filesystem::copy_options::recursive);
  Connection later = DriverManager::getConnection(crashed.url());
  EXPECT_THAT(rowsOf(later, "SELECT NEXT VALUE FOR s > 800"), ElementsAre("true"));
}

TEST_F(RacingWriters, AReaderThatResumesMissesAndRepeatsNothing) {
  given(
      "CREATE TABLE t (k INTEGER PRIMARY KEY, n INTEGER) SALT_BUCKETS = 4; CREATE CDC c ON t "
      "INCLUDE (POST)");
  std::future<void> writing = std::async(std::launch::async, [&] {
    race([](Connection& own, int thread) {
      for (int round = 1; round <= raceRounds; ++round) {
        own.execute("UPSERT INTO t VALUES (?, ?)", thread, round);
        own.commit();
      }
    });
  });

  std::int64_t last = 0;
  std::map<int, int> latest;
  for (bool isLastRead = false; !isLastRead;) {
    isLastRead = writing.wait_for(std::chrono::milliseconds(1)) == std::future_status::ready;
    for (const auto [position, key, round] :
         conn.query<std::int64_t, int, int>("SELECT cdc_position, k, CAST(JSON_VALUE(\"CDC JSON\", "
                                            "'$.post_image.N') AS INTEGER) FROM c "
                                            "WHERE cdc_position > ? ORDER BY cdc_position",
                                            last)) {
      EXPECT_EQ(round, ++latest[key]);
      last = position;
    }
  }
  writing.get();
  EXPECT_THAT(latest, testing::AllOf(testing::SizeIs(writerCount),
                                     testing::Each(testing::Pair(testing::_, raceRounds))));
}

}  // namespace
}  // namespace bennu::test
