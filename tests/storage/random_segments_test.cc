// Tests that a query returns the same rows from segments as from row storage, through random
// writes, sealing, DDL, reads of old snapshots and reopening of the database.
#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "support/result_text.h"
#include "support/scan_counts.h"
#include "support/seeds.h"
#include "support/temporary_directory.h"
#include "support/twin_trial.h"

namespace bennu::test {
namespace {

class SegmentTrial : public TwinTrial {
 public:
  SegmentTrial(std::uint64_t seed, int spread, std::size_t maxChunkRows, ScanCounts& counts)
      : TwinTrial(seed, spread, maxChunkRows), counts_(counts) {}

  void run(int queries) {
    runAll(twins().createTables());
    runAll(twins().upsert(10 * spread()));
    runAll({"COMMIT", "UPDATE STATISTICS subject"});
    runQueries(queries, /*queriesForChange=*/3);
  }

 private:
  void change() override {
    const int rows = 1 + static_cast<int>(twins().below(spread()));
    switch (twins().below(16)) {
      case 0: return runAll({"ROLLBACK"});
      case 1:
      case 2: return runAll({"UPDATE STATISTICS subject"});
      case 3: return twins().oneIn(2) ? runAll({twins().createIndex()}) : changeSchema();
      case 4: return twins().oneIn(2) ? reopen() : pinSnapshot();
      case 5:
      case 6:
      case 7: return runOnBoth(twins().updateOrDelete());
      case 8:
      case 9:
      case 10:
      case 11: return runAll(twins().upsert(rows));
      default: return runAll({"COMMIT"});
    }
  }

  void changeSchema() {
    if (!twins().oneIn(8)) return changeColumns();
    runAll({"COMMIT"});
    runOnBoth("TRUNCATE TABLE {table}");
    runAll(twins().upsert(5 * spread()));
  }

  void compare(Connection& connection, const TwinTables::Query& query) override {
    TwinTrial::compare(connection, query);
    if (!twins().oneIn(4)) return;
    const std::string sql = onTable(query.sql, "subject");
    counts_ += scanCountsOf(connection, sql);
    EXPECT_EQ(scanCountsOf(connection, withoutSegments(sql)).fromSegments, 0);
  }

  ScanCounts& counts_;
};

void runTrials(std::uint64_t count, int spread, std::size_t maxChunkRows, int queries) {
  ScanCounts counts;
  const auto trial = [&](std::uint64_t seed) {
    SegmentTrial(seed, spread, maxChunkRows, counts).run(queries);
  };
  forEachSeed(count, trial);
  // By chance, a few shuffled seeds may never skip a chunk. The fixed seeds must then skip some.
  for (std::uint64_t seed = 0; seed < count && counts.skipped == 0; ++seed) trial(seed);
  EXPECT_GT(counts.fromSegments, 0);
  EXPECT_GT(counts.skipped, 0);
  EXPECT_GT(counts.fromRows, 0);
  EXPECT_GT(counts.patchRows, 0);
}

TEST(RandomSegments, AgreeWithRowsInChunksOfAFewRows) { runTrials(30, 10, 24, 120); }

TEST(RandomSegments, AgreeWithRowsInChunksOfWholeBatches) { runTrials(4, 800, 9'000, 60); }

TEST(RandomSegments, AgreeWithRowsWhileOtherThreadsWriteAndSeal) {
  constexpr int keys = 600;
  const TemporaryDirectory directory;
  const std::string url = directory.url() + ";Durability=process;ChunkRows=64;AutoCommit=true";
  Connection reader = DriverManager::getConnection(url, {{"AutoCommit", "false"}});
  reader.setTransactionIsolation(Isolation::RepeatableRead);
  reader.execute("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER, s VARCHAR) SALT_BUCKETS = 2");
  reader.execute("CREATE INDEX by_v ON t (v) INCLUDE (s) SALT_BUCKETS = 0");

  std::vector<std::jthread> threads;
  for (std::uint64_t seed = 0; seed < 2; ++seed) {
    threads.emplace_back([&, seed](const std::stop_token& stop) {
      Connection writer = DriverManager::getConnection(url);
      std::mt19937_64 random(seed);
      while (!stop.stop_requested()) {
        const auto key = static_cast<int>(random() % keys);
        const auto value = static_cast<int>(random() % 50);
        value < 10 ? writer.execute("DELETE FROM t WHERE k = ?", key)
                   : writer.execute("UPSERT INTO t VALUES (?, ?, ?)", key, value,
                                    std::to_string(value % 7));
        std::this_thread::sleep_for(std::chrono::microseconds(value * 4));
      }
    });
  }
  threads.emplace_back([&](const std::stop_token& stop) {
    Connection sealer = DriverManager::getConnection(url);
    while (!stop.stop_requested()) {
      sealer.execute("UPDATE STATISTICS t");
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  });

  ScanCounts counts;
  for (int round = 0; (round < 400 || counts.patchRows == 0) && !HasFailure(); ++round) {
    for (const std::string sql :
         {"SELECT /*+ NO_INDEX */ * FROM t", "SELECT /*+ */ v, k, s FROM t ORDER BY v, k"}) {
      const bool isOrdered = sql.ends_with("k");
      EXPECT_EQ(answerOf(reader, sql, isOrdered),
                answerOf(reader, withoutSegments(sql), isOrdered));
      counts += scanCountsOf(reader, sql);
    }
    reader.commit();
  }
  EXPECT_GT(counts.fromSegments, 0);
}

}  // namespace
}  // namespace bennu::test
