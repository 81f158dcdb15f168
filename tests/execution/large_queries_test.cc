// Tests joins, windows and spilling on enough rows for several threads and many batches.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "support/sealed_test.h"
#include "support/sql_errors.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// The table PAIRS has one row for each N below 60,000, and each value of K is in two rows.
class LargeQueries : public SealedTest {
 protected:
  LargeQueries() {
    run("CREATE TABLE pairs (n INTEGER PRIMARY KEY, k INTEGER, label VARCHAR)");
    run("UPSERT INTO pairs SELECT n, n * 7 % 30000 * 5, 'label number ' || n FROM numbers WHERE n "
        "< 60000");
    run("UPDATE STATISTICS pairs");
  }

  // Checks each query's row in memory, and again with so little memory that the query must spill.
  void expectBothWays(const std::vector<std::pair<std::string, std::string>>& cases) {
    for (const auto& [sql, row] : cases) EXPECT_THAT(rows(sql), ElementsAre(row)) << sql;
    close();
    Connection tight = DriverManager::getConnection(directory.url() + ";MemoryLimit=2MB");
    for (const auto& [sql, row] : cases) {
      EXPECT_THAT(rowsOf(tight, sql), ElementsAre(row)) << sql;
      EXPECT_THAT(planOf(tight, "ANALYZE " + sql), HasSubstr("SPILLED")) << sql;
    }
  }
};

TEST_F(LargeQueries, JoinsOfEveryKind) {
  const std::string counts = "COUNT(*), COUNT(p.label), COUNT(x.n)";
  expectBothWays({
      {"SELECT " + counts + " FROM pairs p JOIN numbers x ON x.n = p.k", "40000|40000|40000"},
      {"SELECT " + counts + " FROM pairs p LEFT JOIN numbers x ON x.n = p.k", "60000|60000|40000"},
      {"SELECT " + counts + " FROM pairs p RIGHT JOIN numbers x ON x.n = p.k",
       "120000|40000|120000"},
      {"SELECT " + counts + " FROM pairs p FULL JOIN numbers x ON x.n = p.k AND p.n < 30000",
       "140000|60000|100000"},
      {"SELECT /*+ USE_SORT_MERGE_JOIN */ " + counts +
           " FROM pairs p FULL JOIN numbers x ON x.n = p.k",
       "140000|60000|120000"},
      {"SELECT COUNT(*) FROM numbers WHERE n IN (SELECT k FROM pairs)", "20000"},
      {"SELECT COUNT(*) FROM pairs WHERE k NOT IN (SELECT n FROM numbers)", "20000"},
      {"SELECT COUNT(*) FROM pairs a JOIN pairs b ON a.label = b.label", "60000"},
      // Every row on the build side has the same join key.
      {"SELECT COUNT(*), COUNT(p.label) FROM numbers x LEFT JOIN pairs p ON p.n * 0 = x.n",
       "159999|60000"},
  });
}

TEST_F(LargeQueries, GroupsSortsAndWindows) {
  expectBothWays({
      {"SELECT COUNT(*), SUM(c), MAX(c) FROM (SELECT label, COUNT(DISTINCT k) AS c FROM pairs "
       "GROUP BY label)",
       "60000|60000|1"},
      {"SELECT label FROM pairs ORDER BY k DESC, label OFFSET 59999", "label number 30000"},
      {"SELECT SUM(r), MAX(label) FROM (SELECT label, RANK() OVER (PARTITION BY k ORDER BY n) AS r "
       "FROM pairs)",
       "90000|label number 9999"},
      {"SELECT COUNT(label) FROM pairs a WHERE n = (SELECT MAX(n) FROM pairs b WHERE b.k = a.k)",
       "30000"},
  });
}

TEST_F(LargeQueries, TextsThatStartAlikeSortByTheirEnds) {
  const std::string padded = "LPAD('', 90, 'x') || label";
  // A window's partition must fit in memory.
  EXPECT_THAT(rows("SELECT COUNT(*) FROM (SELECT label, LAG(label) OVER (ORDER BY " + padded +
                   ") AS earlier FROM pairs) WHERE earlier < label"),
              ElementsAre("59999"));
  expectBothWays({
      {"SELECT label FROM pairs ORDER BY label OFFSET 59999", "label number 9999"},
      {"SELECT label FROM pairs ORDER BY " + padded + " DESC OFFSET 59999", "label number 0"},
  });
}

