#include <bennu/files.h>
#include <fmt/format.h>
#include <map>

#include "support/database_test.h"

namespace bennu::test {
namespace {

class PostgresTypes : public DatabaseTest {
 protected:
  PostgresTypes() { enableFiles(); }

  Connection postgres = database.connect({{"Dialect", "postgres"}, {"AutoCommit", "true"}});
  const TemporaryDirectory files;
};

TEST_F(PostgresTypes, SurviveKeysSegmentsAndFiles) {
  for (const char* table : {"a", "b"})
    postgres.execute(
        fmt::format("CREATE TABLE {} (d date, t time, ts timestamp, i interval, u uuid, j jsonb, "
                    "us uuid[], ds date[], PRIMARY KEY (d, t, ts, i, u))",
                    table));
  postgres.execute(
      "INSERT INTO a SELECT date '1969-12-01' + g, time '00:00' + g * interval '1.5 s', timestamp "
      "'2024-01-01' - g * interval '1 us', g * interval '1 mon -1 day', md5(g::text)::uuid, "
      "jsonb_build_object('g', g), ARRAY[md5('a')::uuid, NULL], ARRAY[date '2024-01-01' + g] FROM "
      "generate_series(1, 100) g");
  const Lines written = rowsOf(postgres, "SELECT * FROM a");
  postgres.execute("UPDATE STATISTICS a");
  EXPECT_EQ(rowsOf(postgres, "SELECT * FROM a WHERE j IS NOT NULL"), written);
  for (const char* name : {"a.parquet", "a.csv"}) {
    const std::string path = files.path() / name;
    conn.execute("COPY a TO ?", path);
    conn.execute("TRUNCATE TABLE b");
    conn.execute("COPY b FROM ?", path);
    conn.commit();
    EXPECT_EQ(rowsOf(postgres, "SELECT * FROM b"), written) << name;
  }
}

TEST_F(PostgresTypes, SurviveAnArchiveWithTheirExtremeValues) {
  const std::map<std::string, std::string> samples{
      {"date", "2024-02-29,infinity,-infinity"},
      {"time", "00:00,10:00:00.000001,24:00"},
      {"timestamp", "1969-12-31 23:59:59.5,infinity,-infinity"},
      {"timestamptz", "2024-01-01 09:00+09,infinity"},
      {"interval", "1 day 2 hours,-1 mon 1 us,0"},
      {"uuid", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
      {"jsonb", "1.50,null,[]"},
      {"numeric", "1.50,1e30,1e-30"},
      {"bytea", "ab"},
      {"char(3)", "a"},
      {"real", "NaN,-0"},
      {"boolean", "t,f"}};
  for (const auto& [type, values] : samples) {
    SCOPED_TRACE(type);
    postgres.execute(
        fmt::format("CREATE TABLE t (k int PRIMARY KEY, v {0}, vs {0}[], n int) PARTITION BY RANGE "
                    "(k) (PARTITION VALUES)",
                    type));
    postgres.execute(
        fmt::format("INSERT INTO t SELECT k, v::{0}, ARRAY[v::{0}, NULL], 0 FROM "
                    "unnest(string_to_array('{1}', ',')) WITH ORDINALITY s (v, k)",
                    type, values));
    const Lines written = rowsOf(postgres, "SELECT k, v, vs FROM t");
    for (const char* step :
         {"ALTER TABLE t ARCHIVE RANGE PARTITION VALUES", "UPDATE t SET n = 1 WHERE k = 1",
          "UPDATE STATISTICS t", "ALTER TABLE t RESTORE RANGE PARTITION VALUES"}) {
      postgres.execute(step);
      EXPECT_EQ(rowsOf(postgres, "SELECT k, v, vs FROM t"), written) << step;
      EXPECT_EQ(rowsOf(postgres, "SELECT k, v, vs FROM t WHERE k IN (1, 2, 3)"), written) << step;
      EXPECT_EQ(rowsOf(postgres, "CHECK DATABASE"), Lines()) << step;
    }
    postgres.execute("DROP TABLE t");
  }
}

TEST_F(PostgresTypes, AreInferredFromParquetAsTheyWereWritten) {
  const std::string path = files.path() / "a.parquet";
  postgres.execute("SET TimeZone = 'America/New_York'");
  postgres.execute(
      "CREATE TABLE t AS SELECT date '2024-01-02' d, time '10:00' t, timestamp '2024-01-02 03:04' "
      "ts, "
      "timestamptz '2024-01-02 03:04' tz, md5('a')::uuid u, ARRAY[date 'infinity'] ds");
  postgres.execute("COPY t TO ?", path);
  postgres.execute(fmt::format("CREATE EXTERNAL TABLE outside STORED AS PARQUET LOCATION '{}'",
                               files.path().string()));
  const std::string query =
      "SELECT *, pg_typeof(d), pg_typeof(t), pg_typeof(ts), pg_typeof(tz), pg_typeof(u) FROM ";
  const Lines written = rowsOf(postgres, query + "t");
  EXPECT_EQ(rowsOf(postgres, query + "'" + path + "'"), written);
  EXPECT_EQ(rowsOf(postgres, query + "outside"), written);
}

TEST_F(PostgresTypes, JsonStaysJsonThroughJsonLines) {
  const std::string path = files.path() / "t.jsonl";
  postgres.execute("CREATE TABLE t (one jsonb NOT NULL, many jsonb[])");
  postgres.execute(
      R"(INSERT INTO t VALUES ('null', ARRAY['"1"'::jsonb, '{"a": [1]}', '2', NULL]))");
  const Lines written = rowsOf(postgres, "SELECT one::text, many::text FROM t");
  postgres.execute("COPY t TO ?", path);
  postgres.execute("DELETE FROM t");
  postgres.execute("COPY t FROM ?", path);
  EXPECT_EQ(rowsOf(postgres, "SELECT one::text, many::text FROM t"), written);
}

TEST_F(PostgresTypes, ThatAreExtremeLoadBackOrAreRefused) {
  given(
      "CREATE TABLE t (d LOCAL_DATE PRIMARY KEY, ts LOCAL_TIMESTAMP); INSERT INTO t VALUES "
      "(CAST('infinity' AS LOCAL_DATE), CAST('-infinity' AS LOCAL_TIMESTAMP))");
  for (const char* name : {"t.csv", "t.jsonl"}) {
    const std::string path = files.path() / name;
    conn.execute("COPY t TO ?", path);
    EXPECT_EQ(conn.execute("COPY t FROM ?", path), 1);
    EXPECT_EQ(rows("SELECT * FROM t"), Lines{"infinity|-infinity"}) << name;
  }
  EXPECT_SQL_ERROR_SAYS("time64", conn.execute("COPY (SELECT CAST('24:00' AS LOCAL_TIME)) TO ?",
                                               (files.path() / "t.arrow").string()));
}

}  // namespace
}  // namespace bennu::test
