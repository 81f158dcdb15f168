// Tests when tables are sealed, and how scans then read them.
#include <fmt/format.h>

#include <thread>

#include "support/sealed_test.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;

class Segments : public SealedTest {
 protected:
  Segments() {
    run("CREATE TABLE reading (site INTEGER NOT NULL, n INTEGER NOT NULL, rank_no INTEGER, "
        "kind VARCHAR, PRIMARY KEY (site, n))");
    run("UPSERT INTO reading SELECT n % 4, n, n, 'kind' || n % 7 FROM numbers");
  }

  void seal() { run("UPDATE STATISTICS reading"); }
  bool isWhollySealed() {
    const ScanCounts counts = countsOf(report);
    return counts.fromSegments > 0 && counts.fromRows == 0 && counts.patchRows == 0;
  }

  void damageSegmentFiles() {
    close();
    int damaged = 0;
    for (const auto& entry : std::filesystem::directory_iterator(directory.path() / "data")) {
      const std::string name = "data/" + entry.path().filename().string();
      std::string bytes = name.ends_with(".sst") ? directory.read(name) : "";
      // An SST file names its column family in the properties at its end.
      if (bytes.find(".segments") == std::string::npos) continue;
      for (std::size_t at = bytes.size() / 2; at < bytes.size() * 3 / 4; at += 64) bytes[at] ^= 1;
      directory.write(name, bytes);
      ++damaged;
    }
    ASSERT_GT(damaged, 0);
  }

  static constexpr std::string_view report = "SELECT SUM(rank_no), COUNT(kind) FROM reading";
};

TEST_F(Segments, HoldEveryTypeInEveryEncoding) {
  // Each type is tested with a constant, a few distinct values, steadily rising values, and values
  // from all over its range.
  const std::vector<std::pair<std::string, std::string>> types{
      {"BIGINT", "(x - 1000) * 4000000007"},
      {"UNSIGNED_SMALLINT", "x % 32768"},
      {"BOOLEAN", "(x % 3 = 0)"},
      {"DOUBLE", "x / 100e0"},
      {"DOUBLE", "1e300 / (x + 0.5e0)"},
      {"FLOAT", "x / -7e0"},
      {"DECIMAL(18, 2)", "x * -0.07"},
      {"DECIMAL(38, 4)", "x * 12345678901234567890.1234"},
      {"DECIMAL", "x / 8.0"},
      {"DATE", "DATE '1960-01-01' + x / 8640.0"},
      {"TIMESTAMP", "TIMESTAMP '2024-01-01 00:00:00.000000007' + x / 700000.0"},
      {"VARCHAR", "'é' || x"},
      {"CHAR(4)", "SUBSTR('' || x, 1, 4)"},
      {"VARBINARY", "CAST('' || x AS VARBINARY)"}};
  for (const auto& [type, formula] : types) {
    SCOPED_TRACE(type);
    const auto of = [&](const std::string& x) {
      std::string sql = formula;
      return sql.replace(sql.find('x'), 1, "(" + x + ")");
    };
    run(
        fmt::format("CREATE TABLE t (n INTEGER PRIMARY KEY, same {0}, few {0}, rising {0}, "
                    "scattered {0}, sparse {0}, unset {0})",
                    type));
    run(fmt::format("UPSERT INTO t SELECT n, {}, {}, {}, {}, {} FROM numbers WHERE n < 9000",
                    of("5"), of("CASE WHEN n % 5 > 0 THEN n * n % 5 * 150 END"), of("n"),
                    of("n * 48271 % 2147483"), of("CASE WHEN n % 9 < 3 OR n > 7000 THEN n END")));
    run("UPDATE STATISTICS t");
    expectSameAsRows("* FROM t");
    for (const std::string column : {"few", "rising", "scattered", "sparse"}) {
      expectSameAsRows(
          fmt::format("n FROM t WHERE {0} >= {1} AND {0} <= {2} OR {0} >= {2} AND {0} <= {1}",
                      column, of("150"), of("200")));
      expectSameAsRows(
          fmt::format("{0}, n FROM t ORDER BY {0} DESC NULLS LAST, n LIMIT 7", column));
    }
    run("DROP TABLE t");
  }
}

TEST_F(Segments, AreMadeInTheBackgroundOnceWritesStop) {
  EXPECT_TRUE(eventually([&] { return isWhollySealed(); }));
  run("UPDATE reading SET rank_no = 0 WHERE n % 50 = 0");
  EXPECT_TRUE(eventually([&] { return isWhollySealed(); }));
  expectSameAsRows("SUM(rank_no) FROM reading");
}

