#include <fmt/chrono.h>

#include <atomic>
#include <future>
#include <set>

#include "buckets/bucket_test.h"

namespace bennu::test {
namespace {

using testing::IsEmpty;

// The parameter says whether the database is in a bucket or in a directory.
class Followers : public BucketTest, public testing::WithParamInterface<bool> {
 protected:
  // The reader comes first, because it would otherwise share the writer's open directory.
  Followers() {
    run(writer = connect("writer", ""),
        "CREATE TABLE t (k INTEGER PRIMARY KEY, n INTEGER); INSERT INTO t VALUES (0, 0)");
    writer.close();
    standby = Database::open(urlOf("reader", "ReadOnly=true"));
    reader = standby->connect();
    writer = connect("writer", "Retention=2s;ChunkRows=64;MemoryLimit=2MB;OwnFamilies=2");
  }

  [[nodiscard]] std::string urlOf(std::string_view machine, std::string properties) const {
    if (GetParam()) return urlOn(machine, properties);
    if (properties.starts_with("Retention")) properties.erase(0, properties.find(';'));
    return fmt::format("{}/db;AutoCommit=true;{}", machines.url(), properties);
  }
  [[nodiscard]] Connection connect(std::string_view machine, const std::string& properties) const {
    return DriverManager::getConnection(urlOf(machine, properties));
  }

