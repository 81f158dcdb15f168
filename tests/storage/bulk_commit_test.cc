// Tests autocommit statements that write far more data than MemoryLimit.
#include <fmt/format.h>

#include <csignal>
#include <thread>

#include "support/child_process.h"
#include "support/sealed_test.h"
#include "support/sql_errors.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;

class BulkCommit : public SealedTest {
 protected:
  BulkCommit() : SealedTest(";ChunkRows=8192;MemoryLimit=4MB;Threads=3") {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER, note VARCHAR NOT NULL DEFAULT 'none') "
        "SALT_BUCKETS = 3");
    run("CREATE INDEX by_v ON t (v)");
  }

  void load() {
    EXPECT_EQ(run("UPSERT INTO t SELECT n, n % 1000, 'a note that takes room ' || n FROM numbers"),
              numbers);
  }

  // Returns the row count and the sums of K and V, and expects the table and its index to agree.
  std::string totals() {
    const std::string rest = " */ COUNT(*), SUM(k), SUM(v) FROM t";
    const Lines fromTable = rows("SELECT /*+ NO_INDEX" + rest);
    EXPECT_EQ(rows("SELECT /*+ NO_INDEX NO_COLUMNAR" + rest), fromTable);
    EXPECT_EQ(rows("SELECT /*+ INDEX(t by_v)" + rest), fromTable);
    return fromTable.front();
  }

  [[nodiscard]] bool hasStrayFiles() const {
    const std::filesystem::path scratch = directory.path() / "scratch";
    return exists(scratch) && !is_empty(scratch);
  }

  static constexpr std::string_view loaded = "100000|4999950000|49950000";
};

TEST_F(BulkCommit, StoresAndSealsRowsAndIndexEntries) {
  load();
  for (const std::string hint : {"NO_INDEX", "INDEX(t by_v)"}) {
    const ScanCounts counts = countsOf("SELECT /*+ " + hint + " */ SUM(v) FROM t");
    EXPECT_GT(counts.fromSegments, 0);
    EXPECT_EQ(counts.fromRows, 0);
  }
  EXPECT_FALSE(hasStrayFiles());
  reopen();
  EXPECT_EQ(totals(), loaded);
}

TEST_F(BulkCommit, ServesALargeTransactionToo) {
  run("BEGIN");
  load();
  run("COMMIT");
  EXPECT_FALSE(hasStrayFiles());
  EXPECT_EQ(totals(), loaded);
}

TEST_F(BulkCommit, MergesWithStoredRowsAndLetsTheLaterRowWin) {
  load();
  run("UPSERT INTO t (k, v) SELECT n % 10 + 99995, n FROM numbers ORDER BY n DESC");
  EXPECT_THAT(rows("SELECT * FROM t WHERE k IN (99999, 100000)"),
              ElementsAre("99999|4|a note that takes room 99999", "100000|5|none"));
  EXPECT_EQ(totals(), "100005|5000450010|49945060");
}

TEST_F(BulkCommit, UpdatesMovesAndDeletes) {
  load();
  EXPECT_EQ(run("UPDATE t SET v = 1"), numbers);
  EXPECT_EQ(run("UPDATE t SET k = k + 1"), numbers);
  EXPECT_EQ(run("DELETE FROM t WHERE k > 10"), numbers - 10);
  EXPECT_EQ(totals(), "10|55|10");
  EXPECT_THAT(rows("SELECT note FROM t WHERE k = 10"), ElementsAre("a note that takes room 9"));
}

TEST_F(BulkCommit, FillsANewTable) {
  EXPECT_EQ(
      run("CREATE TABLE copied AS SELECT n, 'a note that takes room ' || n AS note FROM numbers"),
      numbers);
  EXPECT_EQ(countsOf("SELECT SUM(n) FROM copied").fromRows, 0);
  reopen();
  run("INSERT INTO copied VALUES (1, 'x')");
  EXPECT_THAT(rows("SELECT COUNT(*), SUM(n) FROM copied"), ElementsAre("100001|4999950001"));
}

TEST_F(BulkCommit, ThatFailsChangesNothing) {
  load();
  EXPECT_SQL_ERROR(202, run("UPSERT INTO t SELECT n, 1 / (n - 99990) FROM numbers"));
  EXPECT_SQL_ERROR(218, run("INSERT INTO t SELECT n + 99999, 1 FROM numbers"));
  EXPECT_SQL_ERROR(218, run("INSERT INTO t SELECT n % 99999 + 100000, 1 FROM numbers"));
  EXPECT_SQL_ERROR(218, run("UPDATE t SET k = k + 1 WHERE k < 99999"));
  EXPECT_SQL_ERROR(218, run("UPDATE t SET k = (k + 1) % 99999"));
  EXPECT_FALSE(hasStrayFiles());
  EXPECT_EQ(totals(), loaded);
}

TEST_F(BulkCommit, IsWholeOrAbsentWheneverItTimesOut) {
  load();
  Statement statement = conn().createStatement();
  for (std::chrono::milliseconds timeout(5);; timeout = timeout * 3 / 2) {
    statement.setQueryTimeout(timeout);
    const auto error = SQL_ERROR_OF(statement.executeUpdate("UPDATE t SET v = 2"));
    EXPECT_FALSE(hasStrayFiles());
    if (!error) break;
    ASSERT_TRUE(isError(error, 6000));
    ASSERT_EQ(totals(), loaded);
  }
  EXPECT_EQ(totals(), "100000|4999950000|200000");
}

TEST_F(BulkCommit, IsWholeOrAbsentAfterAKill) {
  load();
  close();
  {
    ChildProcess shell(
        {BENNU_SHELL, directory.path().string() + ";MemoryLimit=4MB", "-c", "UPDATE t SET v = 2"});
    // Wait until the shell has begun to write its sorted files. The wait is bounded, because the
    // shell may already have finished.
    for (int waits = 0; waits < 10'000 && !hasStrayFiles(); ++waits) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    shell.kill();
  }
  reopen();
  EXPECT_FALSE(hasStrayFiles());
  EXPECT_THAT(totals(), testing::AnyOf(std::string(loaded), "100000|4999950000|200000"));
}

TEST_F(BulkCommit, IsUnseenByAnOlderSnapshotAndLosesNoUpdate) {
  load();
  Connection old = connect();
  old.setAutoCommit(false);
  old.setTransactionIsolation(Isolation::RepeatableRead);
  const Lines before = rowsOf(old, "SELECT SUM(v) FROM t");

  int increments = 0;
  {
    const std::jthread other([&](const std::stop_token& stop) {
      for (Connection writer = connect(); !stop.stop_requested(); ++increments) {
        writer.execute("UPDATE t SET v = v + 1 WHERE k = 0");
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
      }
    });
    run("UPDATE t SET v = v + 1");
  }
  EXPECT_EQ(totals(), fmt::format("100000|4999950000|{}", 49950000 + numbers + increments));
  EXPECT_EQ(rowsOf(old, "SELECT SUM(v) FROM t"), before);
}

TEST(BulkCommitInMemory, Works) {
  Connection conn = DriverManager::getConnection("bennu::memory:;AutoCommit=true;MemoryLimit=1MB");
  conn.execute("CREATE TABLE t (n INTEGER PRIMARY KEY)");
  conn.execute("UPSERT INTO t VALUES (0)");
  for (int count = 1; count < 100'000; count *= 2)
    conn.execute("INSERT INTO t SELECT n + ? FROM t", count);
  EXPECT_THAT(rowsOf(conn, "SELECT COUNT(*), MAX(n) FROM t"), ElementsAre("131072|131071"));
}

}  // namespace
}  // namespace bennu::test
