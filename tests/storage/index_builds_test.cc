// Tests index builds that run concurrently with writers, that run in the background, or that fail.
#include <fmt/format.h>

#include <atomic>
#include <barrier>
#include <thread>

#include "support/sealed_test.h"
#include "support/sql_errors.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class IndexBuilds : public SealedTest {
 protected:
  IndexBuilds() : SealedTest(";MemoryLimit=8MB") {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, u INTEGER, v INTEGER) SALT_BUCKETS = 2");
    run("UPSERT INTO t SELECT n, n, n % 100 FROM numbers");
  }

  // Returns the index's state and the columns in `more` from SYSTEM.CATALOG, or "absent".
  std::string catalogRow(std::string_view index, std::string_view more = "") {
    const Lines found = rows(fmt::format(
        "SELECT index_state{} FROM SYSTEM.CATALOG WHERE table_name = '{}' AND table_type = 'i'",
        more, index));
    return found.empty() ? "absent" : found.front();
  }
  bool becomes(std::string_view index, std::string_view state) {
    return eventually([&] { return catalogRow(index) == state; });
  }
};

TEST_F(IndexBuilds, LetWritersGoOnAndMissNothing) {
  std::atomic<int> commits = 0;
  {
    const std::jthread writer([&](const std::stop_token& stop) {
      for (Connection other = connect(); !stop.stop_requested(); ++commits) {
        const int key = commits * 7919 % numbers;
        commits % 3 == 0 ? other.execute("DELETE FROM t WHERE k = ?", key)
                         : other.execute("UPSERT INTO t VALUES (?, ?, 100)", key, -key);
      }
    });
    ASSERT_TRUE(eventually([&] { return commits > 0; }));
    const int before = commits;
    run("CREATE UNIQUE INDEX by_u ON t (u) INCLUDE (v)");
    EXPECT_GT(commits, before + 2);
  }
  EXPECT_THAT(rows("CHECK TABLE t"), IsEmpty());
  EXPECT_EQ(rows("SELECT COUNT(*) FROM by_u"), rows("SELECT /*+ NO_INDEX */ COUNT(*) FROM t"));
}

TEST_F(IndexBuilds, InTheBackgroundShowTheirProgressAndOutliveAClose) {
  run("CREATE INDEX by_v ON t (v) ASYNC");
  EXPECT_THAT(catalogRow("BY_V", ", index_progress BETWEEN 0 AND 100"),
              testing::AnyOf("b|true", "a|NULL"));
  reopen();
  run("UPSERT INTO t VALUES (-1, -1, 7)");
  EXPECT_TRUE(becomes("BY_V", "a"));
  EXPECT_THAT(rows("SELECT COUNT(*) FROM by_v WHERE \"0:V\" = 7"), ElementsAre("1001"));
}

TEST(IndexBuildsInASharedFamily, RepairRowsThatHaveMovedToTheirOwnFamilyMeanwhile) {
  const TemporaryDirectory directory;
  Connection conn = DriverManager::getConnection(
      directory.url() + ";AutoCommit=true;Durability=process;OwnFamilies=0;Dialect=postgres");
  conn.execute("CREATE TABLE t (k bigint PRIMARY KEY, v text)");
  conn.execute("INSERT INTO t SELECT g, 'v' FROM generate_series(1, 4000) g");
  // The expression is slow, so that the build outlasts the statements that follow.
  conn.execute(
      "CREATE INDEX slow ON t (length(regexp_replace(lpad(v, 700), '.', 'y', 'g'))) ASYNC");
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  conn.execute("DELETE FROM t WHERE k < 5");
  conn.execute("ALTER TABLE t SET COMPRESSION = 'ZSTD'");
  EXPECT_TRUE(eventually([&] {
    return rowsOf(conn, "SELECT index_state FROM SYSTEM.CATALOG WHERE table_type = 'i'") ==
           Lines{"a"};
  }));
  EXPECT_THAT(rowsOf(conn, "CHECK TABLE t"), IsEmpty());
}

TEST_F(IndexBuilds, ThatFailLeaveNothing) {
  EXPECT_SQL_ERROR_SAYS("BY_V allows only one row of T with (V) = (",
                        run("CREATE UNIQUE INDEX by_v ON t (v)"));
  EXPECT_SQL_ERROR(202, run("CREATE INDEX by_v ON t (1 / (k - 77777))"));
  Statement hurried = conn().createStatement();
  hurried.setQueryTimeout(std::chrono::milliseconds(1));
  EXPECT_SQL_ERROR(6000, hurried.execute("CREATE INDEX by_v ON t (v)"));
  EXPECT_EQ(catalogRow("BY_V"), "absent");
  EXPECT_EQ(run("UPSERT INTO t VALUES (77777, 1, 1)"), 1);
}

