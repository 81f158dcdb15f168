// Tests where the shell takes its SQL from, and how it reports errors.
#include "interfaces/shell/run_shell.h"

#include <gmock/gmock.h>

namespace bennu::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class ShellCommandLine : public testing::Test {
 protected:
  TemporaryDirectory files;
  std::string database = files.path() / "db";
};

TEST_F(ShellCommandLine, PrintsVersionAndHelp) {
  const ProcessResult version = runShell({"--version"});
  EXPECT_EQ(version.status, 0);
  EXPECT_THAT(version.out, testing::MatchesRegex("bennu [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  const ProcessResult help = runShell({"--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("--format"));
}

TEST_F(ShellCommandLine, RefusesBadArguments) {
  const std::vector<std::vector<std::string>> mistakes = {
      {}, {database, "--format", "xml"}, {database, "--fast"}, {database, "--var", "nameless"}};
  for (const std::vector<std::string>& arguments : mistakes) {
    const ProcessResult result = runShell(arguments);
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr("--help"));
  }
}

TEST_F(ShellCommandLine, RunsFilesInOrderAndCommits) {
  const std::string schema = files.write("schema.sql", "CREATE TABLE t (k INTEGER PRIMARY KEY);");
  const std::string data = files.write("data.sql", "UPSERT INTO t VALUES (7) -- no semicolon");
  ASSERT_EQ(runShell({database, schema, data}).status, 0);
  EXPECT_EQ(runShell({database, "--format", "csv", "-c", "SELECT k FROM t"}).out, "K\n7\n");
}

TEST_F(ShellCommandLine, ReadsStandardInputWithByteOrderMarkAndCrlf) {
  const ProcessResult result =
      runShell({":memory:", "--format", "csv"}, "\xEF\xBB\xBFSELECT ';' a;\r\nSELECT\r\n2 b;\r\n");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out, "A\n;\nB\n2\n");
  EXPECT_EQ(result.err, "");
}

TEST_F(ShellCommandLine, TakesPropertiesAfterTheDirectory) {
  ASSERT_EQ(runShell({database, "-c", "CREATE TABLE t (k INTEGER PRIMARY KEY)"}).status, 0);
  const ProcessResult result =
      runShell({database + ";ReadOnly=true", "-c", "UPSERT INTO t VALUES (1)"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("ERROR 518"));
}

TEST_F(ShellCommandLine, PlacesAnErrorInTheScriptAndStops) {
  const std::string bad = files.write("bad.sql", "SELECT 1 a;\n\nSELECT 2\n  + );\nSELECT 3 c;");
  const std::string good = files.write("good.sql", "SELECT 4 d;");
  const ProcessResult result = runShell({":memory:", "--format", "csv", bad, good});
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.out, "A\n1\n");
  EXPECT_THAT(result.err, StartsWith(bad + ":4:5: ERROR 601 (42P00): "));
}

TEST_F(ShellCommandLine, CountsColumnsFromTheStartOfTheLine) {
  EXPECT_THAT(runShell({":memory:", "-c", "SELECT 1; SELECT )"}).err,
              StartsWith("<command>:1:18: ERROR 601"));
}

TEST_F(ShellCommandLine, ForceGoesOnAndStillFails) {
  const std::string bad = files.write("bad.sql", "SELECT * FROM missing; SELECT 1 a;");
  const std::string good = files.write("good.sql", "SELECT 2 b;");
  const ProcessResult result = runShell({":memory:", "--force", "--format", "csv", bad, good});
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.out, "A\n1\nB\n2\n");
  EXPECT_THAT(result.err, HasSubstr("ERROR 1012"));
}

TEST_F(ShellCommandLine, AnUnreadableFileStopsEverythingBeforeItStarts) {
  const std::string good = files.write("good.sql", "SELECT 1;");
  for (const std::string unreadable : {files.path() / "missing.sql", files.path()}) {
    const ProcessResult result = runShell({database, good, unreadable});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr("Cannot read " + unreadable));
    EXPECT_FALSE(std::filesystem::exists(database));
  }
}

TEST_F(ShellCommandLine, RefusesAScriptThatIsNotUtf8) {
  const ProcessResult result = runShell({":memory:"}, "SELECT 'caf\xE9'");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, StartsWith("<stdin>: ERROR"));
}

TEST_F(ShellCommandLine, AScriptOnStandardInputCannotLoadFromThere) {
  const ProcessResult result =
      runShell({":memory:"}, "CREATE TABLE t (k INTEGER PRIMARY KEY);\nCOPY t FROM STDIN;\n");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, testing::HasSubstr("holds the script"));
}

TEST_F(ShellCommandLine, WarningsGoToStandardError) {
  const ProcessResult result =
      runShell({":memory:"}, "\nCREATE TABLE t (k INTEGER PRIMARY KEY) MAX_FILESIZE = 100");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out, "OK\n");
  EXPECT_THAT(result.err, StartsWith("<stdin>:2:1: WARNING: "));
}

TEST_F(ShellCommandLine, HonoursAutoCommitAndFailsIfATransactionIsLeftOpen) {
  ASSERT_EQ(runShell({database, "-c", "CREATE TABLE t (k INTEGER PRIMARY KEY)"}).status, 0);
  const std::string manual = database + ";AutoCommit=false";
  EXPECT_EQ(
      runShell(
          {manual, "-c",
           "INSERT INTO t VALUES (1); ROLLBACK; INSERT INTO t VALUES (2); COMMIT; SELECT * FROM t"})
          .status,
      0);
  for (const ProcessResult& result : {runShell({manual, "-c", "INSERT INTO t VALUES (3)"}),
                                      runShell({database}, "BEGIN; INSERT INTO t VALUES (4);")}) {
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr("rolled back"));
  }
  EXPECT_EQ(runShell({database, "--format", "csv", "-c", "SELECT k FROM t"}).out, "K\n2\n");
}

TEST_F(ShellCommandLine, GuardsFormulasInCsv) {
  const std::string sql = "SELECT '=1' a, '@ada' b, -1 c";
  EXPECT_EQ(runShell({":memory:", "--format", "csv", "-c", sql}).out, "A,B,C\n'=1,@ada,-1\n");
  EXPECT_EQ(runShell({":memory:", "--format", "csv", "--no-spreadsheet-safe", "-c", sql}).out,
            "A,B,C\n=1,@ada,-1\n");
}

TEST_F(ShellCommandLine, LocalTimeFollowsTheEnvironment) {
  const ProcessResult result =
      ChildProcess({"/usr/bin/env", "TZ=Asia/Tokyo", BENNU_SHELL, ":memory:", "--format", "csv",
                    "-c", "SELECT TO_DATE('2024-03-01 09', 'yyyy-MM-dd HH', 'LOCAL') a"})
          .finish();
  EXPECT_EQ(result.out, "A\n2024-03-01 00:00:00.000\n") << result.err;
}

// A copy of Tokyo's rules under another zone's name stands for an update to that zone.
TEST_F(ShellCommandLine, TimeZoneRulesAreTheSystems) {
  std::filesystem::create_directory(files.path() / "America");
  std::filesystem::copy_file("/usr/share/zoneinfo/Asia/Tokyo", files.path() / "America/Edmonton");
  const ProcessResult result =
      ChildProcess({"/usr/bin/env", "TZDIR=" + files.path().string(), BENNU_SHELL,
                    ":memory:", "--format", "csv", "-c",
                    "SELECT TIMEZONE_OFFSET('America/Edmonton', DATE '2024-03-01') a"})
          .finish();
  EXPECT_EQ(result.out, "A\n540\n") << result.err;
}

}  // namespace
}  // namespace bennu::test
