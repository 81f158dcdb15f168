// Tests that large statements work within the limits and are rejected beyond them, on a thread with
// a stack of 1 MB.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <pthread.h>

#include "support/database_test.h"

namespace bennu::test {
namespace {

constexpr int pastLimit = 9002;

// Repeats `form` `count` times, with the numbers from 0 upwards in place of {0}.
std::string repeated(std::string_view form, int count, std::string_view separator = "") {
  std::string text;
  for (int i = 0; i < count; ++i)
    text.append(i > 0 ? separator : "").append(fmt::format(fmt::runtime(form), i));
  return text;
}

class Limits : public DatabaseTest {
 protected:
  Limits() {
    given(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER); INSERT INTO t VALUES (1, 1), (-1, -1)");
  }

  // Runs `sql`, and returns its first row or its error code.
  std::string outcomeOf(const std::string& sql) {
    std::string outcome;
    std::function<void()> work = [&] {
      const std::optional<SQLException> error = catchError([&] {
        Statement statement = conn.createStatement();
        outcome = statement.execute(sql) ? rowsOf(statement.getResultSet()).at(0) : "ok";
      });
      if (error) outcome = fmt::format("error {}", error->getErrorCode());
    };
    const auto start = [](void* function) -> void* {
      (*static_cast<std::function<void()>*>(function))();
      return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
// Stack frames are larger in a debug or sanitizer build, so only a release build limits the stack.
#ifdef NDEBUG
    pthread_attr_setstacksize(&attributes, stackBytes);
#endif
    pthread_t thread{};
    EXPECT_EQ(pthread_create(&thread, &attributes, start, &work), 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
    return outcome;
  }

  std::size_t stackBytes = std::size_t{1} << 20;
  const std::string refused = fmt::format("error {}", pastLimit);
};

TEST_F(Limits, LongListsWork) {
  const auto countWhere = [&](const std::string& condition) {
    return outcomeOf("SELECT COUNT(*) FROM t WHERE " + condition);
  };
  for (const std::string column : {"k", "v"}) {
    EXPECT_EQ(countWhere(fmt::format("{} IN ({})", column, repeated("{0}", 100'000, ", "))), "1");
    EXPECT_EQ(countWhere(repeated(column + " = {0}", 10'000, " OR ")), "1");
    EXPECT_EQ(countWhere(repeated(column + " <> {0}", 10'000, " AND ")), "1");
    EXPECT_EQ(
        countWhere(repeated("(" + column + " BETWEEN {0}0 AND {0}5 AND v > 0)", 10'000, " OR ")),
        "1");
  }
  EXPECT_EQ(outcomeOf("SELECT CASE k " + repeated("WHEN {0} THEN {0} ", 10'000) +
                      "END FROM t WHERE k = 1"),
            "1");
  EXPECT_EQ(
      outcomeOf("SELECT COUNT(*) FROM (VALUES " + repeated("({0}, 'x')", 100'000, ", ") + ") v"),
      "100000");
  EXPECT_EQ(
      outcomeOf("SELECT COUNT(*) FROM (" + repeated("SELECT {0}", 2'000, " UNION ALL ") + ") u"),
      "2000");
}

TEST_F(Limits, ListsOnEveryKeyColumnCostTheirSumAndNotTheirProduct) {
  given(
      "CREATE TABLE wide (a INTEGER, b INTEGER, c INTEGER, d INTEGER, PRIMARY KEY (a, b, c, d)); "
      "INSERT INTO wide VALUES (5, 6, 7, 8)");
  EXPECT_EQ(outcomeOf(fmt::format(
                "SELECT d FROM wide WHERE a IN ({0}) AND b IN ({0}) AND c IN ({0}) AND d IN ({0})",
                repeated("{0}", 1'000, ", "))),
            "8");
}

TEST_F(Limits, EveryKindOfNestingWorksOrIsRefused) {
  struct Nest {
    const char* before;
    const char* core;
    const char* after;
  };
  const std::vector<Nest> nests{
      {"(", "k", ")"},
      {"- - ", "k", ""},
      {"ABS(", "k", ")"},
      {"", "k", " + 0"},
      {"1 * (", "k", ")"},
      {"CASE WHEN v = 1 THEN ", "k", " END"},
      {"CAST(", "k", " AS BIGINT)"},
      {"(SELECT ", "k", ")"},
      {"(SELECT k FROM (SELECT ", "1", " k) x)"},
      {"CASE WHEN NOT NOT k IN (", "1", ") THEN 1 END"},
      {"CASE WHEN EXISTS (SELECT 1 FROM t WHERE k = ", "1", ") THEN 1 END"},
      {"ARRAY[", "k", "][1]"},
  };
  for (const auto& [before, core, after] : nests) {
    for (const int depth : {10, 30, 60, 95, 190, 240, 490, 100'000}) {
      const std::string outcome =
          outcomeOf(fmt::format("SELECT {}{}{} FROM t WHERE k = 1", repeated(before, depth), core,
                                repeated(after, depth)));
      EXPECT_THAT(outcome,
                  testing::AnyOf(depth == 100'000 ? refused : "1", depth == 10 ? "1" : refused))
          << before << after << depth;
    }
  }
}

TEST_F(Limits, ChainsOfStepsWorkOrAreRefused) {
  for (const int count : {20, 60, 190, 390, 20'000}) {
    const auto isRight =
        testing::AnyOf(count == 20'000 ? refused : "1", count == 20 ? "1" : refused);
    EXPECT_THAT(outcomeOf("SELECT t.k FROM t " + repeated("JOIN t t{0} ON t{0}.k = t.k ", count) +
                          "WHERE t.k = 1"),
                isRight)
        << count;
    EXPECT_THAT(outcomeOf("SELECT 1" + repeated(" EXCEPT SELECT 2{0} UNION SELECT 1", count)),
                isRight)
        << count;
    std::string with = "WITH w0 AS (SELECT 1 k)";
    for (int i = 1; i <= count; ++i)
      with += fmt::format(", w{} AS (SELECT MAX(k) k FROM w{})", i, i - 1);
    EXPECT_THAT(outcomeOf(fmt::format("{} SELECT k FROM w{}", with, count)), isRight) << count;
  }
}

TEST_F(Limits, NestingOfSeveralKindsAtOnceWorksOrIsRefused) {
  const std::string sums = repeated(" + 0", 490);
  std::string calls = "WITH w0 AS (SELECT 1 k)";
  given("CREATE VIEW v0 AS SELECT 1 k");
  for (int i = 1; i <= 20; ++i) {
    calls += fmt::format(", w{} AS (SELECT (SELECT k FROM w{}){} k)", i, i - 1, sums);
    given(fmt::format("CREATE VIEW v{} AS SELECT (SELECT k FROM v{}){} k", i, i - 1,
                      repeated(" + 0", 25)));
  }
  const std::vector<std::string> queries{
      "SELECT " + repeated("(SELECT ", 60) + "1" + repeated(")" + sums, 60),
      "SELECT 1 WHERE " + repeated(repeated("NOT ", 490) + "1 IN (SELECT 1 WHERE ", 60) + "TRUE" +
          repeated(")", 60),
      "SELECT " + repeated("(SELECT ", 60) + repeated("ABS(", 135) + "1" + repeated(")", 195),
      calls + " SELECT k FROM w20",
      "SELECT k FROM v20",
      fmt::format("SELECT x.k FROM (SELECT k{} k FROM t WHERE k = 1 LIMIT 5) x {}", sums,
                  repeated("LEFT JOIN t t{0} ON t{0}.k = x.k ", 390)),
  };
  for (const std::size_t kilobytes : {512U, 1024U, 8192U}) {
    stackBytes = kilobytes << 10;
    for (const std::string& query : queries)
      EXPECT_THAT(outcomeOf(query), testing::AnyOf("1", refused)) << query.substr(0, 80);
  }
}

TEST_F(Limits, WhatIsTooLargeIsRefused) {
  EXPECT_EQ(outcomeOf("SELECT '" + std::string(std::size_t{100} << 20, 'x') + "'"), refused);
  EXPECT_EQ(outcomeOf("SELECT " + std::string(100'000, '(')), refused);
  EXPECT_EQ(outcomeOf("SELECT RPAD('', 2000000000, 'x')"), refused);
  EXPECT_EQ(outcomeOf("CREATE TABLE most (" + repeated("c{0} INTEGER", 4'000, ", ") + ")"), "ok");
  EXPECT_EQ(outcomeOf("CREATE TABLE more (" + repeated("c{0} INTEGER", 4'097, ", ") + ")"),
            refused);
  EXPECT_EQ(outcomeOf(fmt::format("CREATE TABLE keyed ({}, PRIMARY KEY ({}))",
                                  repeated("c{0} INTEGER", 65, ", "), repeated("c{0}", 65, ", "))),
            refused);

  given("CREATE TABLE words (k VARCHAR PRIMARY KEY, v VARCHAR); CREATE INDEX by_v ON words (v)");
  conn.setAutoCommit(true);
  EXPECT_EQ(outcomeOf("INSERT INTO words VALUES (RPAD('', 60000, 'x'), '')"), "ok");
  EXPECT_EQ(outcomeOf("INSERT INTO words VALUES (RPAD('', 70000, 'x'), '')"), refused);
  EXPECT_EQ(outcomeOf("INSERT INTO words VALUES ('a', RPAD('', 70000, 'x'))"), "ok");
  EXPECT_EQ(outcomeOf("SELECT k FROM words WHERE v = RPAD('', 70000, 'x')"), "a");
}

TEST(MemoryLimit, LetsAJoinOrASortSpillABatchThatDoesNotFit) {
  Connection conn = DriverManager::getConnection("bennu::memory:;MemoryLimit=64KB");
  const std::string wide =
      "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40), "
      "wide AS (SELECT RPAD(a.i || ' ' || b.i, 500, 'x') AS v FROM n a, n b ORDER BY a.i, b.i "
      "LIMIT 1500) ";
  EXPECT_EQ(rowsOf(conn, wide + "SELECT COUNT(*) FROM wide a JOIN wide b ON a.v = b.v"),
            Lines{"1500"});
  EXPECT_EQ(rowsOf(conn, wide + "SELECT v FROM wide ORDER BY v").size(), 1500);
}

TEST(UniqueIndexLimit, CountsTheColumnsOfTheTablesKey) {
  Connection conn = DriverManager::getConnection("bennu::memory:");
  std::string columns = "k0 INTEGER NOT NULL";
  std::string key = "k0";
  for (int i = 1; i < 64; ++i) {
    columns += fmt::format(", k{} INTEGER NOT NULL", i);
    key += fmt::format(", k{}", i);
  }
  conn.execute("CREATE TABLE t (v INTEGER, " + columns + ", PRIMARY KEY (" + key +
               ")) SALT_BUCKETS = 4");
  EXPECT_SQL_ERROR(9002, conn.execute("CREATE UNIQUE INDEX i ON t (v)"));
  conn.execute("CREATE UNIQUE INDEX i ON t (k63)");
}

TEST(MemoryLimit, FailsOneStatementAndGivesAllBack) {
  Connection conn = DriverManager::getConnection("bennu::memory:;MemoryLimit=4MB");
  conn.execute("CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR)");
  const std::string numbers =
      "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000) ";
  EXPECT_SQL_ERROR(999, rowsOf(conn, numbers + "SELECT PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY "
                                               "RPAD('', 2000, i || ' ')) FROM n"));
  EXPECT_EQ(conn.execute("INSERT INTO t " + numbers + "SELECT i, RPAD('', 2000, 'x') FROM n"),
            20'000);
  conn.rollback();
  conn.execute("INSERT INTO t VALUES (1, 'a')");
  conn.commit();
  EXPECT_EQ(rowsOf(conn, "SELECT COUNT(*) FROM t"), Lines{"1"});
  EXPECT_EQ(
      rowsOf(conn,
             "SELECT value < 100000 FROM SYSTEM.METRICS WHERE name = 'bennu_memory_used_bytes'"),
      Lines{"true"});
}

}  // namespace
}  // namespace bennu::test
