// Tests the API's value types, and the functions that need no database.
#include "support/database_test.h"

#include <sstream>

namespace bennu::test {
namespace {

using namespace std::chrono_literals;

TEST(DecimalValue, ShowsEveryDecimalAndComparesByValue) {
  EXPECT_EQ(Decimal(1999, 2).toString(), "19.99");
  EXPECT_EQ(Decimal("-12.50").toString(), "-12.50");
  EXPECT_EQ(Decimal("1e-3").toString(), "0.001");
  EXPECT_EQ(Decimal("1.5"), Decimal("1.50"));
  EXPECT_LT(Decimal("-2"), Decimal("-1.99"));
  EXPECT_EQ(Decimal("0.25").toDouble(), 0.25);
}

TEST(DecimalValue, HoldsThirtyEightDigits) {
  const std::string nines(38, '9');
  EXPECT_EQ(Decimal(nines).toString(), nines);
  EXPECT_GT(Decimal(nines), Decimal("0." + nines));
  EXPECT_ANY_SQL_ERROR(Decimal(nines + "9"));
}

TEST(DecimalValue, RefusesWhatIsNoNumber) {
  for (const std::string_view text : {"", "-", "1.2.3", "12 apples", "1e"}) {
    EXPECT_ANY_SQL_ERROR(Decimal{text}) << text;
  }
}

TEST(TimestampValue, ShowsThreeDecimalsOrNine) {
  EXPECT_EQ(Timestamp(Date(-1ms)).toString(), "1969-12-31 23:59:59.999");
  EXPECT_EQ(Timestamp(253'402'300'799, 1).toString(), "9999-12-31 23:59:59.000000001");
}

TEST(Values, PrintToStreams) {
  std::ostringstream out;
  out << Decimal(5, 1) << ' ' << Timestamp();
  EXPECT_EQ(out.str(), "0.5 1970-01-01 00:00:00.000");
}

Lines piecesOf(std::string_view script) {
  Lines pieces;
  for (const ScriptStatement& statement : splitScript(script)) pieces.emplace_back(statement.sql);
  return pieces;
}

TEST(SplitScript, CutsOnlyOutsideQuotesAndComments) {
  EXPECT_EQ(piecesOf(R"(a ';' 'x\';'; b ";"; c /* ; */ d; e -- ;)"
                     "\nf"),
            (Lines{R"(a ';' 'x\';')", R"(b ";")", "c /* ; */ d", "e -- ;\nf"}));
}

TEST(SplitScript, DropsPiecesWithoutAToken) {
  EXPECT_EQ(piecesOf(" ;; -- only a comment\n; /* another */"), Lines{});
}

TEST(SplitScript, AnUnclosedQuoteRunsToTheEnd) {
  EXPECT_EQ(piecesOf("a; b 'c; d"), (Lines{"a", "b 'c; d"}));
}

TEST(SplitScript, CountsLinesAndCharacters) {
  const std::vector<ScriptStatement> statements = splitScript("-- title\r\n  a '首页'; b");
  ASSERT_EQ(statements.size(), 2U);
  EXPECT_EQ(statements[0].line, 2);
  EXPECT_EQ(statements[0].column, 3);
  EXPECT_EQ(statements[1].column, 11);
}

TEST(SplitScript, RefusesTextThatIsNotUtf8) { EXPECT_ANY_SQL_ERROR(splitScript("a '\xFF'")); }

}  // namespace
}  // namespace bennu::test
