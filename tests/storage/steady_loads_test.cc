// Tests queues, large deletions and tenants' indexes, and the row cache as SQL sees it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <future>
#include <set>

#include "support/sealed_test.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;

class SteadyLoads : public SealedTest {
 protected:
  double metric(const std::string& name) {
    return std::stod(
        rows(fmt::format("SELECT \"VALUE\" FROM system.metrics WHERE name = '{}'", name)).at(0));
  }

  // Repeats a query until the row cache holds something.
  void warmUp(const std::string& sql) {
    ASSERT_TRUE(
        eventually([&] { return !rows(sql).empty() && metric("bennu_row_cache_bytes") > 0; }));
  }
};

TEST_F(SteadyLoads, CachedRowsFollowEveryKindOfWrite) {
  run("CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER)");
  run("INSERT INTO t SELECT n, 0 FROM numbers");
  const std::string some = "SELECT id, v FROM t WHERE id BETWEEN 7 AND 9";
  Connection earlier = connect();
  earlier.execute("BEGIN ISOLATION LEVEL REPEATABLE READ");
  EXPECT_THAT(rowsOf(earlier, some), ElementsAre("7|0", "8|0", "9|0"));

  const std::vector<std::pair<std::string, Lines>> steps{
      {"UPDATE t SET v = 1 WHERE id = 8", {"7|0", "8|1", "9|0"}},
      {"DELETE FROM t WHERE id = 7", {"8|1", "9|0"}},
      {"UPSERT INTO t SELECT a.n * 5 + b.n, 2 FROM numbers a, numbers b WHERE b.n < 5",
       {"7|2", "8|2", "9|2"}},
      {"UPDATE t SET id = -8 WHERE id = 8", {"7|2", "9|2"}}};
  for (const auto& [sql, expected] : steps) {
    warmUp(some);
    run(sql);
    EXPECT_EQ(rows(some), expected) << sql;
    EXPECT_THAT(rowsOf(earlier, some), ElementsAre("7|0", "8|0", "9|0")) << sql;
  }
}

TEST_F(SteadyLoads, WorkersTakeEachJobOfAQueueOnce) {
  constexpr int jobsOfWorker = 1500;
  run("CREATE TABLE job (id INTEGER PRIMARY KEY)");
  run("INSERT INTO job SELECT n FROM numbers WHERE n < 10000");
  run("UPDATE STATISTICS job");
  std::vector<std::future<Lines>> workers;
  for (int worker = 0; worker < 3; ++worker) {
    workers.push_back(std::async(std::launch::async, [&] {
      Connection connection =
          DriverManager::getConnection(directory.url() + ";AutoCommit=true;Durability=process");
      Lines taken;
      while (taken.size() < jobsOfWorker)
        std::ranges::copy(rowsOf(connection, "DELETE FROM job ORDER BY id LIMIT 1 RETURNING id"),
                          std::back_inserter(taken));
      return taken;
    }));
  }
  std::set<std::string> taken;
  for (std::future<Lines>& worker : workers)
    std::ranges::copy(worker.get(), std::inserter(taken, taken.end()));
  EXPECT_EQ(taken.size(), 3 * jobsOfWorker);
  EXPECT_THAT(rows("SELECT MIN(id), COUNT(*) FROM job"), ElementsAre("4500|5500"));
}

TEST_F(SteadyLoads, DeletedRowsGiveTheirSpaceBackOnceNoSnapshotNeedsThem) {
  const double empty = metric("bennu_disk_bytes") + 2e6;
  run("CREATE TABLE t (id INTEGER PRIMARY KEY, text VARCHAR)");
  run("CREATE INDEX by_text ON t (text)");
  run("INSERT INTO t SELECT n, '' || RAND() || RAND() || RAND() || RAND() || RAND() FROM numbers");
  reopen();
  ASSERT_GT(metric("bennu_disk_bytes"), empty + 5e6);
  Connection earlier = connect();
  earlier.execute("BEGIN ISOLATION LEVEL REPEATABLE READ");
  EXPECT_THAT(rowsOf(earlier, "SELECT COUNT(*) FROM t"), ElementsAre("100000"));
  run("DELETE FROM t WHERE id < 99990");
  EXPECT_THAT(rowsOf(earlier, "SELECT COUNT(*) FROM t"), ElementsAre("100000"));
  earlier.execute("COMMIT");

  EXPECT_TRUE(eventually([&] { return metric("bennu_disk_bytes") < empty; }));
  EXPECT_THAT(rows("SELECT MIN(id), COUNT(*) FROM t"), ElementsAre("99990|10"));
}

TEST_F(SteadyLoads, ARowReachesTheIndexesOfItsOwnTenantWhoeverWritesIt) {
  run("CREATE TABLE t (org VARCHAR NOT NULL, id INTEGER NOT NULL, code INTEGER, PRIMARY KEY (org, "
      "id)) MULTI_TENANT = TRUE, SALT_BUCKETS = 3");
  run("CREATE INDEX of_all ON t (code)");
  std::vector<Connection> tenants;
  for (const char* name : {"a", "ab", "b"}) {
    Connection& tenant = tenants.emplace_back(
        DriverManager::getConnection(directory.url() + ";AutoCommit=true;TenantId=" + name));
    tenant.execute("CREATE VIEW mine AS SELECT * FROM t");
    tenant.execute("CREATE UNIQUE INDEX by_code ON mine (code)");
    tenant.execute("INSERT INTO mine VALUES (1, 10)");
  }
  run("INSERT INTO t VALUES ('a', 2, 20), ('b', 2, 20), ('c', 2, 20), ('c', 3, 20)");
  run("UPDATE t SET org = 'ab' WHERE org = 'b' AND id = 2");
  EXPECT_ANY_SQL_ERROR(run("INSERT INTO t VALUES ('c', 9, 10), ('b', 9, 10)"));
  tenants[1].execute("BEGIN");
  EXPECT_ANY_SQL_ERROR(tenants[1].execute("UPSERT INTO mine VALUES (3, 20)"));
  tenants[1].execute("COMMIT");

  const std::string codes = "SELECT /*+ INDEX(mine by_code) */ code FROM mine WHERE code > 0";
  EXPECT_THAT(rowsOf(tenants[0], codes), ElementsAre("10", "20"));
  EXPECT_THAT(rowsOf(tenants[1], codes), ElementsAre("10", "20"));
  EXPECT_THAT(rowsOf(tenants[2], codes), ElementsAre("10"));
  EXPECT_THAT(rows("CHECK TABLE t"), testing::IsEmpty());
}

TEST_F(SteadyLoads, AChunkStaysSealedWhileOnlyAFewOfItsRowsKeepChanging) {
  run("CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER)");
  run("INSERT INTO t SELECT n, 0 FROM numbers WHERE n < 8000");
  run("UPDATE STATISTICS t");
  for (int round = 1; round <= 30; ++round) {
    run("UPDATE t SET v = v + 1 WHERE id % 100 = 0");
    EXPECT_EQ(countsOf("SELECT SUM(v) FROM t").fromSegments, 1);
  }
  EXPECT_THAT(rows("SELECT SUM(v) FROM t"), ElementsAre("2400"));
}

}  // namespace
}  // namespace bennu::test
