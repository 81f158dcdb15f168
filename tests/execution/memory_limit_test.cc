// Tests statements whose data is far larger than MemoryLimit, against the same statements with
// room.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/sealed_test.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class LargerThanMemory : public SealedTest {
 protected:
  Connection reopenWith(const std::string& limit) {
    close();
    return DriverManager::getConnection(directory.url() +
                                        ";AutoCommit=true;Threads=3;MemoryLimit=" + limit);
  }

  void expectSameWhenSpilled(const Lines& queries) {
    std::vector<Lines> expected;
    for (const std::string& sql : queries) expected.push_back(rows(sql));
    Connection tight = reopenWith("3MB");
    for (std::size_t i = 0; i < queries.size(); ++i)
      EXPECT_EQ(rowsOf(tight, queries[i]), expected[i]) << queries[i];
    EXPECT_THAT(planOf(tight, "ANALYZE " + queries.front()), HasSubstr("SPILLED"));
  }
};

// One partition is large and the others are small. K has peers and NULLs, and grows with N.
TEST_F(LargerThanMemory, AWindowsPartitionSpills) {
  run("CREATE TABLE w (p INTEGER NOT NULL, n INTEGER NOT NULL, k INTEGER, v INTEGER, s VARCHAR, "
      "PRIMARY KEY (p, n))");
  run("INSERT INTO w SELECT CASE WHEN n < 50 THEN n / 7 WHEN n < 45000 THEN 100 WHEN n < 45010 "
      "THEN n ELSE 99999 END, n, "
      "CASE WHEN n < 3000 THEN NULL WHEN n BETWEEN 9000 AND 20000 THEN 3000 ELSE n / 3 END, "
      "NULLIF(n * 7919 % 1013, 5), "
      "'text ' || n * 31 % 5003 FROM numbers WHERE n < 70000");
  Lines queries;
  for (const char* call :
       {"ROW_NUMBER() OVER (PARTITION BY p ORDER BY n)", "RANK() OVER k", "DENSE_RANK() OVER k",
        "ROUND(CUME_DIST() OVER k * 100000)", "ROUND(PERCENT_RANK() OVER k * 100000)",
        "NTILE(77) OVER n", "LAG(s, 5000, 'none') OVER n", "LEAD(v, v) OVER n",
        "FIRST_VALUE(s) OVER n", "LAST_VALUE(k) OVER k", "NTH_VALUE(s, 3000) OVER n",
        "SUM(v) OVER n", "COUNT(v) OVER k", "SUM(v) OVER ()",
        "COUNT(DISTINCT s) OVER (PARTITION BY p)",
        "MAX(s) OVER (PARTITION BY p ORDER BY n ROWS BETWEEN 3 PRECEDING AND 9 FOLLOWING)",
        "SUM(v) OVER (PARTITION BY p ORDER BY n ROWS BETWEEN 20000 PRECEDING AND 7000 PRECEDING)",
        "MIN(v) OVER (ORDER BY p, n ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING)",
        "SUM(v) OVER (ORDER BY k DESC RANGE BETWEEN 2500 PRECEDING AND 9 FOLLOWING)"}) {
    queries.push_back(fmt::format(
        "SELECT COUNT(x), SUM(GET_BYTE(MD5(n || ' ' || x), 0)) FROM (SELECT n, {} AS x FROM w "
        "WINDOW n AS (PARTITION BY p ORDER BY n), k AS (PARTITION BY p ORDER BY k)) q",
        call));
  }
  expectSameWhenSpilled(queries);
}

TEST_F(LargerThanMemory, AGroupsDistinctValuesSpill) {
  run("CREATE TABLE d (g INTEGER NOT NULL, n INTEGER NOT NULL, s VARCHAR, PRIMARY KEY (g, n))");
  run("INSERT INTO d SELECT CASE WHEN n < 90000 THEN n / 45000 ELSE n END, n, 'a value with the "
      "number ' || n % 70001 FROM numbers");
  const std::string calls = "COUNT(DISTINCT s), SUM(DISTINCT n * 1000003 % 999983), COUNT(*)";
  expectSameWhenSpilled({"SELECT " + calls + " FROM d",
                         "SELECT g, " + calls + " FROM d GROUP BY g ORDER BY g LIMIT 5",
                         "SELECT n % 2 AS odd, " + calls + " FROM d GROUP BY odd ORDER BY odd",
                         "SELECT g + 1 AS h, " + calls + " FROM d GROUP BY h ORDER BY h LIMIT 5"});
}

TEST_F(LargerThanMemory, ALongValueIsJoinedToManyRowsAFewAtATime) {
  run("CREATE TABLE doc (id INTEGER PRIMARY KEY, body VARCHAR)");
  conn().execute("INSERT INTO doc VALUES (1, ?)", std::string(200'000, 'a'));
  Connection tight = reopenWith("32MB");
  const std::string from = " FROM doc, numbers WHERE n BETWEEN 100 AND 599";
  EXPECT_THAT(rowsOf(tight, "SELECT SUM(LENGTH(body || n))" + from), ElementsAre("100001500"));
  EXPECT_THAT(rowsOf(tight, "SELECT COUNT(*)" + from + " AND body || n LIKE '%7'"),
              ElementsAre("50"));
  EXPECT_THAT(rowsOf(tight, "SELECT LENGTH(MAX(n || body)), SUBSTR(MIN(n || body), 1, 4)" + from),
              ElementsAre("200003|100a"));
  EXPECT_THAT(rowsOf(tight, "SELECT SUM(LENGTH(b)), MIN(n) FROM (SELECT n, body || n AS b" + from +
                                " ORDER BY -n OFFSET 1) x"),
              ElementsAre("99801497|100"));
  EXPECT_THAT(rowsOf(tight,
                     "SELECT SUM(LENGTH(LPAD('x', 100 * n, 'y'))), COUNT(DISTINCT LPAD('x', 100 * "
                     "(n % 9) + 90000, 'y')) FROM numbers WHERE n < 1000"),
              ElementsAre("49950000|9"));
}

TEST_F(LargerThanMemory, ASmallChangeToManyWideRowsCommitsWhole) {
  run("CREATE TABLE wide (id INTEGER PRIMARY KEY, hits INTEGER, body VARCHAR)");
  run("CREATE UNIQUE INDEX by_hits ON wide (hits)");
  run("INSERT INTO wide SELECT n, n, LPAD('', 100000, 'b' || n) FROM numbers WHERE n < 200");
  Connection tight = reopenWith("16MB");
  EXPECT_EQ(tight.execute("UPDATE wide SET hits = hits + 1000"), 200);
  EXPECT_ANY_SQL_ERROR(tight.execute("UPDATE wide SET hits = 5000 + id % 199"));
  tight.execute("BEGIN");
  tight.execute(
      "UPSERT INTO wide (id, hits) SELECT n, 0 FROM numbers WHERE n < 200 ON DUPLICATE KEY UPDATE "
      "hits = hits + 1000");
  tight.execute("COMMIT");
  EXPECT_THAT(rowsOf(tight, "SELECT MIN(hits), MAX(hits), SUM(LENGTH(body)) FROM wide"),
              ElementsAre("2000|2199|20000000"));
  EXPECT_THAT(rowsOf(tight, "CHECK TABLE wide"), testing::IsEmpty());
}

}  // namespace
}  // namespace bennu::test
