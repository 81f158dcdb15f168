// Tests how the shell prints results in each format.
#include "interfaces/shell/run_shell.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

namespace bennu::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

const std::string createTable = "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR);";

std::string outputOf(const std::string& format, const std::string& script) {
  const ProcessResult result = runShell({":memory:", "--format", format}, script);
  EXPECT_EQ(result.status, 0) << result.err;
  return result.out;
}

TEST(ShellTable, LinesUpWideCharactersNumbersAndNulls) {
  const std::string script = createTable +
                             "UPSERT INTO t VALUES (1, '首页首页'), (20, NULL), (300, 'e\u0301');"
                             "SELECT v, k FROM t ORDER BY k";
  EXPECT_THAT(outputOf("table", script), EndsWith("V           K\n"
                                                  "--------  ---\n"
                                                  "首页首页    1\n"
                                                  "<null>     20\n"
                                                  "e\u0301         300\n"
                                                  "3 rows selected\n\n"));
}

TEST(ShellTable, ShowsTheColumnsOfAnEmptyResult) {
  EXPECT_EQ(outputOf("table", createTable + "SELECT * FROM t"),
            "OK\nK  V\n-  -\nno rows selected\n\n");
}

TEST(ShellTable, SaysWhatEachStatementDid) {
  const std::string script = createTable +
                             "upsert INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c');"
                             "/* one more */ INSERT INTO t VALUES (4, 'd');"
                             "UPDATE t SET v = 'x' WHERE k < 3;"
                             "DELETE FROM t WHERE k = 9;"
                             "UPDATE STATISTICS t";
  EXPECT_THAT(outputOf("table", script),
              testing::StartsWith(
                  "OK\n3 rows upserted\n1 row inserted\n2 rows updated\nno rows deleted\n"));
}

TEST(ShellTable, EscapesControlCharacters) {
  const std::string out = outputOf("table", "SELECT 'a\\n\\t\x1b[2J\xC2\x9B' \"b\x07\"");
  EXPECT_THAT(out, HasSubstr(R"(a\n\t\x1b[2J\u009b)"));
  EXPECT_THAT(out, HasSubstr(R"(b\x07)"));
}

TEST(ShellTable, RepeatsTheHeadingWhenALaterPageIsWider) {
  std::string script = createTable + "UPSERT INTO t VALUES (2500, 'the widest')";
  for (int k = 1; k < 2500; ++k) script += fmt::format(", ({}, 'x')", k);
  const std::string out = outputOf("table", script + "; SELECT v, k FROM t ORDER BY k");
  EXPECT_EQ(std::ranges::count(out, 'V'), 2);
  EXPECT_THAT(out, HasSubstr("\nx     1\n"));
  EXPECT_THAT(out, EndsWith("x           2499\nthe widest  2500\n2500 rows selected\n\n"));
}

TEST(ShellCsv, QuotesOnlyWhatItMustAndPrintsNothingElse) {
  const std::string script = createTable + R"(
      UPSERT INTO t VALUES (1, '首页'), (2, NULL), (3, ''), (4, 'a,b'), (5, 'a"b'), (6, 'a\nb');
      SELECT k, v "v, too" FROM t ORDER BY k)";
  EXPECT_EQ(outputOf("csv", script),
            "K,\"v, too\"\n1,首页\n2,\n3,\"\"\n4,\"a,b\"\n5,\"a\"\"b\"\n6,\"a\nb\"\n");
}

TEST(ShellCsv, AnEmptyResultIsItsHeader) {
  EXPECT_EQ(outputOf("csv", createTable + "SELECT * FROM t"), "K,V\n");
}

TEST(ShellTable, CutsOrWrapsWhatIsTooWide) {
  const std::string narrow = "!set maxwidth 16\n";
  EXPECT_EQ(outputOf("table", narrow + "SELECT 'abcdefghijklmnop' t, 123 n"),
            "T              N\n-----------  ---\nabcdefghijk  123\nlmnop\n1 row selected\n\n");
  const std::string many =
      "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 40) SELECT "
      "RPAD('页', 9, '页') t, n FROM r";
  EXPECT_THAT(outputOf("table", narrow + many),
              EndsWith("页页页页页…   40\nNot all of it fits. Try !outputformat vertical\n40 rows "
                       "selected\n\n"));
}

TEST(ShellFormats, VerticalTsvAndJson) {
  const std::string query = "SELECT 1.50 n, 'a\\t\"' \"首页\", NULL n, TRUE b, ARRAY[1] a, x'41' x";
  EXPECT_EQ(outputOf("vertical", query),
            "N     1.50\n首页  a\\t\"\nN     <null>\nB     true\nA     [1]\nX     41\n\n1 row "
            "selected\n\n");
  EXPECT_EQ(outputOf("tsv", query), "N\t首页\tN\tB\tA\tX\n1.50\t\"a\t\"\"\"\t\ttrue\t[1]\tQQ==\n");
  EXPECT_EQ(outputOf("json", query + "; SELECT 1 WHERE FALSE"),
            R"([{"N":1.50,"首页":"a\t\"","N_2":null,"B":true,"A":[1],"X":"QQ=="}])"
            "\n[]\n");
  EXPECT_EQ(outputOf("csv", "!set spreadsheetsafe on\nSELECT '=1' t, -1 n"), "T,N\n'=1,-1\n");
}

TEST(ShellErrors, EscapeControlCharacters) {
  const ProcessResult result = runShell({":memory:"}, "SELECT * FROM \"\x1b[2J\"");
  EXPECT_THAT(result.err, HasSubstr("ERROR 1012"));
  EXPECT_THAT(result.err, testing::Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace bennu::test
