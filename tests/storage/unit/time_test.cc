// Tests TTL, ROW_TIMESTAMP, VERSIONS and CurrentSCN, on a clock that the tests control.
#include <bennu/bennu.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <optional>
#include <random>

#include "base/common/clock.h"
#include "support/eventually.h"
#include "support/result_text.h"
#include "support/seeds.h"
#include "support/sql_errors.h"
#include "support/temporary_directory.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::int64_t start = 1'700'000'000'000;
constexpr std::int64_t second = 1000;

class Time : public testing::Test {
 protected:
  Time() {
    fakeTimeMillis = start;
    reopen();
  }

  ~Time() override { fakeTimeMillis = 0; }

  void reopen() {
    conn.reset();
    conn = DriverManager::getConnection(directory.url() +
                                        ";AutoCommit=true;Durability=process;ChunkRows=4");
  }

  static void pass(std::int64_t millis) { fakeTimeMillis += millis; }

  void run(std::string_view script) {
    for (const auto& statement : splitScript(script)) conn->execute(statement.sql);
  }

  Lines rows(std::string_view sql) { return rowsOf(*conn, sql); }

  [[nodiscard]] Connection at(std::int64_t time) const {
    return DriverManager::getConnection(
        directory.url(), {{"CurrentSCN", std::to_string(time)}, {"AutoCommit", "true"}});
  }

  [[nodiscard]] Lines rowsAt(std::int64_t time, std::string_view sql) const {
    Connection past = at(time);
    return rowsOf(past, sql);
  }

  TemporaryDirectory directory;
  std::optional<Connection> conn;
};

TEST_F(Time, ADroppedTableIsForgottenAfterADay) {
  run("CREATE TABLE staging (k INTEGER PRIMARY KEY); CREATE TABLE kept (k INTEGER PRIMARY KEY)");
  pass(2 * second);
  run("DROP TABLE staging; ALTER TABLE kept ADD v INTEGER");
  EXPECT_SQL_ERROR(9007, rowsAt(start + second, "SELECT * FROM staging"));
  pass(second * 3600 * 26);
  run("CREATE SCHEMA later");
  EXPECT_TRUE(eventually([&] {
    return SQL_ERROR_OF(rowsAt(start + second, "SELECT * FROM staging")).value().getErrorCode() ==
           1012;
  }));
  EXPECT_THAT(rowsAt(start + second, "SELECT k FROM kept"), IsEmpty());
}

TEST_F(Time, ARowExpiresEverywhereAtItsAge) {
  run("CREATE TABLE t (k INTEGER PRIMARY KEY, u INTEGER, v INTEGER) TTL = 10; CREATE UNIQUE INDEX "
      "i ON t (u);"
      "UPSERT INTO t VALUES (1, 1, 1), (2, 2, 2), (3, 3, 3), (4, 4, 4), (5, 5, 5); UPDATE "
      "STATISTICS t");
  pass(4 * second);
  run("UPSERT INTO t (k, v) VALUES (2, 20)");
  pass(6 * second - 1);
  EXPECT_THAT(rows("SELECT COUNT(*) FROM t"), ElementsAre("5"));
  pass(1);
  for (const char* sql :
       {"SELECT /*+ NO_INDEX */ u FROM t", "SELECT /*+ NO_INDEX NO_COLUMNAR */ u FROM t",
        "SELECT u FROM t WHERE u > 0", "SELECT \"0:U\" FROM i", "SELECT MAX(u) FROM t"}) {
    EXPECT_THAT(rows(sql), ElementsAre("2")) << sql;
  }

  // A write treats an expired row as absent.
  run("INSERT INTO t VALUES (1, 3, 0); UPSERT INTO t (k, u) VALUES (4, 40);"
      "UPSERT INTO t VALUES (5, 50, 0) ON DUPLICATE KEY UPDATE v = v + 1");
  reopen();
  EXPECT_THAT(rows("SELECT * FROM t"), ElementsAre("1|3|0", "2|2|20", "4|40|NULL", "5|50|0"));
  EXPECT_THAT(rows("CHECK TABLE t"), IsEmpty());
}

