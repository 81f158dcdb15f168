#include <fstream>
#include <future>

#include "buckets/bucket_test.h"
#include "support/child_process.h"

namespace bennu::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Buckets : public BucketTest {
 protected:
  [[nodiscard]] std::uintmax_t bytesOn(std::string_view machine) const {
    std::uintmax_t bytes = 0;
    for (const auto& entry : fs::recursive_directory_iterator(machines.path() / machine))
      bytes += entry.is_regular_file() ? entry.file_size() : 0;
    return bytes;
  }
};

TEST_F(Buckets, ADatabaseOutlivesItsMachine) {
  Connection first = open("a");
  run(first, R"(
    CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR) SALT_BUCKETS = 4;
    CREATE INDEX by_v ON t (v); CREATE SEQUENCE s;
    CREATE TABLE p (v VARCHAR) STORED AS PARQUET;
    UPSERT INTO t VALUES (NEXT VALUE FOR s, 'one'); INSERT INTO p VALUES ('filed'))");
  first.close();
  fs::remove_all(machines.path() / "a");

  Connection second = open("b");
  EXPECT_EQ(rowsOf(second, "SELECT k, NEXT VALUE FOR s FROM t WHERE v = 'one'"), Lines{"1|2"});
  EXPECT_EQ(rowsOf(second, "SELECT v FROM p"), Lines{"filed"});
  EXPECT_THAT(rowsOf(second, "CHECK DATABASE"), IsEmpty());
}

