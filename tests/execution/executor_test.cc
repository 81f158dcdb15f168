// Tests that the executor's fast paths over whole batches agree with plain arithmetic.
#include <fmt/format.h>

#include "support/sealed_test.h"
#include "support/sql_errors.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;

class Executor : public SealedTest {
 protected:
  Executor() : SealedTest(";ChunkRows=8192;Threads=3") {
    run("CREATE TABLE t (n INTEGER PRIMARY KEY, scattered BIGINT, digit INTEGER, word VARCHAR, "
        "seen DATE)");
    run("UPSERT INTO t SELECT n, n * 7919 % 50000, CASE WHEN n % 11 < 10 THEN n % 11 END, "
        "CASE WHEN n % 3 = 0 THEN 'none' ELSE '' || n % 100 END, DATE '2024-01-01' + n / 1000.0 "
        "FROM numbers");
    run("UPDATE STATISTICS t");
  }

  // Runs a query with two integer columns, and returns a map from the first column to the second.
  std::map<std::int64_t, std::int64_t> mapOf(const std::string& sql) {
    std::map<std::int64_t, std::int64_t> pairs;
    for (const auto& [key, value] : conn().query<std::int64_t, std::int64_t>(sql)) {
      EXPECT_TRUE(pairs.emplace(key, value).second) << key << " comes twice";
    }
    return pairs;
  }
};

