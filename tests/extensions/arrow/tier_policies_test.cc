// Tests ranges that add, archive and drop themselves, and late writes to archives.
#include <atomic>
#include <future>

#include "extensions/arrow/files_test.h"
#include "support/eventually.h"

namespace bennu::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class TierPolicies : public FilesTest {
 protected:
  std::size_t rangesIn(const std::string& tier) {
    return std::ranges::count(
        columnsOf(conn.createStatement().executeQuery("SHOW PARTITIONS t"), {"TIER"}), tier);
  }
  Lines inFiles(std::string_view columns) {
    return duckDb(fmt::format("SELECT {} FROM '{}/**/*.parquet' ORDER BY id", columns,
                              (directory.path() / "files").string()));
  }
};

TEST_F(TierPolicies, AddRangesForEachKindOfTime) {
  for (const std::string type : {"DATE", "TIMESTAMP", "LOCAL_DATE", "LOCAL_TIMESTAMP"}) {
    run("CREATE TABLE t (at " + type +
        " NOT NULL PRIMARY KEY) PARTITION BY RANGE (at) PARTITION_INTERVAL = 'DAY'");
    run(fmt::format("INSERT INTO t VALUES (CAST(NOW() AS {0})), (CAST(NOW() + 6 AS {0}))", type));
    EXPECT_SQL_ERROR(218, run("INSERT INTO t VALUES (CAST(NOW() - 3 AS " + type + "))"));
    const std::string definition = rows("SHOW CREATE TABLE t").at(0);
    EXPECT_THAT(definition, HasSubstr("PARTITION_INTERVAL = 'DAY'"));
    run("DROP TABLE t;" + definition + "; DROP TABLE t");
  }
}

TEST_F(TierPolicies, FillTheGapSinceTheLastRange) {
  run("CREATE TABLE t (at DATE NOT NULL PRIMARY KEY) PARTITION BY RANGE (at) (PARTITION VALUES < "
      "'2024-01-15');"
      "ALTER TABLE t SET PARTITION_INTERVAL = 'MONTH';"
      "INSERT INTO t VALUES ('2024-01-14'), ('2024-01-15'), ('2024-02-29'), (NOW()), (NOW() + 58)");
  EXPECT_THAT(rows("SHOW RANGE PARTITIONS t").at(1),
              testing::ContainsRegex("2024-01-15.*2024-02-01"));
}

TEST_F(TierPolicies, FillTheOldPartOfALongGapWithOneRange) {
  run("CREATE TABLE t (at DATE NOT NULL PRIMARY KEY) PARTITION BY RANGE (at) (PARTITION VALUES < "
      "'2001-01-01') PARTITION_INTERVAL = 'DAY';"
      "INSERT INTO t VALUES ('2000-01-01'), ('2001-01-01'), ('2015-06-01'), (NOW() - 365), "
      "(NOW())");
  EXPECT_THAT(rows("SHOW RANGE PARTITIONS t"),
              SizeIs(testing::AllOf(testing::Gt(365), testing::Lt(380))));
}

TEST_F(TierPolicies, AddAMissingRangeAtTheOpeningAndInTheBackground) {
  run("CREATE TABLE t (at DATE NOT NULL PRIMARY KEY) PARTITION BY RANGE (at) PARTITION_INTERVAL = "
      "'MONTH'");
  const std::string dropLast =
      "ALTER TABLE t DROP RANGE PARTITION " + rows("SHOW RANGE PARTITIONS t").back();
  run(dropLast);
  reopen();
  EXPECT_THAT(rows("SHOW RANGE PARTITIONS t"), SizeIs(3));
  run(dropLast);
  EXPECT_TRUE(eventually([&] { return rangesIn("HOT") == 3; }));
}

TEST_F(TierPolicies, ArchiveAndDropByAge) {
  run("CREATE TABLE t (at DATE NOT NULL, id INTEGER NOT NULL, body VARCHAR, PRIMARY KEY (id, at)) "
      "PARTITION BY RANGE (at) "
      "PARTITION_INTERVAL = 'MONTH', ARCHIVE_AFTER = '2 months', DROP_AFTER = '2 YEARS';"
      "CREATE FULLTEXT INDEX words ON t (body);"
      "INSERT INTO t VALUES (NOW() - 500, 1, 'old'), (NOW() - 200, 2, 'old'), (NOW() - 50, 3, "
      "'new')");
  ASSERT_TRUE(eventually([&] { return rangesIn("ARCHIVED") == 2; }));
  EXPECT_EQ(inFiles("id"), (Lines{"1", "2"}));
  EXPECT_SQL_ERROR_SAYS("would archive", run("ALTER TABLE t RESTORE RANGE PARTITION " +
                                             rows("SHOW RANGE PARTITIONS t").at(5)));

  run("ALTER TABLE t SET DROP_AFTER = '52 WEEKS'");
  EXPECT_TRUE(eventually([&] { return rows("SELECT id FROM t ORDER BY id") == Lines{"2", "3"}; }));
  EXPECT_EQ(rows("SELECT id FROM t WHERE MATCH(body, 'old')"), Lines{"2"});
  EXPECT_THAT(rows("CHECK DATABASE"), IsEmpty());
}