TEST_F(Buckets, ADatabaseMayBeTenTimesItsCache) {
  Connection writer = open("a", "LocalCacheSize=2MB");
  createWideTable(writer, 200'000);
  const std::string report = "SELECT COUNT(DISTINCT v), SUM(k) FROM wide";
  const Lines expected = rowsOf(writer, report);
  writer.close();
  EXPECT_LE(bytesOn("a"), 2 << 20);

  Connection reader = open("c", "ReadOnly=true");
  EXPECT_EQ(rowsOf(reader, "SELECT LENGTH(v) FROM wide WHERE k = 77777"), Lines{"192"});
  EXPECT_LT(bytesOn("c"), 16 << 20);
  reader = open("b", "LocalCacheSize=2MB;CacheSize=1MB;ReadOnly=true");
  EXPECT_EQ(rowsOf(reader, report), expected);
  EXPECT_EQ(expected, Lines{"200000|19999900000"});
  EXPECT_LE(bytesOn("b"), 2 << 20);
}

TEST_F(Buckets, TheCacheOutlivesItsProcessAndHealsItself) {
  const std::string report = "SELECT COUNT(DISTINCT v) FROM wide";
  Connection connection = open("a");
  createWideTable(connection, 20'000);
  connection.close();
  proxy.takeRequests();
  connection = open("a");
  EXPECT_EQ(rowsOf(connection, report), Lines{"20000"});
  connection.close();
  EXPECT_EQ(countOf(proxy.takeRequests(), "GET", "/blobs/"), 0);

  const fs::path cache = fs::directory_iterator(machines.path() / "a")->path() / "cache";
  std::fstream file(cache, std::ios::in | std::ios::out);
  for (std::streamoff offset = 100; std::cmp_less(offset, fs::file_size(cache)); offset += 50'000)
    file.seekp(offset).write("harm", 4);
  file.close();
  connection = open("a");
  EXPECT_EQ(rowsOf(connection, report), Lines{"20000"});
  EXPECT_GT(countOf(proxy.takeRequests(), "GET", "/blobs/"), 0);
}

TEST_F(Buckets, ACommitIsOneRequestAndConcurrentOnesShareIt) {
  const Database database = Database::open(urlOn("a"));
  Connection connection = database.connect();
  connection.execute("CREATE TABLE t (k INTEGER PRIMARY KEY)");
  proxy.takeRequests();
  for (int k = 0; k < 10; ++k) connection.execute(fmt::format("INSERT INTO t VALUES ({})", k));
  EXPECT_EQ(countOf(proxy.takeRequests(), "PUT", ""), 10);

  proxy.setDelay(std::chrono::milliseconds(50));
  std::vector<std::future<void>> threads;
  for (int k = 100; k < 132; ++k)
    threads.push_back(std::async(std::launch::async, [&, k] {
      database.connect().execute(fmt::format("INSERT INTO t VALUES ({})", k));
    }));
  for (std::future<void>& thread : threads) thread.get();
  EXPECT_LT(countOf(proxy.takeRequests(), "PUT", ""), 16);
  Connection reader = open("b", "ReadOnly=true");
  EXPECT_EQ(rowsOf(reader, "SELECT COUNT(*) FROM t"), Lines{"42"});
}

TEST_F(Buckets, AWriterShipsWhatNobodyWaitsForAndThenMakesNoRequest) {
  Connection writer = open("a", "Durability=process");
  run(writer, "CREATE TABLE t (k INTEGER PRIMARY KEY); INSERT INTO t VALUES (1)");
  ASSERT_TRUE(comesTo(
      writer, "SELECT \"VALUE\" = 0 FROM system.metrics WHERE name = 'bennu_unshipped_bytes'",
      {"true"}));
  Connection reader = open("b", "ReadOnly=true");
  EXPECT_EQ(rowsOf(reader, "SELECT k FROM t"), Lines{"1"});
  reader.close();

  proxy.takeRequests();
  std::this_thread::sleep_for(std::chrono::milliseconds(1500));
  EXPECT_EQ(rowsOf(writer, "SELECT k FROM t"), Lines{"1"});
  EXPECT_EQ(proxy.takeRequests().size(), 0);
}

TEST_F(Buckets, AProcessThatEndsWithTheDatabaseOpenShipsItsCommitsAndReleasesIt) {
  open("a").execute("CREATE TABLE t (k INTEGER PRIMARY KEY)");
  // The open block cache keeps its table in mapped memory, where a search for leaks does not look.
  const ProcessResult result =
      ChildProcess({"/usr/bin/env", "LSAN_OPTIONS=detect_leaks=0", BENNU_RACER,
                    urlOn("a", "Durability=process"), "exit", "7"})
          .finish();
  ASSERT_EQ(result.status, 0) << result.err;
  Connection next = open("b");
  EXPECT_EQ(rowsOf(next, "SELECT k FROM t"), Lines{"7"});
}

TEST_F(Buckets, TheShellTakesTheUrlWithOrWithoutItsScheme) {
  const std::string url = urlOn("a");
  EXPECT_EQ(ChildProcess({BENNU_SHELL, url, "-c", "CREATE TABLE t AS SELECT 5 k"}).finish().status,
            0);
  EXPECT_THAT(ChildProcess({BENNU_SHELL, url.substr(6), "--format", "csv", "-c", "SELECT k FROM t"})
                  .finish()
                  .out,
              HasSubstr("5"));
}

TEST_F(Buckets, WhatCannotBeOpenedIsRefusedWithItsCause) {
  EXPECT_SQL_ERROR_SAYS("ReadOnly creates none", open("a", "ReadOnly=true"));
  EXPECT_SQL_ERROR_SAYS("NoSuchBucket", Database::open("bennu:s3://absent/db;ReadOnly=true"));
  DriverManager::getConnection("bennu::memory:")
      .execute(fmt::format("COPY (SELECT 1 k) TO '{}/other.csv'", place));
  EXPECT_SQL_ERROR_SAYS("not empty", open("a"));

  for (const char* property :
       {"Durability=remote", "TakeOver=true", "LocalFolder=x", "AsOf=2026-01-01", "Retention=1d"})
    EXPECT_SQL_ERROR_SAYS("in a bucket", Database::open(std::string("bennu::memory:;") + property));
  for (const char* property :
       {"AsOf=01/02/2026", "AsOf=2026-13-01", "Retention=7", "Retention=0d", "BucketTimeout=0"})
    EXPECT_SQL_ERROR(9003, open("a", property));
}

TEST_F(Buckets, AStoreThatIgnoresConditionalWritesIsRefused) {
  failRequests(StoreFault::IgnoreCondition);
  EXPECT_SQL_ERROR_SAYS("conditional writes", open("a"));
  failRequests(StoreFault::None);
  open("a").execute("CREATE TABLE t (k INTEGER PRIMARY KEY)");
  failRequests(StoreFault::IgnoreCondition);
  EXPECT_SQL_ERROR_SAYS("conditional writes", open("a"));
}

TEST_F(Buckets, NoMessageHasASecret) {
  Connection memory = DriverManager::getConnection("bennu::memory:");
  for (const char* url :
       {"s3://id:hush@bucket/db", "s3://bucket/db?secret=hush", "https://id:hush@localhost/db"}) {
    EXPECT_THAT(SQL_ERROR_OF(Database::open(std::string("bennu:") + url)).value().what(),
                Not(HasSubstr("hush")));
    EXPECT_THAT(
        SQL_ERROR_OF(memory.execute(fmt::format("COPY (SELECT 1) TO '{}'", url))).value().what(),
        Not(HasSubstr("hush")));
  }
  const ProcessResult refused = ChildProcess({"/usr/bin/env", "AWS_SECRET_ACCESS_KEY=hush",
                                              BENNU_SHELL, urlOn("a"), "-c", "SELECT 1"})
                                    .finish();
  EXPECT_THAT(refused.err, HasSubstr("403"));
  EXPECT_THAT(refused.err, Not(HasSubstr("hush")));
}

TEST_F(Buckets, ABackupGoesFromAFolderToABucketAndBack) {
  const TemporaryDirectory folders;
  Connection local = DriverManager::getConnection(folders.url() + "/first;AutoCommit=true");
  createWideTable(local, 5000);
  run(local, "CREATE TABLE p STORED AS PARQUET AS SELECT k FROM wide");
  const std::string backUp = fmt::format("BACKUP TO '{}'", place);
  local.execute(backUp);
  EXPECT_SQL_ERROR_SAYS("not empty", local.execute(backUp));

  Connection remote = open("a");
  remote.execute("DELETE FROM wide WHERE k >= 4000");
  EXPECT_SQL_ERROR_SAYS("inside", remote.execute(fmt::format("BACKUP TO '{}/copy'", place)));
  remote.execute(fmt::format("BACKUP TO '{}/second'", folders.path().string()));
  Connection again = DriverManager::getConnection(folders.url() + "/second");
  EXPECT_EQ(rowsOf(again, "SELECT COUNT(*), (SELECT COUNT(*) FROM p) FROM wide"),
            Lines{"4000|5000"});
  EXPECT_THAT(rowsOf(again, "CHECK DATABASE"), IsEmpty());
}

}  // namespace
}  // namespace bennu::test