TEST_F(LargeQueries, GroupsInKeyOrderStreamInLittleMemory) {
  close();
  Connection tight = DriverManager::getConnection(directory.url() + ";MemoryLimit=2MB");
  EXPECT_THAT(
      rowsOf(tight, "SELECT COUNT(last) FROM (SELECT n, MAX(label) AS last FROM pairs GROUP BY n)"),
      ElementsAre("60000"));
}

TEST_F(LargeQueries, AWideMovingFrameIsRight) {
  EXPECT_THAT(rows("SELECT COUNT(*) FROM (SELECT n, MIN(n) OVER w AS low, COUNT(*) OVER w AS size "
                   "FROM numbers "
                   "WINDOW w AS (ORDER BY n ROWS 40000 PRECEDING)) WHERE low = GREATEST(n - 40000, "
                   "0) AND size = n - low + 1"),
              ElementsAre("100000"));
}

TEST_F(LargeQueries, AFewKeysAreLookedUpByKeyOrByIndex) {
  run("CREATE INDEX by_k ON pairs (k)");
  const std::string few = "ANALYZE SELECT p.label FROM (VALUES (5), (35)) v (x) JOIN pairs p ON ";
  EXPECT_THAT(planOf(conn(), few + "p.n = v.x"), HasSubstr("POINT LOOKUP ON 2 KEYS OVER PAIRS"));
  EXPECT_THAT(planOf(conn(), few + "p.k = v.x"), HasSubstr("OVER BY_K"));
  EXPECT_THAT(
      planOf(conn(),
             "ANALYZE SELECT p.label FROM numbers x JOIN pairs p ON p.k = x.n WHERE x.n < 30000"),
      Not(HasSubstr("OVER BY_K")));
}

TEST_F(LargeQueries, AResultIgnoresWritesThatComeBeforeItsLastInputOpens) {
  conn().setAutoCommit(false);
  run("DELETE FROM pairs WHERE n >= 3");
  ResultSet results = conn().createStatement().executeQuery(
      "SELECT -1 UNION ALL SELECT a.n FROM pairs a JOIN pairs b ON a.n = b.n");
  conn().rollback();
  EXPECT_THAT(rowsOf(results), testing::UnorderedElementsAre("-1", "0", "1", "2"));
}

TEST_F(LargeQueries, RunawaysStopAtTheTimeout) {
  Statement statement = conn().createStatement();
  statement.setQueryTimeout(std::chrono::milliseconds(50));
  for (const char* sql : {"SELECT COUNT(*) FROM numbers a, numbers b, numbers c",
                          "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n FROM r, (VALUES "
                          "(1), (2)) two) SELECT COUNT(*) FROM r",
                          "SELECT /*+ USE_SORT_MERGE_JOIN */ COUNT(*) FROM numbers a JOIN numbers "
                          "b ON a.n % 2 = b.n % 2"}) {
    EXPECT_SQL_ERROR(6000, rowsOf(statement.executeQuery(sql))) << sql;
  }
}

TEST_F(LargeQueries, SixtyFourTablesJoinAndDeepNestingIsRefused) {
  std::string joins = "SELECT t63.n FROM pairs t0";
  for (int i = 1; i < 64; ++i)
    joins += fmt::format(" JOIN pairs t{0} ON t{0}.n = t{1}.n + 1", i, i - 1);
  EXPECT_THAT(rows(joins + " WHERE t0.n = 7"), ElementsAre("70"));

  std::string nested = "SELECT 1 AS one";
  for (int i = 0; i < 70; ++i) nested = fmt::format("SELECT one FROM ({})", nested);
  EXPECT_SQL_ERROR(9002, rows(nested));
}

TEST_F(LargeQueries, SamplesAndEstimatesAreNear) {
  EXPECT_THAT(rows("SELECT COUNT(*) BETWEEN 9500 AND 10500 FROM numbers TABLESAMPLE(10)"),
              ElementsAre("true"));
  EXPECT_THAT(rows("SELECT APPROX_COUNT_DISTINCT(label) BETWEEN 58000 AND 62000 FROM pairs"),
              ElementsAre("true"));
}

}  // namespace
}  // namespace bennu::test
