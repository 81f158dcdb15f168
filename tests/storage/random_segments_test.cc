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
#include "support/twin_tables.h"

namespace bennu::test {
namespace {

Lines answerOf(Connection& connection, const std::string& sql, bool isOrdered) {
  Lines lines = rowsOf(connection, sql);
  if (!isOrdered) std::ranges::sort(lines);
  return lines;
}

std::string fromRows(std::string sql) { return sql.insert(sql.find("*/"), " NO_COLUMNAR "); }

class SegmentTrial {
 public:
  SegmentTrial(std::uint64_t seed, int spread, std::size_t maxChunkRows, ScanCounts& counts)
      : twins_(seed, spread),
        spread_(spread),
        counts_(counts),
        url_(directory_.url() + ";Threads=3;Durability=process;ChunkRows=" +
             std::to_string(1 + twins_.below(maxChunkRows))) {}

  void run(int queries) {
    runAll(twins_.createTables());
    runAll(twins_.upsert(10 * spread_));
    runAll({"COMMIT", "UPDATE STATISTICS subject"});
    for (int i = 0; i < queries && !testing::Test::HasFailure(); ++i) {
      if (twins_.oneIn(3)) change();
      compare(*writer_, twins_.query());
      if (past_ && twins_.oneIn(2)) compare(*past_, twins_.query());
    }
  }

 private:
  void runAll(const std::vector<std::string>& statements) {
    for (const std::string& sql : statements) {
      history_ += sql.substr(0, 600) + ";\n";
      writer_->execute(sql);
    }
  }

  void runOnBoth(const std::string& sql) {
    history_ += sql + ";\n";
    EXPECT_EQ(writer_->execute(onTable(sql, "subject")), writer_->execute(onTable(sql, "oracle")))
        << history_;
  }

  void change() {
    const int rows = 1 + static_cast<int>(twins_.below(spread_));
    switch (twins_.below(16)) {
      case 0: return runAll({"ROLLBACK"});
      case 1:
      case 2: return runAll({"UPDATE STATISTICS subject"});
      case 3: return twins_.oneIn(2) ? runAll({twins_.createIndex()}) : changeSchema();
      case 4: return twins_.oneIn(2) ? reopen() : pinSnapshot();
      case 5:
      case 6:
      case 7: return runOnBoth(twins_.updateOrDelete());
      case 8:
      case 9:
      case 10:
      case 11: return runAll(twins_.upsert(rows));
      default: return runAll({"COMMIT"});
    }
  }

  void changeSchema() {
    if (twins_.oneIn(8)) {
      runAll({"COMMIT"});
      runOnBoth("TRUNCATE TABLE {table}");
      return runAll(twins_.upsert(5 * spread_));
    }
    // The old snapshot is dropped, because later queries name columns that it lacks.
    past_.reset();
    runOnBoth(twins_.alter());
    runAll({"COMMIT"});
  }

  void reopen() {
    history_ += "-- reopen\n";
    past_.reset();
    writer_.reset();
    writer_ = DriverManager::getConnection(url_);
  }

  void pinSnapshot() {
    history_ += "-- pin a snapshot\n";
    past_ = DriverManager::getConnection(url_);
    past_->setTransactionIsolation(Isolation::RepeatableRead);
    compare(*past_, twins_.query());
  }

  void compare(Connection& connection, const TwinTables::Query& query) {
    const std::string sql = onTable(query.sql, "subject");
    const Lines actual = answerOf(connection, sql, query.isOrdered);
    EXPECT_EQ(actual, answerOf(connection, fromRows(sql), query.isOrdered)) << history_ << sql;
    EXPECT_EQ(actual, answerOf(connection, onTable(query.sql, "oracle"), query.isOrdered))
        << history_ << sql;
    if (!twins_.oneIn(4)) return;
    counts_ += scanCountsOf(connection, sql);
    EXPECT_EQ(scanCountsOf(connection, fromRows(sql)).fromSegments, 0);
  }

  TwinTables twins_;
  int spread_;
  ScanCounts& counts_;
  TemporaryDirectory directory_;
  std::string url_;
  std::optional<Connection> writer_ = DriverManager::getConnection(url_);
  std::optional<Connection> past_;
  std::string history_;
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
      EXPECT_EQ(answerOf(reader, sql, isOrdered), answerOf(reader, fromRows(sql), isOrdered));
      counts += scanCountsOf(reader, sql);
    }
    reader.commit();
  }
  EXPECT_GT(counts.fromSegments, 0);
}

}  // namespace
}  // namespace bennu::test
