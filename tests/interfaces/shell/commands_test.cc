// Tests the shell's commands, variables and loads, as run from scripts.
#include "interfaces/shell/run_shell.h"

#include <gmock/gmock.h>

namespace bennu::test {
namespace {

using testing::HasSubstr;

const std::string schema =
    "CREATE TABLE visit (id INTEGER PRIMARY KEY, \"Name\" VARCHAR, tags INTEGER[]);\n";

std::string outputOf(const std::string& script,
                     std::vector<std::string> flags = {"--format", "csv"}) {
  flags.insert(flags.begin(), ":memory:");
  const ProcessResult result = runShell(flags, script);
  EXPECT_EQ(result.status, 0) << result.err;
  return result.out;
}

TEST(ShellCommands, DescribeTheCatalogByAnyUniquePrefix) {
  const std::string given =
      schema + "CREATE INDEX by_name ON visit (\"Name\"); CREATE SCHEMA app;\n";
  const std::vector<std::pair<std::string, std::string>> commands{
      {"!tab", ",VISIT,TABLE\n"},       {"!DESCRIBE visit;", "\nName,VARCHAR,"},
      {"!col VISIT", "\nID,INTEGER,"},  {"!p visit", "VISIT,ID,1,"},
      {"!ind visit", "VISIT,BY_NAME,"}, {"!sc", "\nAPP\n"},
      {"!ty", "\nUNSIGNED_INT,"},       {"!db", "autocommit,on\n"},
      {"!set", "outputformat,csv\n"},   {"!he", "!primarykeys TABLE"}};
  for (const auto& [command, expected] : commands)
    EXPECT_THAT(outputOf(given + command), HasSubstr(expected)) << command;
}

TEST(ShellCommands, MistakesAreErrors) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"!t", "!tables or !typeinfo"}, {"!nope", "!help"},
      {"!columns", "!columns TABLE"}, {"!columns none", "no table NONE"},
      {"!set colr on", "no setting"}, {"!out xml", "formats"},
      {"!isolation chaos", "levels"}, {"!run missing.sql", "Cannot read"}};
  for (const auto& [command, expected] : mistakes) {
    const ProcessResult result = runShell({":memory:"}, "\n" + command + "\nSELECT 1");
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err,
                testing::AllOf(testing::StartsWith("<stdin>:2: "), HasSubstr(expected)));
  }
}

TEST(ShellCommands, ControlTransactions) {
  EXPECT_EQ(outputOf(schema + "!autocommit off\n!isolation TRANSACTION_REPEATABLE_READ\nUPSERT "
                              "INTO visit (id) VALUES (1);\n!rollback\n"
                              "UPSERT INTO visit (id) VALUES (2);\n!commit\n!rollback\nSELECT id "
                              "FROM visit;\n!quit\nSELECT 3;"),
            "ID\n2\n");
}

TEST(ShellCommands, AreNotLookedForWithinAStatement) {
  EXPECT_EQ(outputOf("/*\n!quit\n*/ SELECT 'a\n!quit' t, 1\n!= 2 n;"), "T,N\n\"a\n!quit\",true\n");
}

TEST(ShellCommands, RunRecordAndConnect) {
  TemporaryDirectory files;
  const std::string folder = files.path();
  files.write("inner.sql", "SELECT 1 a;");
  EXPECT_EQ(outputOf("!connect " + folder + "/db\n!record " + folder + "/out.txt\n!run " + folder +
                     "/inner.sql\n!record\nSELECT 2 b"),
            "A\n1\nB\n2\n");
  EXPECT_EQ(files.read("out.txt"), "A\n1\n");
  EXPECT_EQ(files.read("db/FORMAT"), "bennu 2\n");
  EXPECT_THAT(runShell({":memory:", files.write("loop.sql", "!run " + folder + "/loop.sql")}).err,
              HasSubstr("32 deep"));
}

TEST(ShellVariables, StayTextWithinQuotes) {
  EXPECT_EQ(outputOf("SELECT '${var:v}' \"${VAR:V}\", ${var:n} + 1 n -- ${var:none}",
                     {"--format", "tsv", "--var", "v=x'; \\=", "--var", "N=4"}),
            "x'; \\=\tN\nx'; \\=\t5\n");
  EXPECT_THAT(runShell({":memory:", "-c", "SELECT ${var:none}"}).err, HasSubstr("--var none="));
  EXPECT_THAT(runShell({":memory:", "--var", "n=1; SELECT 2", "-c", "SELECT ${var:n}"}).err,
              HasSubstr("ERROR 601"));
}

class ShellLoads : public testing::Test {
 protected:
  ProcessResult load(std::vector<std::string> arguments, std::string_view input = {}) {
    arguments.insert(arguments.begin(),
                     {":memory:", "--format", "csv", files.write("schema.sql", schema)});
    arguments.insert(arguments.end(), {"-c", "SELECT * FROM visit"});
    return runShell(arguments, input);
  }

  TemporaryDirectory files;
  const std::string loaded = "ID,Name,TAGS\n1,a,\"[2,3]\"\n";
};

TEST_F(ShellLoads, TakeTheTableFromTheFilesNameOrFromAFlag) {
  EXPECT_EQ(load({files.write("visit.csv", "1,a,2:3\n")}).out, loaded);
  EXPECT_EQ(load({"-t", "VISIT", files.write("it's.txt", loaded)}).out, loaded);
  EXPECT_EQ(load({"-t", "visit", "-"}, "1;a;2:3").out, loaded);
  EXPECT_THAT(load({files.write("other.csv", "1\n")}).err, HasSubstr("-t"));
  EXPECT_THAT(
      runShell({":memory:", files.write("s.sql", schema), files.write("visit.csv", loaded)}).out,
      HasSubstr("CSV Upsert complete. 1 row upserted"));
}

TEST_F(ShellLoads, TakeTheFlagsOfPsql) {
  EXPECT_EQ(
      load({"-s", "-h", "TAGS,Name,ID", "-d", "1", "-q", "'", "-e", "\\", "-a", "/", "-b", "ASCII",
            files.write("visit.csv",
                        "2/3\x01'\\a'\x01"
                        "1\n")})
          .out,
      loaded);
  EXPECT_EQ(
      load({"-h", "in-line", "-d", "\\t", files.write("visit.csv", "tags\tid\tname\n2:3\t1\ta\n")})
          .out,
      loaded);
}

TEST_F(ShellLoads, StopAtABadRowUnlessToldToSkipIt) {
  const std::string file = files.write("visit.csv", "1,a,2:3\nx\x1b,b,\n");
  const ProcessResult stopped = load({file});
  EXPECT_EQ(stopped.status, 1);
  EXPECT_EQ(stopped.out, "");
  EXPECT_THAT(stopped.err, HasSubstr(file + ", line 2, column ID: 'x\\x1b'"));
  const ProcessResult skipped = load({"--skip-bad-rows", file});
  EXPECT_EQ(skipped.status, 0);
  EXPECT_EQ(skipped.out, loaded);
  EXPECT_THAT(skipped.err, HasSubstr("Skipped " + file + ", line 2"));
}

}  // namespace
}  // namespace bennu::test
