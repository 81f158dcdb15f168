// Fails one system call that changes a file, or every such call from some point onwards. With
// --gtest_shuffle the tests try every call of the workload, and otherwise only a sample.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

#include "faults/faulty_run.h"
#include "faults/workload.h"
#include "support/seeds.h"
#include "support/temporary_directory.h"

namespace bennu::test {
namespace {

// Returns how many runs ended in an error.
int failCalls(const Workload& workload, const std::string& fault, int stride) {
  const TemporaryDirectory directory;
  FaultyRun plan{directory.path() / "db", smallSizes, fault, 1, /*countsOpening=*/true};
  int errors = 0;
  for (; !testing::Test::HasFailure(); plan.call += stride) {
    std::filesystem::remove_all(plan.folder);
    FaultyRun::Outcome outcome = plan.run(workload.steps);
    if (!outcome.hasFaultCome) break;
    SCOPED_TRACE(fmt::format("call {}, after {} steps: {}", plan.call, outcome.steps.size(),
                             outcome.errors));

    const bool hasStepFailed = !outcome.steps.empty() && outcome.steps.back() == "error 101";
    errors += hasStepFailed || outcome.hasThrown;
    if (hasStepFailed) outcome.steps.pop_back();
    EXPECT_EQ(outcome.isWritableAgain, hasStepFailed && fault == "full");
    EXPECT_THAT(std::span(workload.outcomes).first(outcome.steps.size()),
                testing::ElementsAreArray(outcome.steps));
    const int acknowledged = static_cast<int>(outcome.steps.size());
    const std::string state = describeChecked(plan.folder);
    EXPECT_GE(workload.findState(state, acknowledged, acknowledged + (hasStepFailed ? 1 : 0)), 0)
        << "It has\n"
        << state << "and was to have\n"
        << workload.states[acknowledged];
  }
  return errors;
}

TEST(IoFaults, OneFailedCallGivesAnErrorOrTheRightRows) {
  forEachSeed(1, [](std::uint64_t seed) {
    EXPECT_GT(failCalls(Workload(seed, 30), "error", GTEST_FLAG_GET(shuffle) ? 1 : 23), 5);
  });
}

TEST(IoFaults, ADatabaseMayHaveMoreFilesThanTheProcessMayOpen) {
  constexpr int tables = 150;
  const TemporaryDirectory directory;
  rlimit usual{};
  ::getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit few{100, usual.rlim_max};
  ::setrlimit(RLIMIT_NOFILE, &few);
  for (const char* form :
       {"CREATE TABLE t{0} AS SELECT {0} AS n", "DELETE FROM t{0} WHERE n = {0}"}) {
    Connection connection =
        DriverManager::getConnection(directory.url() + ";Durability=process;AutoCommit=true");
    for (int table = 0; table < tables; ++table)
      EXPECT_EQ(connection.createStatement().executeUpdate(fmt::format(fmt::runtime(form), table)),
                1);
  }
  ::setrlimit(RLIMIT_NOFILE, &usual);
}

// RocksDB checks for free space only every five seconds, so this test spends most of its time
// waiting.
TEST(IoFaults, WritesGoOnOnceAFullDiskHasSpace) {
  forEachSeed(1, [](std::uint64_t seed) {
    EXPECT_GT(failCalls(Workload(seed, 30), "full", GTEST_FLAG_GET(shuffle) ? 3 : 67), 3);
  });
}

// Each of these writers syncs the log while the others are writing to it.
TEST(IoFaults, WritesGoOnAfterTheDiskFillsUnderWritersOfOneChangeStream) {
  forEachSeed(2, [](std::uint64_t seed) {
    const TemporaryDirectory directory;
    const FaultyRun plan{directory.path(), "", "full", static_cast<int>(500 + seed % 100)};
    const FaultyRun::Outcome outcome =
        plan.run(Lines{"CREATE TABLE t (k DOUBLE PRIMARY KEY)", "CREATE CDC changes ON t",
                       "& UPSERT INTO t VALUES (RAND())"});
    EXPECT_THAT(outcome.steps, testing::ElementsAre("ok", "ok", "error 101"));
    EXPECT_TRUE(outcome.isWritableAgain) << outcome.errors;
    Connection connection = DriverManager::getConnection(directory.url());
    EXPECT_EQ(rowsOf(connection, "SELECT COUNT(*) FROM t"),
              rowsOf(connection, "SELECT COUNT(*) FROM changes"));
  });
}

}  // namespace
}  // namespace bennu::test
