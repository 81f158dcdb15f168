// Interrupts ARCHIVE, RESTORE, DROP and a Parquet INSERT at each of their writes, syncs, renames
// and deletions in turn. The interruption is a kill, a power loss, or a disk that is full from that
// call onwards.
#include "extensions/arrow/files_test.h"
#include "faults/faulty_run.h"

namespace bennu::test {
namespace {

namespace fs = std::filesystem;
using testing::AnyOf;
using testing::IsEmpty;

struct Step {
  const char* name;
  const char* sql;
};

std::ostream& operator<<(std::ostream& out, const Step& step) { return out << step.name; }

constexpr std::string_view setUp = R"(
  CREATE TABLE sale (id INTEGER, month INTEGER, v INTEGER, PRIMARY KEY (id, month))
    PARTITION BY HASH (id) PARTITIONS 2, RANGE (month) (PARTITION VALUE = 0, PARTITION VALUE = 1);
  CREATE INDEX by_v ON sale (v);
  UPSERT INTO sale WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100) SELECT i, i % 2, i FROM n;
  CREATE TABLE cold (id INTEGER) PARTITIONED BY (month INTEGER) STORED AS PARQUET;
  ALTER TABLE sale ARCHIVE RANGE PARTITION VALUE = 0)";

class InterruptedMoves : public testing::TestWithParam<std::tuple<Step, const char*>> {
 protected:
  // Returns the rows of the database in `folder`, and the number of files that hold them.
  static Lines stateOf(const fs::path& folder) {
    Connection connection = DriverManager::getConnection("bennu:" + folder.string());
    EXPECT_THAT(rowsOf(connection, "CHECK DATABASE"), IsEmpty());
    Lines state = rowsOf(
        connection,
        "SELECT COUNT(*), COUNT(DISTINCT id), SUM(v), (SELECT COUNT(*) FROM cold) FROM sale");
    for (const std::string& line : columnsOf(
             connection.createStatement().executeQuery("SHOW PARTITIONS sale"), {"TIER", "ROWS"}))
      state.push_back(line);
    state.push_back(fmt::format("{} files", filesUnder(folder / "files").size()));
    return state;
  }

  // Runs the statement with a fault at `call`, and returns whether the statement reached that call.
  bool runUntil(int call) {
    const auto [step, fault] = GetParam();
    copyFolder(original, copy);
    const FaultyRun::Outcome outcome =
        FaultyRun{copy, ";Threads=1", fault, call}.run(Lines{step.sql});
    EXPECT_FALSE(outcome.hasThrown) << outcome.errors;
    isAcknowledged = outcome.steps == Lines{"ok"};
    return outcome.hasFaultCome;
  }

  TemporaryDirectory folder;
  fs::path original = folder.path() / "original";
  fs::path copy = folder.path() / "copy";
  bool isAcknowledged = false;
};

TEST_P(InterruptedMoves, LeaveEveryRowOnceAndNoStrayFile) {
  enableFiles();
  {
    Connection connection =
        DriverManager::getConnection("bennu:" + original.string() + ";AutoCommit=true");
    for (const ScriptStatement& statement : splitScript(setUp)) connection.execute(statement.sql);
  }
  const Lines before = stateOf(original);
  ASSERT_FALSE(runUntil(1'000'000));
  const Lines after = stateOf(copy);
  ASSERT_NE(before, after);

  // RocksDB checks for free space only every five seconds, so a full disk is tried at every call
  // only in a long run, with --gtest_shuffle.
  const bool isSample =
      std::get<1>(GetParam()) == std::string_view("full") && !GTEST_FLAG_GET(shuffle);
  int undone = 0;
  for (int call = 1; runUntil(call) && !HasFailure(); call += isSample ? 7 : 1) {
    const Lines state = stateOf(copy);
    EXPECT_THAT(state, AnyOf(isAcknowledged ? after : before, after)) << "at call " << call;
    undone += state == before;
  }
  EXPECT_GT(undone, isSample ? 0 : 2);
}

INSTANTIATE_TEST_SUITE_P(
    Each, InterruptedMoves,
    testing::Combine(
        testing::Values(Step{"Archive", "ALTER TABLE sale ARCHIVE RANGE PARTITION VALUE = 1"},
                        Step{"Restore", "ALTER TABLE sale RESTORE RANGE PARTITION VALUE = 0"},
                        Step{"Drop", "ALTER TABLE sale DROP RANGE PARTITION VALUE = 0"},
                        Step{"Insert", "INSERT INTO cold SELECT id, month FROM sale"}),
        testing::Values("kill", "power", "full")),
    [](const auto& test) {
      return fmt::format("{}_{}", std::get<0>(test.param).name, std::get<1>(test.param));
    });

}  // namespace
}  // namespace bennu::test