TEST_F(TierPolicies, AreRefusedWhereTheyCannotWork) {
  const std::string table =
      "CREATE TABLE t (at DATE NOT NULL PRIMARY KEY) PARTITION BY RANGE (at) ";
  EXPECT_SQL_ERROR(9003, run("CREATE TABLE t (at DATE NOT NULL PRIMARY KEY) DROP_AFTER = '1 DAY'"));
  EXPECT_SQL_ERROR(
      9003,
      run("CREATE TABLE t (k INTEGER PRIMARY KEY) PARTITION BY RANGE (k) DROP_AFTER = '1 DAY'"));
  EXPECT_SQL_ERROR(9003, run(table + "DROP_AFTER = 30"));
  EXPECT_SQL_ERROR(9003, run(table + "PARTITION_INTERVAL = 'HOUR'"));
  EXPECT_SQL_ERROR(9002, run(table + "PARTITION_INTERVAL = 'DAY', DROP_AFTER = '20 YEARS'"));
  run(table + "DROP_AFTER = '1 DAY'");
  EXPECT_SQL_ERROR(1010, run("CREATE CDC changes ON t"));
  EXPECT_SQL_ERROR(1010, run("CREATE TABLE child (at DATE REFERENCES t)"));
}

TEST_F(TierPolicies, LateRowsAreMergedIntoTheFiles) {
  run("CREATE TABLE t (id INTEGER PRIMARY KEY, a INTEGER, b INTEGER) PARTITION BY HASH PARTITIONS "
      "4, RANGE (id) (PARTITION VALUES < 100);"
      "CREATE UNIQUE INDEX by_a ON t (a);"
      "INSERT INTO t VALUES (1, 1, 1), (2, 2, 2);"
      "ALTER TABLE t ARCHIVE RANGE PARTITION VALUES < 100;"
      "BEGIN; UPSERT INTO t (id, a) VALUES (1, 10); DELETE FROM t WHERE id = 2; INSERT INTO t "
      "VALUES (3, 2, 3), (4, 4, 4); COMMIT;"
      "BACKUP TO '{0}/copy'");
  const Lines expected{"1|10|1", "3|2|3", "4|4|4"};
  EXPECT_EQ(columnsOf(conn.createStatement().executeQuery("SHOW PARTITIONS t"), {"TIER", "ROWS"}),
            Lines{"ARCHIVED|3"});
  EXPECT_SQL_ERROR(218, run("INSERT INTO t VALUES (5, 10, 0)"));
  Connection copy = DriverManager::getConnection("bennu:" + pathOf("copy"));
  EXPECT_EQ(rowsOf(copy, "SELECT * FROM t ORDER BY id"), expected);

  const std::vector<std::filesystem::path> before = ownFiles();
  ASSERT_TRUE(eventually([&] {
    return std::ranges::none_of(before,
                                [](const auto& file) { return std::filesystem::exists(file); });
  }));
  EXPECT_EQ(inFiles("id, a, b"), expected);
  EXPECT_EQ(rows("SELECT * FROM t ORDER BY id"), expected);
  EXPECT_THAT(rows("CHECK DATABASE"), IsEmpty());
}

TEST_F(TierPolicies, NoWriteIsLostOrRefusedWhileARangeIsArchivedAndMerged) {
  givenNumbers(50'000);
  run("CREATE TABLE t (id INTEGER PRIMARY KEY, hits INTEGER) PARTITION BY RANGE (id) (PARTITION "
      "VALUES < 1000000);"
      "CREATE INDEX by_hits ON t (hits); INSERT INTO t SELECT n, 0 FROM numbers");
  std::atomic<bool> isDone = false;
  std::future<int> writer = std::async(std::launch::async, [&] {
    Connection own = database.connect();
    own.setAutoCommit(true);
    int steps = 0;
    for (; !isDone; ++steps) {
      own.execute(fmt::format("UPDATE t SET hits = hits + 1 WHERE id = {}", 1 + steps % 7));
      own.execute(fmt::format("DELETE FROM t WHERE id = {}", 50'000 - steps));
    }
    return steps;
  });
  run("ALTER TABLE t ARCHIVE RANGE PARTITION VALUES < 1000000");
  for (int merge = 0; merge < 5; ++merge) run("UPDATE STATISTICS t");
  isDone = true;
  const int steps = writer.get();
  EXPECT_EQ(rows("SELECT /*+ NO_INDEX */ COUNT(*), SUM(hits) FROM t"),
            Lines{fmt::format("{}|{}", 50'000 - steps, steps)});
  EXPECT_THAT(rows("CHECK DATABASE"), IsEmpty());
}

}  // namespace

}  // namespace bennu::test