  std::optional<Database> standby;
  Connection writer = DriverManager::getConnection("bennu::memory:");
  Connection reader = DriverManager::getConnection("bennu::memory:");
};

TEST_P(Followers, SeeNewRowsAndDefinitions) {
  PreparedStatement sum = reader.prepareStatement("SELECT SUM(n) FROM t");
  for (int n = 1; n <= 4; ++n) {
    writer.execute(fmt::format("UPSERT INTO t VALUES (0, {})", n));
    EXPECT_TRUE(eventually([&] { return rowsOf(sum.executeQuery()) == Lines{std::to_string(n)}; }));
  }
  run(writer, R"(
    CREATE SEQUENCE s START WITH 7; CREATE INDEX by_n ON t (n); CREATE TABLE shares (k INTEGER PRIMARY KEY);
    CREATE TABLE p STORED AS PARQUET AS SELECT n FROM t; CREATE VIEW v AS SELECT * FROM t WHERE n = 4)");
  EXPECT_TRUE(comesTo(reader, "SELECT k, (SELECT n FROM p) FROM v", {"0|4"}));
  EXPECT_EQ(rowsOf(reader, "SELECT start_with FROM system.sequence"), Lines{"7"});
  EXPECT_THAT(rowsOf(reader, "CHECK DATABASE"), IsEmpty());
  run(writer, "DROP VIEW v; DROP TABLE t");
  EXPECT_TRUE(eventually([&] { return SQL_ERROR_OF(sum.executeQuery()).has_value(); }));
  EXPECT_SQL_ERROR(518, reader.execute("DROP TABLE p"));
}

TEST_P(Followers, SeeOneMomentInEachStatement) {
  run(writer,
      "CREATE TABLE u (k INTEGER PRIMARY KEY, n INTEGER); CREATE INDEX by_n ON u (n); INSERT INTO "
      "u VALUES (0, 0)");
  ASSERT_TRUE(comesTo(reader, "SELECT n FROM u", {"0"}));
  std::atomic<bool> isDone = false;
  // Large commits go past the log, and each is followed by a small one that counts it.
  std::future<void> writing = std::async(std::launch::async, [&] {
    for (int round = 1; !isDone; ++round) {
      const int rows = round % 150 == 0 ? 30'000 : 1;
      writer.execute(fmt::format(
          "UPSERT INTO u SELECT k - 1, {} FROM generate_series(1, {}) AS g (k)", round, rows));
      writer.execute(fmt::format("UPSERT INTO t VALUES (0, {})", round));
      std::this_thread::sleep_for(std::chrono::milliseconds(3));
    }
  });
  std::set<std::string> seen;
  EXPECT_TRUE(eventually([&] {
    ResultSet row = reader.createStatement().executeQuery(
        "SELECT n, (SELECT n FROM u WHERE k = 0), (SELECT MAX(n) FROM u) FROM t");
    row.next();
    EXPECT_THAT(row.getInt(2) - row.getInt(1), testing::AnyOf(0, 1));
    EXPECT_EQ(row.getInt(2), row.getInt(3));
    seen.insert(row.getString(1));
    return seen.size() >= 12 || HasFailure();
  }));
  isDone = true;
  writing.get();
  EXPECT_THAT(rowsOf(reader, "CHECK DATABASE"), IsEmpty());
}

TEST_P(Followers, KeepTheFilesOfATransaction) {
  createWideTable(writer, 20'000);
  run(writer,
      "CREATE TABLE p STORED AS PARQUET AS SELECT * FROM wide; INSERT INTO t VALUES (1, 1)");
  ASSERT_TRUE(comesTo(reader, "SELECT COUNT(*) FROM t", {"2"}));
  reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ");
  EXPECT_EQ(rowsOf(reader, "SELECT COUNT(*) FROM t"), Lines{"2"});
  run(writer, "DROP TABLE wide; DROP TABLE p");
  writer.close();
  writer = connect("writer", "");
  for (int n = 0; n < (GetParam() ? 40 : 5); ++n) {
    writer.execute(fmt::format("UPSERT INTO t VALUES (2, {})", n));
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  EXPECT_EQ(rowsOf(reader,
                   "SELECT COUNT(DISTINCT v), (SELECT COUNT(DISTINCT v) FROM p), (SELECT COUNT(*) "
                   "FROM t) FROM wide"),
            Lines{"20000|20000|2"});
  reader.execute("COMMIT");
  EXPECT_TRUE(comesTo(reader, "SELECT COUNT(*) FROM t", {"3"}));
}

TEST_P(Followers, CanBePromoted) {
  standby->registerFunction("twice", [](std::int32_t n) { return 2 * n; });
  writer.execute("INSERT INTO t VALUES (1, 1)");
  if (!GetParam()) writer.close();
  standby->promote();
  standby->connect().execute("INSERT INTO t VALUES (2, twice(3))");
  EXPECT_TRUE(comesTo(reader, "SELECT SUM(n) FROM t", {"7"}));
  EXPECT_ANY_SQL_ERROR(writer.execute("INSERT INTO t VALUES (3, 1)"));
}

INSTANTIATE_TEST_SUITE_P(Of, Followers, testing::Bool(),
                         [](const auto& test) { return test.param ? "bucket" : "directory"; });

class History : public BucketTest {
 protected:
  // Returns the property for a time that lies between the statements before and after the call.
  static std::string asOfNow() {
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
    const auto now =
        std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
    return fmt::format("AsOf={:%F %T}", now);
  }
};

TEST_F(History, EveryMomentCanBeOpened) {
  const std::string beforeCreation = asOfNow();
  Connection writer = open("a", "Durability=process");
  writer.execute("CREATE TABLE t (k INTEGER PRIMARY KEY)");
  std::vector<std::string> moments;
  for (int k = 0; k < 6; ++k) {
    moments.push_back(asOfNow());
    writer.execute(fmt::format("INSERT INTO t VALUES ({})", k));
    if (k != 2) continue;
    writer.close();
    writer = open("a", "Durability=process");
  }
  writer.execute("DROP TABLE t");
  for (std::size_t k = moments.size(); k-- > 0;) {
    Connection past = open("b", moments[k]);
    EXPECT_EQ(rowsOf(past, "SELECT COUNT(*) FROM t"), Lines{std::to_string(k)});
    EXPECT_SQL_ERROR(518, past.execute("DELETE FROM t"));
  }
  EXPECT_SQL_ERROR(9007, open("b", beforeCreation));
  EXPECT_SQL_ERROR_SAYS("future", open("b", "AsOf=2999-01-01 00:00:00"));
}

TEST_F(History, RowsThatHaveExpiredSinceAreStillThere) {
  Connection writer = open("a");
  run(writer, "CREATE TABLE t (k INTEGER PRIMARY KEY) TTL = 2; INSERT INTO t VALUES (1)");
  const std::string then = asOfNow();
  ASSERT_TRUE(comesTo(writer, "SELECT k FROM t", {}));
  Connection past = open("b", then);
  EXPECT_EQ(rowsOf(past, "SELECT k FROM t"), Lines{"1"});
}

TEST_F(History, GarbageIsCollectedOnceTheRetentionHasPassed) {
  const std::string outside = newBucketUrl();
  Connection writer = open("a", "Retention=3s");
  run(writer, fmt::format("CREATE TABLE kept AS SELECT 1 k; CREATE TABLE p STORED AS PARQUET "
                          "LOCATION '{}' AS SELECT 2 k",
                          outside));
  createWideTable(writer, 20'000);
  writer.execute("CREATE INDEX by_v ON wide (v)");
  const std::string then = asOfNow();
  run(writer, "DROP TABLE wide; DROP TABLE p");
  Connection past = open("b", then);
  EXPECT_EQ(rowsOf(past, "SELECT COUNT(*), (SELECT k FROM p) FROM wide"), Lines{"20000|2"});
  past.close();

  std::ptrdiff_t blobs = 0;
  std::ptrdiff_t files = 0;
  EXPECT_TRUE(eventually([&] {
    const std::vector<StoreRequest> requests = proxy.takeRequests();
    blobs += countOf(requests, "DELETE", "/blobs/");
    files += countOf(requests, "DELETE", ".parquet.tmp");
    return blobs > 0 && files > 0;
  }));
  EXPECT_SQL_ERROR(9007, open("b", then));
  Connection reader = open("c", "ReadOnly=true");
  EXPECT_EQ(rowsOf(reader, "SELECT k FROM kept"), Lines{"1"});
  EXPECT_THAT(rowsOf(reader, "CHECK DATABASE"), IsEmpty());
}

TEST_F(History, AWriterThatHasBeenReplacedCollectsNothing) {
  Connection old = open("a", "Retention=2s");
  old.execute("CREATE TABLE t (k INTEGER PRIMARY KEY)");
  ASSERT_TRUE(
      eventually([&] { return countOf(proxy.takeRequests(), "PUT", "/checkpoints/") > 0; }));
  open("b", "TakeOver=true;Retention=1d").execute("INSERT INTO t VALUES (1)");
  const std::string then = asOfNow();
  for (const char* change : {"INSERT INTO t VALUES (2)", "DELETE FROM t"})
    open("b").execute(change);
  std::this_thread::sleep_for(std::chrono::seconds(3));
  Connection past = open("c", then);
  EXPECT_EQ(rowsOf(past, "SELECT k FROM t"), Lines{"1"});
}

TEST_F(History, AReaderThatWasCutOffForLongerThanTheRetentionCatchesUp) {
  Connection writer = open("a", "Retention=2s");
  writer.execute("CREATE TABLE t (k INTEGER PRIMARY KEY)");
  StoreProxy readersLink;
  readersLink.use();
  Connection reader = open("b", "ReadOnly=true;BucketTimeout=100");
  readersLink.setRule([](const StoreRequest& /*request*/) { return StoreFault::Disconnect; });
  std::ptrdiff_t deleted = 0;
  int count = 0;
  ASSERT_TRUE(eventually([&] {
    writer.execute(fmt::format("INSERT INTO t VALUES ({})", count++));
    return (deleted += countOf(proxy.takeRequests(), "DELETE", "/journal/")) > 20;
  }));
  EXPECT_EQ(rowsOf(reader, "SELECT COUNT(*) FROM t"), Lines{"0"});
  readersLink.setRule({});
  EXPECT_TRUE(comesTo(reader, "SELECT COUNT(*) FROM t", {std::to_string(count)}));
}

}  // namespace
}  // namespace bennu::test