TEST_F(Segments, OutliveAReopeningWithTheirPatches) {
  seal();
  run("DELETE FROM reading WHERE n = 70000");
  reopen();
  run("UPSERT INTO reading VALUES (0, -1, 5, NULL)");
  const ScanCounts counts = countsOf(report);
  EXPECT_EQ(counts.fromRows, 0);
  EXPECT_EQ(counts.patchRows, 2);
  EXPECT_THAT(rows(report), ElementsAre("4999880005|99999"));
}

TEST_F(Segments, AreSkippedByTheirBoundsButTheirPatchesAreNot) {
  seal();
  run("UPDATE reading SET rank_no = 3 WHERE n = 99999");
  const std::string sql = "SELECT n FROM reading WHERE rank_no = 3 ORDER BY n";
  EXPECT_THAT(rows(sql), ElementsAre("3", "99999"));
  EXPECT_GE(countsOf(sql).skipped, 7);
}

TEST_F(Segments, AreSkippedOnceATopNHasBetterRows) {
  seal();
  const std::string sql = "SELECT /*+ SERIAL */ n FROM reading ORDER BY rank_no LIMIT 3";
  EXPECT_THAT(rows(sql), ElementsAre("0", "1", "2"));
  EXPECT_GE(countsOf(sql).skipped, 7);
}

TEST_F(Segments, LeaveShortRangesToTheRows) {
  seal();
  EXPECT_EQ(countsOf("SELECT * FROM reading WHERE site = 1 AND n BETWEEN 500 AND 900").fromSegments,
            0);
  EXPECT_EQ(countsOf("SELECT * FROM reading WHERE site = 1 LIMIT 100").fromSegments, 0);
  expectSameAsRows("* FROM reading WHERE site IN (1, 3) AND n BETWEEN 500 AND 60000");
  expectSameAsRows(
      "* FROM reading WHERE site > 0 AND kind = 'kind3' AND n % 999 = 0 ORDER BY site DESC, n DESC "
      "LIMIT 9");
}

TEST_F(Segments, GiveWayToRowsUnderHeavyWrites) {
  seal();
  Connection old = connect();
  old.setAutoCommit(false);
  old.setTransactionIsolation(Isolation::RepeatableRead);
  const Lines before = rowsOf(old, report);

  run("UPDATE reading SET rank_no = 0 WHERE site = 2");
  // If every updated row of the site were a patch, there would be 25,000.
  EXPECT_LT(countsOf(report).patchRows, 2500);
  expectSameAsRows("SUM(rank_no) FROM reading");
  seal();
  EXPECT_TRUE(isWhollySealed());
  EXPECT_EQ(rowsOf(old, report), before);
}

TEST_F(Segments, ShowTheConnectionsOwnWrites) {
  seal();
  run("BEGIN");
  run("UPSERT INTO reading (site, n, kind) VALUES (1, 5, 'mine'), (1, 6, 'new')");
  run("DELETE FROM reading WHERE site = 2 AND n = 2");
  expectSameAsRows("* FROM reading ORDER BY site, n");
  EXPECT_EQ(countsOf(report).patchRows, 3);
}

TEST_F(Segments, FollowChangesOfSchema) {
  seal();
  run("ALTER TABLE reading ADD level INTEGER DEFAULT 4, part VARCHAR PRIMARY KEY");
  run("UPSERT INTO reading (site, n, part, level) VALUES (1, 5, 'b', 9), (1, 5, NULL, NULL)");
  run("ALTER TABLE reading DROP COLUMN kind");
  run("ALTER TABLE reading ADD kind VARCHAR");
  expectSameAsRows("* FROM reading ORDER BY site, n, part");
  EXPECT_THAT(rows("SELECT SUM(level), COUNT(kind) FROM reading"), ElementsAre("400005|0"));

  run("ALTER TABLE reading SET COLUMNAR = FALSE");
  EXPECT_EQ(countsOf(report).fromSegments, 0);
  run("ALTER TABLE reading SET COLUMNAR = TRUE");
  seal();
  EXPECT_TRUE(isWhollySealed());
  run("TRUNCATE TABLE reading");
  EXPECT_THAT(rows(report), ElementsAre("NULL|0"));
}