TEST_F(Time, ARowThatIsWrittenExpiredHoldsNoUniqueValue) {
  run("CREATE TABLE t (k INTEGER PRIMARY KEY, u INTEGER UNIQUE, done BOOLEAN) TTL = 'done';"
      "INSERT INTO t VALUES (2, 1, FALSE), (5, 2, FALSE)");
  run("BEGIN; UPDATE t SET done = TRUE; INSERT INTO t VALUES (1, 1, FALSE), (6, 2, FALSE); COMMIT");
  run("INSERT INTO t VALUES (7, 1, TRUE), (8, 3, TRUE), (9, 3, TRUE)");
  EXPECT_SQL_ERROR(218, run("INSERT INTO t VALUES (10, 1, FALSE)"));
  EXPECT_SQL_ERROR(218, run("UPSERT INTO t VALUES (2, 1, FALSE)"));
  EXPECT_THAT(rows("SELECT k, u FROM t WHERE u > 0 ORDER BY u"), ElementsAre("1|1", "6|2"));
  EXPECT_THAT(rows("CHECK TABLE t"), IsEmpty());

  run("CREATE TABLE aged (at BIGINT NOT NULL, u INTEGER UNIQUE, "
      "CONSTRAINT pk PRIMARY KEY (at ROW_TIMESTAMP)) TTL = 10, IMMUTABLE_ROWS = TRUE");
  run(fmt::format("UPSERT INTO aged VALUES ({}, 1)", start));
  run(fmt::format("UPSERT INTO aged VALUES ({}, 1)", start - 10 * second));
  EXPECT_SQL_ERROR(218, run(fmt::format("UPSERT INTO aged VALUES ({}, 1)", start - 9 * second)));
  EXPECT_THAT(rows("SELECT at FROM aged"), ElementsAre(std::to_string(start)));
}

TEST_F(Time, ExpiredRowsAreRemovedAndALongerTtlDoesNotBringThemBack) {
  run("CREATE TABLE t (k INTEGER PRIMARY KEY) TTL = 10, GUIDE_POSTS_WIDTH = 1; CREATE CDC c ON t "
      "TTL = 100;"
      "UPSERT INTO t VALUES (1), (2)");
  pass(10 * second);
  run("UPDATE STATISTICS t; UPSERT INTO t VALUES (3)");
  EXPECT_THAT(rows("SELECT COUNT(*) FROM SYSTEM.STATS WHERE physical_name = 'T'"),
              ElementsAre("0"));
  pass(10 * second);
  run("ALTER TABLE t SET TTL = FOREVER");
  EXPECT_THAT(rows("SELECT * FROM t"), IsEmpty());

  pass(81 * second);
  EXPECT_THAT(rows("SELECT k, JSON_VALUE(\"CDC JSON\", '$.event_type') FROM c"),
              ElementsAre("1|ttl_delete", "2|ttl_delete", "3|upsert", "3|ttl_delete"));
}

TEST_F(Time, ATtlThatIsSetLaterCountsFromEachRowsLastWrite) {
  run("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER); CREATE INDEX i ON t (v);"
      "UPSERT INTO t VALUES (1, 1), (2, 2), (3, 3), (4, 4), (5, 5); UPDATE STATISTICS t");
  pass(8 * second);
  run("UPSERT INTO t VALUES (3, 3); ALTER TABLE t SET TTL = 5");
  EXPECT_THAT(rows("SELECT /*+ NO_INDEX */ v FROM t"), ElementsAre("3"));
  EXPECT_THAT(rows("SELECT /*+ INDEX(t i) */ v FROM t"), ElementsAre("3"));
  run("UPSERT INTO t VALUES (6, 6), (7, 7), (8, 8), (9, 9); UPDATE STATISTICS t");
  EXPECT_THAT(planOf(*conn, "ANALYZE SELECT /*+ NO_INDEX */ v FROM t"), HasSubstr(" 0 FROM ROWS"));
  EXPECT_THAT(rows("CHECK TABLE t"), IsEmpty());
}

TEST_F(Time, AConditionCanReadTheClockAndTheWriteTime) {
  run("CREATE TABLE t (k INTEGER PRIMARY KEY, done BOOLEAN) "
      "TTL = 'done AND PHOENIX_ROW_TIMESTAMP() < NOW() - INTERVAL ''5'' SECOND';"
      "UPSERT INTO t VALUES (1, TRUE), (2, FALSE), (3, NULL)");
  EXPECT_THAT(rows("SELECT k FROM t"), ElementsAre("1", "2", "3"));
  pass(6 * second);
  reopen();
  EXPECT_THAT(rows("SELECT k FROM t"), ElementsAre("2", "3"));
}

TEST_F(Time, ARowTimestampIsTheWriteTime) {
  run("CREATE TABLE t (k INTEGER NOT NULL, at BIGINT NOT NULL, PRIMARY KEY (k, at ROW_TIMESTAMP)) "
      "TTL = 60;"
      "UPSERT INTO t (k) VALUES (1)");
  conn->execute("UPSERT INTO t VALUES (2, ?), (3, ?)", start - 30 * second, start - 60 * second);
  EXPECT_THAT(
      rows(fmt::format("SELECT k, {0} - at, {0} - CAST(PHOENIX_ROW_TIMESTAMP() AS BIGINT) FROM t",
                       start)),
      ElementsAre("1|0|0", "2|30000|30000"));
  EXPECT_SQL_ERROR(201, conn->execute("UPSERT INTO t VALUES (4, -1)"));
  EXPECT_SQL_ERROR(1088, conn->execute("CREATE INDEX i ON t (at)"));
  EXPECT_SQL_ERROR(901, at(start + 1).execute("UPSERT INTO t VALUES (4, 1)"));
}

