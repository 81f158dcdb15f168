#include "buckets/bucket_test.h"
#include "faults/crash_series.h"
#include "support/seeds.h"

namespace bennu::test {
namespace {

class StoreFaults : public BucketTest {
 protected:
  static constexpr int commitInDoubt = 9019;

  // Returns the key of the last object that was written under `folder`, from the bucket's name on.
  static std::string lastWritten(const std::vector<StoreRequest>& requests,
                                 std::string_view folder) {
    std::string key;
    for (const StoreRequest& request : requests) {
      if (request.method == "PUT" && request.has(folder)) key = request.target;
    }
    return key;
  }
};

TEST_F(StoreFaults, NoCommitIsLostOrAppliedTwice) {
  proxy.failAtRandom(1, 25);
  Connection writer = open("a");
  run(writer,
      "CREATE TABLE log (n INTEGER); CREATE TABLE total (k INTEGER PRIMARY KEY, n INTEGER); INSERT "
      "INTO total VALUES (1, 0)");
  createWideTable(writer, 100'000);
  for (int n = 0; n < 40; ++n)
    run(writer,
        fmt::format("BEGIN; INSERT INTO log VALUES ({}); UPDATE total SET n = n + 1; COMMIT", n));

  Connection reader = open("b", "ReadOnly=true");
  EXPECT_EQ(rowsOf(reader, "SELECT COUNT(*), COUNT(DISTINCT n), (SELECT n FROM total) FROM log"),
            Lines{"40|40|40"});
  EXPECT_EQ(rowsOf(reader, "SELECT COUNT(DISTINCT v) FROM wide"), Lines{"100000"});
}

TEST_F(StoreFaults, ARequestThatGetsNoAnswerIsRepeated) {
  Connection writer = open("a");
  proxy.setRule([count = 0](const StoreRequest& /*request*/) mutable {
    return ++count == 1 ? StoreFault::Stall : StoreFault::None;
  });
  writer.execute("CREATE TABLE t (k INTEGER PRIMARY KEY)");
  Connection reader = open("b", "ReadOnly=true");
  EXPECT_EQ(rowsOf(reader, "SELECT COUNT(*) FROM t"), Lines{"0"});
}

TEST_F(StoreFaults, WhileTheStoreIsDownCommitsFailAndReadsGoOn) {
  const Database database = Database::open(urlOn("a", "BucketTimeout=1000"));
  Connection writer = database.connect();
  createWideTable(writer, 50'000);
  run(writer, "CREATE TABLE t (k INTEGER PRIMARY KEY)");

  failRequests(StoreFault::Disconnect);
  EXPECT_SQL_ERROR(commitInDoubt, writer.execute("INSERT INTO t VALUES (1)"));
  EXPECT_SQL_ERROR(commitInDoubt,
                   writer.execute("INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING"));
  EXPECT_SQL_ERROR_SAYS("rolled back", writer.execute("INSERT INTO t VALUES (2)"));
  EXPECT_EQ(rowsOf(writer, "SELECT COUNT(DISTINCT v) FROM wide"), Lines{"50000"});
  Connection hasty = database.connect({{"Durability", "disk"}});
  hasty.execute("INSERT INTO t VALUES (3)");
  // These fill a memtable, whose flush fails and leaves RocksDB to resume by itself.
  EXPECT_TRUE(eventually([&, k = 0]() mutable {
    return SQL_ERROR_OF(hasty.execute(fmt::format(
                            "UPSERT INTO wide VALUES ({}, RPAD('', 1000000, 'x'))", k++)))
        .has_value();
  }));
  EXPECT_SQL_ERROR(cannotOpen, open("b", "ReadOnly=true;BucketTimeout=100"));

  failRequests(StoreFault::None);
  EXPECT_TRUE(
      eventually([&] { return !SQL_ERROR_OF(writer.execute("UPSERT INTO t VALUES (4)")); }));
  Connection reader = open("b", "ReadOnly=true");
  EXPECT_EQ(rowsOf(reader, "SELECT k FROM t"), (Lines{"1", "3", "4"}));
}

TEST_F(StoreFaults, AStatementThatCouldNotReserveItsNumberIsNotInDoubt) {
  std::vector<std::string> log;
  Database database = Database::open(urlOn("a", "BucketTimeout=300"));
  database.setLogCallback([&](const LogEntry& entry) { log.push_back(entry.message); });
  Connection writer = database.connect();
  run(writer, "CREATE TABLE t (k BIGINT PRIMARY KEY); CREATE SEQUENCE s");
  failRequests(StoreFault::Disconnect);
  EXPECT_SQL_ERROR(ioError, writer.execute("INSERT INTO t VALUES (NEXT VALUE FOR s)"));
  writer.close();
  database.close();
  EXPECT_THAT(log, testing::Contains(testing::HasSubstr("LocalFolder")));

  failRequests(StoreFault::None);
  writer = open("a");
  EXPECT_EQ(rowsOf(writer, "SELECT COUNT(*) FROM t"), Lines{"0"});
}

TEST_F(StoreFaults, AMissingOrChangedBlobIsAnErrorThatNamesIt) {
  Connection writer = open("a");
  createWideTable(writer, 20'000);
  writer.execute("UPDATE STATISTICS wide");
  writer.close();
  const std::vector<StoreRequest> requests = proxy.takeRequests();
  int machine = 0;
  int reported = 0;
  for (const StoreRequest& request : requests) {
    if (request.method != "PUT" || !request.has("/blobs/")) continue;
    for (const StoreFault fault : {StoreFault::Missing, StoreFault::Damage}) {
      failRequests(fault, request.target);
      const std::optional<SQLException> error = catchError([&] {
        Connection reader = open(std::to_string(++machine), "ReadOnly=true");
        EXPECT_EQ(rowsOf(reader, "SELECT COUNT(DISTINCT v) FROM wide"), Lines{"20000"});
      });
      if (!error) continue;
      EXPECT_TRUE(isError(error, corruption));
      EXPECT_TRUE(errorSays(error, request.target));
      ++reported;
    }
  }
  EXPECT_GE(reported, 2);

  // The writer's cache has everything, so only a check finds the loss.
  failRequests(StoreFault::None);
  writer = open("a");
  proxy.setRule([](const StoreRequest& request) {
    return request.method == "GET" && request.has("/blobs/") ? StoreFault::Missing
                                                             : StoreFault::None;
  });
  EXPECT_THAT(rowsOf(writer, "CHECK DATABASE"), testing::Contains(testing::HasSubstr("/blobs/")));
}

TEST_F(StoreFaults, AMissingOrChangedEntryOrCheckpointIsAnErrorThatNamesIt) {
  open("a").execute("CREATE TABLE t (k INTEGER PRIMARY KEY)");
  const std::string checkpoint = lastWritten(proxy.takeRequests(), "/checkpoints/");
  Connection writer = open("a");
  writer.execute("INSERT INTO t VALUES (1)");
  const std::string entry = lastWritten(proxy.takeRequests(), "/journal/");
  writer.execute("INSERT INTO t VALUES (2)");
  for (const std::string& key : {checkpoint, entry}) {
    for (const StoreFault fault : {StoreFault::Missing, StoreFault::Damage}) {
      failRequests(fault, key);
      EXPECT_SQL_ERROR_SAYS(key, open("b", "ReadOnly=true"));
      EXPECT_SQL_ERROR_SAYS(key, open("b", "TakeOver=true"));
    }
  }
}

TEST_F(StoreFaults, AJournalOfSeveralPagesIsReadWhole) {
  failRequests(StoreFault::Missing, "/checkpoints/");
  Connection writer = open("a");
  writer.execute("CREATE TABLE t (k INTEGER PRIMARY KEY)");
  for (int k = 0; k < 1100; ++k) writer.execute(fmt::format("INSERT INTO t VALUES ({})", k));
  Connection reader = open("b", "ReadOnly=true");
  EXPECT_EQ(rowsOf(reader, "SELECT COUNT(*) FROM t"), Lines{"1100"});
}

// The parameters are the durability, and whether the writer's folder is lost at each kill.
class BucketCrashes : public BucketTest,
                      public testing::WithParamInterface<std::tuple<const char*, bool>> {
 protected:
  int runThrough(std::uint64_t seed) {
    const auto [durability, losesFolder] = GetParam();
    const bool mayLoseCommits = losesFolder && std::string_view(durability) != "remote";
    const std::filesystem::path folder = machines.path() / "writer";
    const std::string where =
        fmt::format("{};LocalFolder={};TakeOver={}", newBucketUrl(), folder.string(), losesFolder);
    CrashSeries series{
        .plan = {where, fmt::format(";Durability={}{}", durability, smallSizes), "kill"},
        .allowedLoss =
            mayLoseCommits ? CrashSeries::Loss::OfTheLastProcess : CrashSeries::Loss::None,
        .calls = 40,
        .inspect = [&] {
          if (losesFolder) std::filesystem::remove_all(folder);
          return describeChecked(where);
        }};
    proxy.failAtRandom(seed, 5);
    return series.run(Workload(seed, 25), seed);
  }
};

TEST_P(BucketCrashes, LeaveEveryPromisedStepAndNoPartOfAnother) {
  int crashes = 0;
  forEachSeed(1, [&](std::uint64_t seed) { crashes += runThrough(seed); });
  EXPECT_GT(crashes, 1);
  fmt::println("{} crashes", crashes);
}

INSTANTIATE_TEST_SUITE_P(Each, BucketCrashes,
                         testing::Values(std::tuple("remote", true), std::tuple("process", true),
                                         std::tuple("disk", false)),
                         [](const auto& test) {
                           return fmt::format("{}_{}", std::get<0>(test.param),
                                              std::get<1>(test.param) ? "lost" : "kept");
                         });

}  // namespace
}  // namespace bennu::test
