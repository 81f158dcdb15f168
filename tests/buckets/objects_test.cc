#include "buckets/bucket_test.h"

namespace bennu::test {
namespace {

using testing::IsEmpty;

// The database is in a directory, and only its files are in the bucket.
class Objects : public BucketTest {
 protected:
  // In the SQL, {0} stands for the prefix in the bucket.
  void given(std::string_view script) { run(conn, fmt::format(fmt::runtime(script), place)); }
  [[nodiscard]] Lines rows(std::string_view sql) {
    return rowsOf(conn, fmt::format(fmt::runtime(sql), place));
  }

  Connection conn = DriverManager::getConnection(machines.url() + "/db;AutoCommit=true");
};

TEST_F(Objects, EveryFormatIsWrittenAndRead) {
  given(
      "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR); INSERT INTO t VALUES (1, 'é'), (2, "
      "NULL)");
  for (const std::string name :
       {"t.csv", "t.csv.gz", "t.jsonl", "t.arrow", "a b+c%20&é=1/t.parquet"}) {
    SCOPED_TRACE(name);
    given(fmt::format("COPY t TO '{{0}}/{0}'; DELETE FROM t; COPY t FROM '{{0}}/{0}'", name));
    EXPECT_EQ(rows("SELECT k, v FROM t"), (Lines{"1|é", "2|NULL"}));
    EXPECT_EQ(rows("SELECT k, v FROM '{0}/" + name + "'"), (Lines{"1|é", "2|NULL"}));
  }
  EXPECT_SQL_ERROR_SAYS(place + "/absent.csv", given("COPY t FROM '{0}/absent.csv'"));
  Connection plain = DriverManager::getConnection("bennu::memory:;Privileged=false");
  EXPECT_SQL_ERROR(9009, rowsOf(plain, fmt::format("SELECT * FROM '{}/t.csv'", place)));
}

TEST_F(Objects, ALargeFileGoesInPartsDespiteFaults) {
  createWideTable(conn, 100'000);
  proxy.failAtRandom(2, 30);
  given("COPY wide TO '{0}/wide.csv'");
  EXPECT_GE(countOf(proxy.takeRequests(), "PUT", "partNumber"), 3);
  EXPECT_EQ(rows("SELECT COUNT(*) FROM '{0}/wide.csv' f JOIN wide w ON w.k = f.k AND w.v = f.v"),
            Lines{"100000"});

  failRequests(StoreFault::None);
  EXPECT_ANY_SQL_ERROR(given("COPY (SELECT v, 1 / (k - 99999) FROM wide) TO '{0}/wide.csv'"));
  EXPECT_EQ(rows("SELECT COUNT(*) FROM '{0}/wide.csv'"), Lines{"100000"});
}

TEST_F(Objects, AParquetTableIsOneThatOthersCanRead) {
  given(R"(
    CREATE TABLE sale (id BIGINT) PARTITIONED BY (shop VARCHAR) STORED AS PARQUET LOCATION '{0}/sale';
    INSERT INTO sale VALUES (1, 'north'), (2, 'north'), (3, 'a/b c');
    CREATE EXTERNAL TABLE outside STORED AS PARQUET LOCATION '{0}/sale/')");
  EXPECT_EQ(rows("SELECT shop, SUM(id) FROM outside GROUP BY shop ORDER BY shop"),
            (Lines{"a/b c|3", "north|3"}));
  EXPECT_EQ(rows("SELECT COUNT(*) FROM '{0}/sale/shop=n*/*.parquet'"), Lines{"2"});
  EXPECT_EQ(rows("SELECT COUNT(*) FROM '{0}/sale'"), Lines{"3"});
  EXPECT_SQL_ERROR_SAYS("overlaps",
                        given("CREATE TABLE again (id BIGINT) STORED AS PARQUET LOCATION '{0}'"));
  given("ALTER TABLE sale DROP PARTITION (shop = 'north')");
  EXPECT_TRUE(comesTo(conn, "SELECT id FROM outside", {"3"}));
  EXPECT_THAT(rows("CHECK DATABASE"), IsEmpty());

  given("COPY (SELECT 1) TO '{0}/sale/_delta_log/0.json'");
  EXPECT_SQL_ERROR_SAYS("Delta Lake", rows("SELECT * FROM outside"));
  EXPECT_SQL_ERROR_SAYS("Delta Lake", rows("SELECT * FROM '{0}/sale/*/*.parquet'"));
}

TEST_F(Objects, ARangeIsArchivedInABucket) {
  given(R"(
    CREATE TABLE t (k BIGINT PRIMARY KEY, v VARCHAR) PARTITION BY RANGE (k) (PARTITION 0 <= VALUES < 10, PARTITION 10 <= VALUES < 20) COLD_FOLDER = '{0}/cold';
    INSERT INTO t VALUES (1, 'old'), (11, 'new');
    ALTER TABLE t ARCHIVE RANGE PARTITION 0 <= VALUES < 10)");
  EXPECT_EQ(rows("SELECT v FROM t"), (Lines{"old", "new"}));
  EXPECT_EQ(rows("SELECT v FROM '{0}/cold'"), Lines{"old"});
  failRequests(StoreFault::Missing, ".parquet");
  EXPECT_SQL_ERROR_SAYS(place + "/cold/", rows("SELECT v FROM t"));
  failRequests(StoreFault::None);
  given("ALTER TABLE t RESTORE RANGE PARTITION 0 <= VALUES < 10");
  EXPECT_TRUE(
      eventually([&] { return SQL_ERROR_OF(rows("SELECT v FROM '{0}/cold'")).has_value(); }));
}

TEST_F(Objects, AnExportCannotOverwriteADatabase) {
  Connection remote = open("a");
  EXPECT_SQL_ERROR_SAYS("own files",
                        remote.execute(fmt::format("COPY (SELECT 1) TO '{}/FORMAT'", place)));
}

}  // namespace
}  // namespace bennu::test