TEST_F(Executor, GroupsByKeysOfAnyRange) {
  for (const std::int64_t factor : {1L, -1L, 30L, 1'000'000'007L}) {
    for (const std::int64_t groups : {3, 700, 50'000}) {
      std::map<std::int64_t, std::int64_t> expected;
      for (std::int64_t n = 0; n < numbers; ++n) expected[n * 7919 % 50000 % groups * factor] += n;
      EXPECT_EQ(mapOf(fmt::format("SELECT scattered % {} * {}, SUM(n) FROM t GROUP BY 1", groups,
                                  factor)),
                expected);
    }
  }
}

TEST_F(Executor, GroupsByAnyMixOfForms) {
  expectSameAsRows("digit, word, COUNT(*), MIN(seen), SUM(scattered) FROM t GROUP BY digit, word");
  expectSameAsRows("LENGTH(word), n / 5000, COUNT(digit), AVG(digit) FROM t GROUP BY 1, 2");
  expectSameAsRows(
      "word, scattered, SUM(digit * 0.5) FROM t WHERE digit <> 4 GROUP BY word, scattered");
}

TEST_F(Executor, CountsDistinctValuesInFewGroupsAndInMany) {
  EXPECT_THAT(
      rows("SELECT COUNT(DISTINCT scattered), COUNT(DISTINCT word), SUM(DISTINCT digit) FROM t"),
      ElementsAre("50000|101|45"));
  // Each value of SCATTERED is in two rows, 50,000 apart.
  const auto counts = mapOf(
      "SELECT scattered, COUNT(DISTINCT n / 50000) + COUNT(DISTINCT n % 2) FROM t GROUP BY "
      "scattered");
  EXPECT_THAT(counts,
              testing::AllOf(testing::SizeIs(50000), testing::Each(testing::Pair(testing::_, 3))));
}

TEST_F(Executor, RaisesNoErrorForADictionaryEntryThatNoChosenRowHas) {
  expectSameAsRows("SUM(CAST(word AS INTEGER)) FROM t WHERE n % 3 > 0");
  EXPECT_SQL_ERROR(201, rows("SELECT SUM(CAST(word AS INTEGER)) FROM t"));
}

TEST_F(Executor, DoesWholeArithmeticExactly) {
  for (const std::int64_t base : {-50'000L, 2'147'433'647L, -2'147'533'648L, 1L << 40}) {
    for (const std::int64_t divisor : {7L, -7L, 2'147'483'647L, 1L << 33}) {
      std::int64_t expected = 0;
      for (std::int64_t n = 0; n < numbers; ++n) {
        const std::int64_t x = base + n;
        expected += x / divisor + x % divisor * 3 - x * (n % 5);
      }
      EXPECT_THAT(
          rows(fmt::format(
              "SELECT SUM(({0} + n) / {1} + ({0} + n) % {1} * 3 - ({0} + n) * (n % 5)) FROM t",
              base, divisor)),
          ElementsAre(std::to_string(expected)));
    }
  }
}

TEST_F(Executor, FindsAnErrorInOneRowOfABatch) {
  EXPECT_SQL_ERROR(202, rows("SELECT MAX(1 / (n - 77777)) FROM t"));
  EXPECT_SQL_ERROR(212, rows("SELECT MAX(n + 9223372036854675809) FROM t"));
  EXPECT_SQL_ERROR(212, rows("SELECT MAX(-9223372036854675810 - n) FROM t"));
  EXPECT_SQL_ERROR(212, rows("SELECT MAX(n * 92234642714975) FROM t"));
  EXPECT_THAT(rows("SELECT COUNT(1e0 / (n - 5) + 1), COUNT(5 / (digit + 1)) FROM t"),
              ElementsAre("100000|90910"));
}

TEST_F(Executor, RoundsDatesThatComeInOrderAndDatesThatDoNot) {
  for (const std::string instant :
       {"seen", "CAST(seen AS TIMESTAMP)", "DATE '2024-01-01' + scattered / 500.0",
        "DATE '2024-04-09 23:59:00' - n / 1000.0"}) {
    const auto counts = mapOf(fmt::format(
        "SELECT CAST(TRUNC({}, 'DAY') AS BIGINT), COUNT(*) FROM t GROUP BY 1", instant));
    EXPECT_THAT(counts, testing::AllOf(testing::SizeIs(100),
                                       testing::Each(testing::Pair(testing::_, 1000))))
        << instant;
  }
}

TEST_F(Executor, KeepsTheTopRowsWhateverOrderTheyComeIn) {
  EXPECT_THAT(rows("SELECT n FROM t ORDER BY seen DESC LIMIT 2 OFFSET 1"),
              ElementsAre("99998", "99997"));
  EXPECT_THAT(rows("SELECT n FROM t ORDER BY digit DESC, n DESC LIMIT 1"), ElementsAre("99989"));
  EXPECT_THAT(rows("SELECT n FROM t ORDER BY digit DESC NULLS LAST, n DESC LIMIT 1"),
              ElementsAre("99999"));
  EXPECT_THAT(rows("SELECT n FROM t WHERE n > 50000 ORDER BY word, n LIMIT 2"),
              ElementsAre("50200", "50300"));
}

TEST_F(Executor, ExplainAnalyzeGivesEachOperatorsRowsAndTime) {
  const std::string sql =
      "EXPLAIN ANALYZE SELECT digit, COUNT(*) FROM t WHERE n % 2 = 0 GROUP BY digit ORDER BY 2 "
      "LIMIT 4";
  for (int run = 0; run < 2; ++run) {
    EXPECT_THAT(columnsOf(conn().createStatement().executeQuery(sql), {"PLAN", "ACTUAL_ROWS"}),
                ElementsAre("PARALLEL FULL SCAN OVER T|100000",
                            testing::ContainsRegex("0 SKIPPED, 1. FROM SEGMENTS, 0 FROM ROWS"),
                            "    FILTER BY (N % 2) = 0|50000",
                            "    AGGREGATE INTO DISTINCT ROWS BY [DIGIT]|11",
                            testing::EndsWith("|4"), "    4 ROW LIMIT|4"));
  }
  ResultSet plan = conn().createStatement().executeQuery(sql);
  ASSERT_TRUE(plan.next());
  EXPECT_GT(plan.getDouble("TIME_MS"), 0);
}

TEST_F(Executor, ExplainAnalyzeRunsAWrite) {
  EXPECT_THAT(rows("EXPLAIN ANALYZE DELETE FROM t WHERE n < 5").back(),
              testing::StartsWith("DELETE FROM T|5|"));
  EXPECT_THAT(rows("SELECT MIN(n) FROM t"), ElementsAre("5"));
}

}  // namespace
}  // namespace bennu::test
