#include <future>

#include "extensions/arrow/files_test.h"
#include "faults/faulty_run.h"
#include "faults/workload.h"

namespace bennu::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::IsEmpty;

class Backup : public FilesTest {
 protected:
  [[nodiscard]] Connection open(std::string_view name) const {
    return DriverManager::getConnection("bennu:" + pathOf(name) + ";AutoCommit=true");
  }
};

TEST_F(Backup, HasOneMomentOfAWriterThatGoesOn) {
  const Workload workload(5, 120);
  std::future<void> writer = std::async(std::launch::async, [&] {
    Connection own = database.connect({{"AutoCommit", "true"}});
    for (const std::string& step : workload.steps) {
      std::ignore = catchError([&] {
        for (const ScriptStatement& statement : splitScript(step)) own.execute(statement.sql);
      });
      own.rollback();
    }
  });
  for (bool isLast = false; !isLast && !HasFailure();) {
    isLast = writer.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    fs::remove_all(pathOf("copy"));
    conn.execute("BACKUP TO ?", pathOf("copy"));
    const int steps = static_cast<int>(workload.steps.size());
    EXPECT_GE(workload.findState(describeChecked(pathOf("copy")), isLast ? steps : 0, steps), 0);
  }
}

TEST_F(Backup, NeedsNeitherTheOriginalNorItsColdFolders) {
  run(R"(CREATE TABLE sale (k INTEGER PRIMARY KEY) PARTITION BY RANGE (k) (PARTITION VALUES < 5, PARTITION 5 <= VALUES) COLD_FOLDER = '{0}/cold/a';
    CREATE TABLE lake (k INTEGER) PARTITIONED BY (p INTEGER) STORED AS PARQUET LOCATION '{0}/cold/b';
    CREATE SEQUENCE s; INSERT INTO sale VALUES (NEXT VALUE FOR s), (7); INSERT INTO lake VALUES (1, 2);
    ALTER TABLE sale ARCHIVE RANGE PARTITION VALUES < 5; BACKUP TO '{0}/kept'; BACKUP TO '{0}/changed')");

  open("changed").execute("DROP TABLE lake");
  open("changed").execute("ALTER TABLE sale ARCHIVE RANGE PARTITION 5 <= VALUES");
  EXPECT_EQ(filesUnder(pathOf("cold")).size(), 2);

  conn.close();
  database.close();
  fs::remove_all(directory.path());
  fs::remove_all(pathOf("cold"));
  Connection copy = open("kept");
  copy.execute("INSERT INTO lake VALUES (3, 2)");
  EXPECT_THAT(rowsOf(copy, "SELECT (SELECT SUM(k) FROM sale), SUM(k) FROM lake"),
              ElementsAre("8|4"));
  EXPECT_GT(std::stoi(rowsOf(copy, "SELECT NEXT VALUE FOR s").at(0)), 1);
  EXPECT_THAT(rowsOf(copy, "CHECK DATABASE"), IsEmpty());
  EXPECT_FALSE(fs::exists(pathOf("cold")));
}

TEST_F(Backup, CopiesADatabaseInMemoryAndAReadOnlyOne) {
  Connection memory = DriverManager::getConnection("bennu::memory:;AutoCommit=true");
  memory.execute("CREATE TABLE t STORED AS PARQUET AS SELECT 7 k");
  memory.execute("BEGIN");
  memory.execute("INSERT INTO t VALUES (8)");
  memory.execute("BACKUP TO ?", pathOf("first"));
  DriverManager::getConnection("bennu:" + pathOf("first") + ";ReadOnly=true")
      .execute("BACKUP TO ?", pathOf("second"));
  Connection copy = open("second");
  EXPECT_THAT(rowsOf(copy, "SELECT k FROM t"), ElementsAre("7"));
}

TEST_F(Backup, OverwritesNothingAndCopiesNoDamage) {
  outside.write("notes", "mine");
  EXPECT_SQL_ERROR_SAYS("not empty", run("BACKUP TO '{0}'"));
  EXPECT_SQL_ERROR_SAYS("is a file", run("BACKUP TO '{0}/notes'"));
  EXPECT_SQL_ERROR_SAYS("inside the database",
                        conn.execute("BACKUP TO ?", (directory.path() / "in").string()));
  EXPECT_SQL_ERROR(1010,
                   database.connect({{"TenantId", "a"}}).execute("BACKUP TO ?", pathOf("copy")));
  EXPECT_EQ(outside.read("notes"), "mine");

  run("CREATE TABLE t STORED AS PARQUET AS SELECT 7 k");
  fs::resize_file(ownFiles().at(0), 20);
  EXPECT_SQL_ERROR(9004, run("BACKUP TO '{0}/copy'"));
  EXPECT_TRUE(fs::is_empty(pathOf("copy")));
}

TEST_F(Backup, OneThatIsKilledIsWholeOrDoesNotOpen) {
  run("CREATE TABLE t (k INTEGER PRIMARY KEY); INSERT INTO t VALUES (1); BACKUP TO '{0}/source'");
  const Lines steps{"BACKUP TO '" + pathOf("copy") + "'"};
  int refused = 0;
  for (FaultyRun plan{pathOf("source"), "", "kill", 1}; plan.run(steps).steps.empty();
       plan.call += 3) {
    if (fs::exists(pathOf("copy/FORMAT"))) {
      Connection copy = open("copy");
      EXPECT_THAT(rowsOf(copy, "SELECT k FROM t"), ElementsAre("1"));
    } else if (fs::exists(pathOf("copy/unfinished"))) {
      EXPECT_SQL_ERROR(103, open("copy"));
      ++refused;
    }
    fs::remove_all(pathOf("copy"));
  }
  EXPECT_GT(refused, 5);
}

TEST_F(Backup, IsRefusedOnAConnectionThatReadsThePast) {
  const TemporaryDirectory target;
  EXPECT_SQL_ERROR(9001, database.connect({{"CurrentSCN", "1000"}})
                             .execute("BACKUP TO ?", (target.path() / "past").string()));
  EXPECT_TRUE(std::filesystem::is_empty(target.path()));
}

}  // namespace
}  // namespace bennu::test