TEST_F(Time, CurrentScnReadsTheSchemaOfItsTime) {
  run("CREATE TABLE t (k INTEGER PRIMARY KEY, old VARCHAR) VERSIONS = 3; UPSERT INTO t VALUES (1, "
      "'a');"
      "CREATE VIEW v AS SELECT k + 1 AS next FROM t");
  pass(second);
  run("DROP VIEW v; ALTER TABLE t DROP COLUMN old; ALTER TABLE t ADD fresh INTEGER; ALTER TABLE t "
      "RENAME TO u;"
      "UPSERT INTO u VALUES (1, 5), (2, 6); CREATE INDEX i ON u (fresh)");
  reopen();
  EXPECT_THAT(rowsAt(start + second, "SELECT * FROM t, v"), ElementsAre("1|a|2"));
  EXPECT_THAT(rowsAt(start + second + 1, "SELECT * FROM u WHERE fresh > 0"),
              ElementsAre("1|5", "2|6"));
  EXPECT_SQL_ERROR(1012, rowsAt(start, "SELECT * FROM t"));
  EXPECT_SQL_ERROR(1012, rowsAt(start + 1, "SELECT * FROM u"));
  EXPECT_SQL_ERROR(903, at(start + 2 * second).execute("UPSERT INTO u VALUES (3, 3)"));
  EXPECT_SQL_ERROR(1223, at(start + 1).execute("UPSERT INTO t VALUES (3) ON DUPLICATE KEY IGNORE"));
  EXPECT_SQL_ERROR(532, at(-1));

  pass(second);
  run("TRUNCATE TABLE u");
  EXPECT_SQL_ERROR(9007, rowsAt(start + 1, "SELECT * FROM t"));
}

TEST_F(Time, CurrentScnDatesWrites) {
  run("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER) VERSIONS = 5");
  pass(100);
  at(start + 10).execute("UPSERT INTO t VALUES (1, 10)");
  at(start + 20).execute("UPSERT INTO t VALUES (1, 20)");
  EXPECT_THAT(rowsAt(start + 10, "SELECT v FROM t"), IsEmpty());
  EXPECT_THAT(rowsAt(start + 20, "SELECT v FROM t"), ElementsAre("10"));
  EXPECT_SQL_ERROR(523, at(start + 15).execute("UPSERT INTO t VALUES (1, 15)"));
  EXPECT_THAT(rows("SELECT v FROM t"), ElementsAre("20"));
}

TEST_F(Time, ThePastNeitherHidesNorUndoesWhatCameLater) {
  run("CREATE IMMUTABLE TABLE t (k INTEGER PRIMARY KEY, v INTEGER); UPSERT INTO t VALUES (1, 1), "
      "(2, 2)");
  pass(second);
  run("UPSERT INTO t VALUES (1, 10)");
  EXPECT_SQL_ERROR(9007, rowsAt(start + 1, "SELECT * FROM t"));
  run("DELETE FROM t WHERE k = 2; ALTER TABLE t ADD w INTEGER");
  for (const char* sql : {"UPSERT INTO t VALUES (2, 0)", "TRUNCATE TABLE t", "DROP TABLE t",
                          "ALTER TABLE t DROP COLUMN v"})
    EXPECT_SQL_ERROR(523, at(start + 1).execute(sql)) << sql;
  EXPECT_THAT(rows("SELECT * FROM t"), ElementsAre("1|10|NULL"));
}

// With enough versions, every past time can be read. With fewer, reading a time whose history is
// gone is an error.
TEST_F(Time, RandomHistoriesReadAsTheyWereOrNotAtAll) {
  forEachSeed(6, [&](std::uint64_t seed) {
    std::mt19937_64 random(seed);
    const int versions = std::array{1, 3, 100}.at(seed % 3);
    const std::string table = fmt::format("t{}", seed);
    run(fmt::format(
        "CREATE TABLE {} (k INTEGER PRIMARY KEY, v INTEGER) SALT_BUCKETS = {}, VERSIONS = {}",
        table, seed % 2 * 3, versions));

    const std::vector<std::string> queries{
        fmt::format("SELECT * FROM {} ORDER BY k", table),
        fmt::format("SELECT * FROM {} WHERE k > 2 ORDER BY k DESC", table),
        fmt::format("SELECT * FROM {} WHERE k IN (1, 4) ORDER BY k", table),
        fmt::format("SELECT * FROM {} WHERE k = 3", table)};
    std::map<std::int64_t, std::vector<Lines>> answers;
    for (int step = 0; step < 40; ++step) {
      const std::uint64_t key = random() % 6;
      run(random() % 4 == 0 ? fmt::format("DELETE FROM {} WHERE k = {}", table, key)
                            : fmt::format("UPSERT INTO {} VALUES ({}, {})", table, key, step));
      if (random() % 4 == 0) continue;
      pass(1);
      for (const std::string& sql : queries) answers[fakeTimeMillis].push_back(rows(sql));
    }
    if (seed % 2 == 0) reopen();

    for (const auto& [time, expected] : answers) {
      Connection past = at(time);
      for (std::size_t i = 0; i < queries.size(); ++i) {
        const auto error =
            catchError([&] { EXPECT_EQ(rowsOf(past, queries[i]), expected[i]) << queries[i]; });
        EXPECT_TRUE(!error || (versions < 100 && error->getErrorCode() == 9007)) << error->what();
      }
    }
    pass(1);
  });
}

