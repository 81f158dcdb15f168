#include <bennu/files.h>
#include <fmt/format.h>

#include "support/database_test.h"

namespace bennu::test {
namespace {

using PostgresTypes = DatabaseTest;

TEST_F(PostgresTypes, SurviveKeysSegmentsAndFiles) {
  enableFiles();
  Connection postgres = database.connect({{"Dialect", "postgres"}, {"AutoCommit", "true"}});
  const TemporaryDirectory files;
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

}  // namespace
}  // namespace bennu::test
