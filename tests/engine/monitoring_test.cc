// Tests metrics, the log of slow statements, and progress reports.
#include "support/database_test.h"

#include <gmock/gmock.h>

#include <thread>

namespace bennu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Monitoring : public DatabaseTest {
 protected:
  Monitoring() {
    database.registerFunction(
        "nap",
        [](std::int32_t millis) {
          std::this_thread::sleep_for(std::chrono::milliseconds(millis));
          return millis;
        },
        Determinism::Volatile);
  }

  double metric(std::string_view name, std::string_view labels = "") {
    return std::get<0>(*conn.query<double>("SELECT SUM(value) FROM SYSTEM.METRICS WHERE name = ? "
                                           "AND COALESCE(labels, '') LIKE ? || '%'",
                                           name, labels)
                            .begin());
  }
};

TEST_F(Monitoring, CountsStatementsCommitsAndConflictsOfEveryConnection) {
  givenNumbers(10);
  given("ALTER TABLE numbers ADD v INTEGER");
  {
    Connection other = database.connect();
    other.setTransactionIsolation(Isolation::RepeatableRead);
    other.execute(
        "UPSERT INTO numbers VALUES (1, 1), (2, 1), (3, 1), (4, 1), (5, 1), (6, 1), (7, 1), (8, "
        "1), (9, 1), (10, 1)");
    given("UPDATE numbers SET v = 2 WHERE n = 1");
    EXPECT_SQL_ERROR(523, other.commit());
    EXPECT_SQL_ERROR(202, rowsOf(other, "SELECT 1 / (n - 5) FROM numbers"));
  }
  EXPECT_EQ(metric("bennu_statements_total", "kind=\"write\""), 12);
  EXPECT_EQ(metric("bennu_statement_seconds_bucket", "kind=\"write\",le=\"+Inf\""), 12);
  EXPECT_EQ(metric("bennu_rows_total", "kind=\"write\""), 21);
  EXPECT_EQ(metric("bennu_statement_errors_total"), 1);
  EXPECT_EQ(metric("bennu_commits_total"), 2);
  EXPECT_EQ(metric("bennu_conflicts_total"), 1);
  EXPECT_EQ(metric("bennu_connections"), 1);
  EXPECT_GE(metric("bennu_plan_cache_hits_total"), 9);
  EXPECT_THAT(database.getMetrics(),
              HasSubstr("# TYPE bennu_commits_total counter\nbennu_commits_total 2\n"));
}

TEST_F(Monitoring, CountsSealingAndTheCache) {
  givenNumbers(10'000);
  given("UPDATE STATISTICS numbers");
  EXPECT_EQ(metric("bennu_sealed_rows"), 10'000);
  conn.close();
  database.close();
  conn = DriverManager::getConnection(directory.url());
  for (int i = 0; i < 2; ++i)
    EXPECT_THAT(rows("SELECT n FROM numbers WHERE n = 7"), ElementsAre("7"));
  EXPECT_GT(metric("bennu_block_cache_misses_total"), 0);
  EXPECT_GT(metric("bennu_block_cache_hits_total"), 0);
}

TEST_F(Monitoring, AQueryIsRunningUntilItsLastRowIsRead) {
  givenNumbers(10);
  Connection other = database.connect();
  ResultSet open = other.createStatement().executeQuery("SELECT n FROM numbers");
  const std::string sql = "SELECT query FROM SYSTEM.QUERIES WHERE query NOT LIKE '%SYSTEM%'";
  EXPECT_THAT(rows(sql), ElementsAre("SELECT n FROM numbers"));
  Connection tenant = database.connect({{"TenantId", "a"}});
  EXPECT_THAT(rowsOf(tenant, sql), IsEmpty());
  EXPECT_THAT(rowsOf(tenant, "SELECT * FROM SYSTEM.METRICS"), IsEmpty());
  EXPECT_EQ(rowsOf(open).size(), 10);
  EXPECT_THAT(rows(sql), IsEmpty());
}

TEST_F(Monitoring, SlowStatementsGoToTheLogAndItsCallback) {
  std::vector<LogEntry> entries;
  database.setLogCallback([&](const LogEntry& entry) {
    if (entry.sql.find("nap") != std::string::npos) entries.push_back(entry);
    throw std::runtime_error("This changes nothing");
  });
  EXPECT_THAT(rows("SELECT\nnap(120)"), ElementsAre("120"));
  database.setLogCallback(nullptr);
  ASSERT_EQ(entries.size(), 1);
  EXPECT_THAT(entries[0].message, testing::EndsWith("ms: SELECT nap(120)"));
  EXPECT_GE(entries[0].execution, std::chrono::milliseconds(120));
  EXPECT_THAT(rows("SELECT parse_ms > 0, plan_ms > 0, execute_ms >= 120, row_count FROM SYSTEM.LOG "
                   "WHERE query LIKE 'SELECT_nap%'"),
              ElementsAre("true|true|true|1"));
}

TEST_F(Monitoring, CanBeTurnedOff) {
  Connection quiet = DriverManager::getConnection("bennu::memory:;Metrics=false;SlowMillis=0");
  EXPECT_THAT(
      rowsOf(quiet, "SELECT query FROM SYSTEM.QUERIES UNION ALL SELECT query FROM SYSTEM.LOG"),
      IsEmpty());
}

TEST_F(Monitoring, ProgressComesOnTheCallingThreadAndMayCancel) {
  givenNumbers(20'000);
  given("UPDATE STATISTICS numbers");
  Statement statement = conn.createStatement();
  std::optional<Progress> seen;
  statement.setProgressCallback([&, thread = std::this_thread::get_id()](const Progress& progress) {
    EXPECT_EQ(std::this_thread::get_id(), thread);
    seen = progress;
    statement.cancel();
  });
  EXPECT_SQL_ERROR(6004, statement.executeQuery("SELECT /*+ NO_COLUMNAR */ SUM(nap(CASE WHEN n % "
                                                "100 = 0 THEN 20 ELSE 0 END)) FROM numbers"));
  EXPECT_EQ(seen.value_or(Progress()).phase, "scanning");
  EXPECT_THAT(seen.value_or(Progress()).fraction,
              testing::Optional(testing::AllOf(testing::Gt(0), testing::Lt(1))));
}

TEST_F(Monitoring, FilesSayWhatToLink) {
  given("CREATE TABLE t (k INTEGER PRIMARY KEY) PARTITION BY RANGE (k) (PARTITION VALUE = 1)");
  for (const char* sql : {"COPY t TO 'x.csv'", "CREATE TABLE p (k INTEGER) STORED AS PARQUET",
                          "ALTER TABLE t ARCHIVE RANGE PARTITION VALUE = 1"})
    EXPECT_SQL_ERROR_SAYS("enableFiles", conn.execute(sql));
}

}  // namespace
}  // namespace bennu::test