TEST_F(Time, NeverGoesBack) {
  run("CREATE TABLE t (k INTEGER PRIMARY KEY, u INTEGER UNIQUE) TTL = 10; INSERT INTO t VALUES (1, "
      "7);"
      "CREATE TABLE r (k INTEGER PRIMARY KEY, v INTEGER, at ROW_TS)");
  pass(20 * second);
  run("INSERT INTO t VALUES (2, 7); UPSERT INTO r (k, v) VALUES (1, 1)");
  pass(-15 * second);
  for (const std::string value : {"2", "3"}) {
    EXPECT_THAT(rows("SELECT k FROM t"), ElementsAre("2"));
    run("UPSERT INTO r (k, v) VALUES (1, " + value + ")");
    EXPECT_THAT(rows("SELECT v FROM r"), ElementsAre(value));
    EXPECT_GE(std::stoll(rows("SELECT CAST(NOW() AS BIGINT)").at(0)), start + 20 * second);
    reopen();
  }
}

TEST_F(Time, ARowThatAReadFoundExpiredStaysSo) {
  run("CREATE TABLE t (k INTEGER PRIMARY KEY) TTL = 10; INSERT INTO t VALUES (1)");
  pass(20 * second);
  EXPECT_THAT(rows("SELECT k FROM t"), IsEmpty());
  pass(-15 * second);
  reopen();
  EXPECT_THAT(rows("SELECT k FROM t"), IsEmpty());
}

TEST_F(Time, ADeletedRowsVersionOutranksOlderOnesForAWhile) {
  run("CREATE TABLE t (k INTEGER PRIMARY KEY, at ROW_TS); CREATE TABLE u (k INTEGER PRIMARY KEY, "
      "at ROW_TS) ROW_TS_RETENTION = 60");
  for (const std::string table : {"t", "u"})
    run(fmt::format("UPSERT INTO {0} VALUES (1, '2005-01-01'), (2, '2005-01-01'); DELETE FROM {0}",
                    table));
  reopen();
  const auto late = [&](const std::string& table) {
    run(fmt::format(
        "UPDATE STATISTICS {0}; UPSERT INTO {0} VALUES (1, '2004-01-01'), (2, '2006-01-01')",
        table));
    return rows("SELECT k FROM " + table);
  };
  EXPECT_THAT(late("u"), ElementsAre("2"));
  pass(61 * second);
  EXPECT_THAT(late("u"), ElementsAre("1", "2"));
  EXPECT_THAT(late("t"), ElementsAre("2"));
  pass(86'400 * second);
  EXPECT_THAT(late("t"), ElementsAre("1", "2"));
  EXPECT_THAT(rows("CHECK DATABASE"), IsEmpty());
}

TEST_F(Time, AReaderOfAStreamLearnsThatItHasFallenBehind) {
  run("CREATE TABLE t (k INTEGER PRIMARY KEY); CREATE CDC c ON t TTL = 10; UPSERT INTO t VALUES "
      "(1); UPSERT INTO t VALUES (2)");
  const Lines positions = rows("SELECT cdc_position FROM c");
  pass(11 * second);
  run("UPSERT INTO t VALUES (3)");
  for (const char* step : {"UPDATE STATISTICS t", "UPDATE STATISTICS c", "UPDATE STATISTICS c"}) {
    EXPECT_SQL_ERROR(9007, rows("SELECT k FROM c WHERE cdc_position > " + positions.at(0)));
    EXPECT_SQL_ERROR(9007, rows("SELECT k FROM c WHERE cdc_position >= " + positions.at(1) +
                                " ORDER BY cdc_position LIMIT 5"));
    for (const std::string& bound : {positions.at(1), std::string("0")})
      EXPECT_THAT(rows("SELECT k FROM c WHERE cdc_position > " + bound), ElementsAre("3"));
    EXPECT_THAT(rows("SELECT k FROM c"), ElementsAre("3"));
    reopen();
    run(step);
  }
}

}  // namespace
}  // namespace bennu::test