TEST_F(IndexBuilds, ThatFailInTheBackgroundSayWhy) {
  run("CREATE UNIQUE INDEX by_v ON t (v) ASYNC");
  EXPECT_TRUE(becomes("BY_V", "x"));
  reopen();
  EXPECT_THAT(catalogRow("BY_V", ", index_failure"), HasSubstr("allows only one row"));
  EXPECT_SQL_ERROR(1028, rows("SELECT * FROM by_v"));

  run("DELETE FROM t WHERE k >= 100");
  run("ALTER INDEX by_v ON t REBUILD");
  EXPECT_EQ(catalogRow("BY_V", ", index_failure, is_unique"), "a|NULL|true");
}

TEST_F(IndexBuilds, KeepAUniqueIndexEnforcedWhileItIsRebuilt) {
  run("CREATE UNIQUE INDEX by_u ON t (u)");
  run("ALTER INDEX by_u ON t REBUILD ASYNC");
  do {
    EXPECT_SQL_ERROR(218, run("UPSERT INTO t VALUES (-1, 5, 0)"));
  } while (catalogRow("BY_U") == "b");
  EXPECT_EQ(catalogRow("BY_U"), "a");

  Statement hurried = conn().createStatement();
  hurried.setQueryTimeout(std::chrono::milliseconds(1));
  EXPECT_SQL_ERROR(6000, hurried.execute("ALTER INDEX by_u ON t REBUILD"));
  EXPECT_THAT(columnsOf(conn().getMetaData().getIndexInfo({}, {}, "T", true),
                        {"INDEX_NAME", "NON_UNIQUE", "INDEX_STATE"}),
              ElementsAre("BY_U|false|ACTIVE"));
  EXPECT_THAT(rows("CHECK TABLE t"), IsEmpty());
}

TEST_F(IndexBuilds, GiveWayToOtherDdl) {
  run("CREATE INDEX dropped ON t (v) ASYNC");
  run("DROP INDEX dropped");
  run("CREATE INDEX widened ON t (v) ASYNC");
  run("ALTER TABLE t ADD part VARCHAR PRIMARY KEY, w INTEGER CASCADE INDEX ALL");
  run("UPSERT INTO t (k, part, v, w) VALUES (5, 'b', 5, 1), (6, NULL, 6, 2)");
  EXPECT_TRUE(becomes("WIDENED", "a"));
  EXPECT_THAT(rows("CHECK TABLE t"), IsEmpty());
  run("CREATE INDEX emptied ON t (u) ASYNC");
  run("TRUNCATE TABLE t");
  run("UPSERT INTO t (k, u) VALUES (1, 2)");
  EXPECT_THAT(rows("SELECT * FROM emptied"), ElementsAre("2|1|NULL"));
}

TEST_F(IndexBuilds, AreEnforcedOnBulkCommits) {
  run("CREATE UNIQUE INDEX by_u ON t (u)");
  EXPECT_EQ(run("UPDATE t SET u = u + 1"), numbers);
  EXPECT_SQL_ERROR(218, run("UPDATE t SET u = u + 1 WHERE k < 99999"));
  EXPECT_SQL_ERROR(218, run("UPDATE t SET u = u % 99999"));
  EXPECT_THAT(rows("CHECK TABLE t"), IsEmpty());
}

TEST_F(IndexBuilds, LetOnlyOneOfTheCommitsThatRaceTakeAValue) {
  run("CREATE UNIQUE INDEX by_u ON t (u)");
  constexpr int racers = 4;
  constexpr int values = 200;
  std::barrier start(racers);
  std::atomic<int> winners = 0;
  {
    std::vector<std::jthread> threads;
    for (int racer = 0; racer < racers; ++racer) {
      threads.emplace_back([&, racer] {
        Connection other = connect();
        for (int value = 1; value <= values; ++value) {
          start.arrive_and_wait();
          winners += !SQL_ERROR_OF(
              other.execute("INSERT INTO t VALUES (?, ?, 0)", -value * racers - racer, -value));
        }
      });
    }
  }
  EXPECT_EQ(winners, values);
}

TEST_F(IndexBuilds, LoseOnlyTheStatementWhoseRowAnExpressionRefuses) {
  run("CREATE INDEX by_share ON t (100 / (v + 1))");
  run("BEGIN");
  run("UPDATE t SET v = 500 WHERE k = 1");
  EXPECT_SQL_ERROR(202, run("UPDATE t SET v = -1 WHERE k = 2"));
  run("COMMIT");
  EXPECT_THAT(rows("SELECT k FROM t WHERE 100 / (v + 1) = 0"), ElementsAre("1"));
}

TEST_F(IndexBuilds, KeepTheirMeaningWhenALaterColumnSharesAName) {
  run("CREATE TABLE f (k INTEGER PRIMARY KEY, x.n INTEGER)");
  run("CREATE INDEX by_n ON f (n * 2) WHERE n > 0");
  run("ALTER TABLE f ADD n INTEGER");
  reopen();
  run("UPSERT INTO f (k, x.n, n) VALUES (1, 3, -4)");
  EXPECT_THAT(rows("SELECT * FROM by_n"), ElementsAre("6|1"));
}

}  // namespace
}  // namespace bennu::test
