// Tests what the two dialects share, and PostgreSQL's types in the C++ API.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/database_test.h"
#include "support/waiting_statement.h"

namespace bennu::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

class Dialects : public DatabaseTest {
 protected:
  Connection postgres = database.connect({{"Dialect", "postgres"}, {"AutoCommit", "true"}});
};

TEST_F(Dialects, ShareTablesAndKeepTheMeaningOfDefinitions) {
  given(
      "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR, mark VARCHAR DEFAULT 'a' || NULL); CREATE "
      "VIEW old AS SELECT v || 'x' AS w FROM t");
  postgres.execute("CREATE VIEW new AS SELECT v || 'x' AS w FROM t");
  postgres.execute("ALTER TABLE t ADD CHECK (v || 'x' <> 'x')");
  postgres.execute("UPSERT INTO t (k) VALUES (1)");
  conn.execute("UPSERT INTO t (k) VALUES (2)");
  conn.commit();
  for (Connection* each : {&conn, &postgres})
    EXPECT_THAT(rowsOf(*each, "SELECT DISTINCT old.w, new.w, mark FROM old, new, t"),
                ElementsAre("x|NULL|a"));
  EXPECT_EQ(
      postgres.createStatement().executeQuery("SELECT K FROM T").getMetaData().getColumnLabel(1),
      "k");
}

TEST_F(Dialects, AnErrorHasTheStateOfItsDialect) {
  given("CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR NOT NULL)");
  const auto describeError = [](Connection& connection) -> std::string {
    try {
      connection.execute("INSERT INTO t VALUES (1, NULL)");
    } catch (const SQLException& error) {
      return fmt::format("{} {}.{}", error.getSQLState(), error.getDetails().table,
                         error.getDetails().column);
    }
    return "none";
  };
  EXPECT_EQ(describeError(conn), "23018 T.V");
  postgres.setAutoCommit(false);
  EXPECT_EQ(describeError(postgres), "23502 t.v");
  EXPECT_EQ(conn.getTransactionStatus(), TransactionStatus::Active);
  EXPECT_EQ(postgres.getTransactionStatus(), TransactionStatus::Failed);
}

TEST_F(Dialects, NewTypesHaveSettersAndGetters) {
  given("CREATE TABLE t (d LOCAL_DATE PRIMARY KEY, t LOCAL_TIME, i INTERVAL, u UUID, j JSONB)");
  const std::chrono::sys_days day = 2024y / 2 / 29;
  const std::string uuid = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11";
  postgres.execute("INSERT INTO t VALUES (?, ?, ?, ?, ?)", day, 90min, Interval{1, -2, 3}, uuid,
                   R"({"b":1,"a":2})");
  ResultSet row = firstRow("SELECT *, JSON_VALUE(j, '$.a') FROM t");
  EXPECT_EQ(row.getDate(1), day);
  EXPECT_EQ(row.getTimeOfDay(2), 90min);
  EXPECT_EQ(row.getInterval(3), (Interval{1, -2, 3}));
  EXPECT_EQ(row.getString(4), uuid);
  EXPECT_EQ(row.getString(5), R"({"a": 2, "b": 1})");
  EXPECT_EQ(row.getString(6), "2");
}

TEST_F(Dialects, StatementsThatDifferOnlyInTheirLiteralsShareAPlan) {
  postgres.execute("CREATE TABLE t (k int PRIMARY KEY, v text, n numeric(6, 3))");
  const auto plans = [&] {
    return std::stoi(
        rowsOf(postgres,
               "SELECT value FROM SYSTEM.METRICS WHERE name LIKE '%plan_cache_misses_total'")
            .at(0));
  };
  const int before = plans();
  for (int k = 0; k < 50; ++k) {
    postgres.execute(fmt::format("INSERT INTO t VALUES ({0}, 'é''{0}', 0.{0}5)", k));
    postgres.execute(fmt::format("UPDATE t SET n = n + -{0} WHERE k = {0}", k));
    const std::string number =
        (k == 0 ? "" : "-") +
        fmt::format("{:.3f}", std::abs(std::stod(fmt::format("0.{}5", k)) - k));
    EXPECT_THAT(rowsOf(postgres, fmt::format("SELECT v, n, 7 FROM t WHERE k = {}", k)),
                ElementsAre(fmt::format("é'{}|{}|7", k, number)));
  }
  EXPECT_LT(plans() - before, 15);
  EXPECT_THAT(rowsOf(postgres, "SELECT v, n, 7 FROM t WHERE k = 5000000000"), testing::IsEmpty());
  postgres.execute("ALTER TABLE t DROP COLUMN n");
  EXPECT_SQL_ERROR(504, rowsOf(postgres, "SELECT v, n, 7 FROM t WHERE k = 77"));
}

TEST_F(Dialects, AnInstantIsShownInAnyOtherZoneThanUtcWithItsOffset) {
  const char* query = "SELECT timestamptz '2024-01-01 09:00+09', timestamptz 'infinity'";
  EXPECT_THAT(rowsOf(postgres, query), ElementsAre("2024-01-01 00:00:00.000|infinity"));
  postgres.execute("SET TimeZone = 'Asia/Tokyo'");
  EXPECT_THAT(rowsOf(postgres, query), ElementsAre("2024-01-01 09:00:00+09|infinity"));
}

TEST_F(Dialects, AdvisoryLocksThatWaitForEachOtherAreADeadlock) {
  Connection other = database.connect({{"Dialect", "postgres"}, {"AutoCommit", "true"}});
  std::ignore = rowsOf(postgres, "SELECT pg_advisory_lock(1)");
  std::ignore = rowsOf(other, "SELECT pg_advisory_lock(2)");
  WaitingStatement waiting(other, "SELECT pg_advisory_lock(1)");
  const std::optional<SQLException> error =
      SQL_ERROR_OF(rowsOf(postgres, "SELECT pg_advisory_lock(2)"));
  ASSERT_TRUE(error);
  EXPECT_EQ(error->getSQLState(), "40P01");
  EXPECT_THAT(rowsOf(postgres, "SELECT pg_advisory_unlock(1)"), ElementsAre("true"));
  EXPECT_THAT(waiting.finish(), ElementsAre(""));
}

TEST_F(Dialects, RowAddressesDoNotPileUpUnderAutocommit) {
  postgres.execute(
      "CREATE TABLE t AS SELECT lpad(g::text, 1000) k FROM generate_series(1, 5000) g");
  postgres.execute("ALTER TABLE t ADD PRIMARY KEY (k)");
  const std::string lookup =
      fmt::format("SELECT COUNT(*) FROM t WHERE ctid = '{}'",
                  rowsOf(postgres, "SELECT ctid::text FROM t WHERE k = lpad('1', 1000)").at(0));
  EXPECT_THAT(rowsOf(postgres, lookup), ElementsAre("1"));
  EXPECT_THAT(rowsOf(postgres, "SELECT COUNT(DISTINCT ctid) FROM t"), ElementsAre("5000"));
  EXPECT_SQL_ERROR_SAYS("only in the transaction", rowsOf(postgres, lookup));
}

}  // namespace
}  // namespace bennu::test