TEST_F(Segments, OutliveABackgroundRoundThatBeganWhileTheyWereOff) {
  run("ALTER TABLE reading SET COLUMNAR = FALSE");
  run("DELETE FROM reading WHERE n >= 2000");
  // A background round visits tables in name order, so this table delays its visit to READING.
  run("CREATE TABLE early (n INTEGER PRIMARY KEY, v INTEGER)");
  run("UPSERT INTO early SELECT a.n * 4 + b.n, a.n FROM numbers a, numbers b WHERE b.n < 4");
  ASSERT_TRUE(eventually([&] { return countsOf("SELECT SUM(v) FROM early").fromSegments > 0; }));

  run("ALTER TABLE reading SET COLUMNAR = TRUE");
  seal();
  bool wasAlwaysSealed = true;
  ASSERT_TRUE(eventually([&] {
    const bool hasRoundPassed = countsOf("SELECT SUM(v) FROM early").fromRows == 0;
    wasAlwaysSealed &= isWhollySealed();
    return hasRoundPassed;
  }));
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  EXPECT_TRUE(wasAlwaysSealed && isWhollySealed());
}

TEST_F(Segments, AreMadeForSaltedTablesAndIndexes) {
  run("CREATE TABLE salted (n INTEGER PRIMARY KEY, v INTEGER, w INTEGER) SALT_BUCKETS = 5");
  run("CREATE INDEX by_v ON salted (v DESC) INCLUDE (w)");
  run("UPSERT INTO salted SELECT n, n % 100, n % 13 FROM numbers");
  run("UPDATE STATISTICS salted");
  run("UPDATE salted SET v = 101 WHERE n < 20");
  expectSameAsRows("COUNT(*), SUM(w) FROM salted WHERE n > 5");
  expectSameAsRows("w, COUNT(*) FROM salted WHERE v > 40 GROUP BY w");
  EXPECT_THAT(planOf(conn(), "SELECT w FROM salted WHERE v > 40"), testing::HasSubstr("OVER BY_V"));
}

TEST_F(Segments, LeaveLongValuesInTheRows) {
  run("CREATE TABLE page (n INTEGER PRIMARY KEY, body VARCHAR)");
  conn().execute("UPSERT INTO page SELECT n, ? || n FROM numbers WHERE n < 3000",
                 std::string(900, 'x'));
  run("UPDATE STATISTICS page");
  EXPECT_EQ(countsOf("SELECT MAX(LENGTH(body)) FROM page").fromSegments, 0);
  expectSameAsRows("SUM(n) FROM page");
}

TEST_F(Segments, InADamagedFileChangeNoAnswerAndAreMadeAgain) {
  seal();
  const Lines expected = rows(report);
  damageSegmentFiles();
  reopen();
  EXPECT_EQ(rows(report), expected);
  EXPECT_TRUE(eventually([&] { return isWhollySealed(); }));
  EXPECT_EQ(rows(report), expected);
}

TEST_F(Segments, GiveAJoinNoDeadRowFromBesideItsKeys) {
  run("CREATE INDEX by_rank ON reading (rank_no)");
  run("CREATE TABLE wanted AS SELECT n * 500 AS rank_no FROM numbers WHERE n < 20");
  seal();
  const std::string join =
      "SELECT /*+ INDEX(reading by_rank) */ COUNT(kind) FROM reading JOIN wanted USING (rank_no)";
  run("BEGIN");
  run("DELETE FROM reading WHERE n = 501");
  EXPECT_THAT(rows(join), ElementsAre("20"));
  run("COMMIT");
  EXPECT_THAT(rows(join), ElementsAre("20"));
}

TEST_F(Segments, ShowAFilterNoDeadRowFromBesideItsKeys) {
  run("CREATE TABLE wanted AS SELECT n * 500 + 4 AS n FROM numbers WHERE n < 20");
  run("CREATE TABLE divisor (n INTEGER NOT NULL, s INTEGER NOT NULL, v INTEGER, PRIMARY KEY (n, "
      "s))");
  run("UPSERT INTO divisor SELECT n, 0, CASE WHEN n % 500 = 3 THEN 0 ELSE 1 END FROM numbers");
  run("UPDATE STATISTICS divisor");
  run("UPDATE divisor SET v = 1 WHERE v = 0");
  const std::string join = "SELECT COUNT(*) FROM divisor JOIN wanted USING (n) WHERE 1 / v = 1";
  EXPECT_THAT(rows(join), ElementsAre("20"));
  EXPECT_GT(countsOf(join).fromSegments, 0);
}

TEST_F(Segments, InADamagedFileStopNoWriteWhenACompactionFindsThem) {
  seal();
  damageSegmentFiles();
  // Each time the database closes it adds a file of patches, and a few such files start a
  // compaction.
  for (int n = 0; n < 8; ++n) {
    reopen();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    conn().execute("UPSERT INTO reading (site, n, rank_no) VALUES (0, ?, 1)", 4 * n);
  }
  EXPECT_TRUE(eventually([&] { return countsOf("SELECT COUNT(*) FROM reading").patchRows < 8; }));
  EXPECT_THAT(rows(report), ElementsAre("4999949896|100000"));
}

}  // namespace
}  // namespace bennu::test
