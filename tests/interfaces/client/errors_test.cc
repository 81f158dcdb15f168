// Tests the information that a SQLException carries.
#include "support/database_test.h"

#include <gmock/gmock.h>

namespace bennu::test {
namespace {

class Errors : public DatabaseTest {
 protected:
  Errors() { given("CREATE TABLE visit (site VARCHAR PRIMARY KEY, hits BIGINT)"); }

  // Runs `sql`, and returns its error in the form "code at line:column".
  std::string failureOf(std::string_view sql) {
    const std::optional<SQLException> error = SQL_ERROR_OF(rows(sql));
    if (!error) return "no error";
    return std::to_string(error->getErrorCode()) + " at " + std::to_string(error->getLine()) + ":" +
           std::to_string(error->getColumn());
  }
};

TEST_F(Errors, CarryCodeStateAndReason) {
  const std::optional<SQLException> error = SQL_ERROR_OF(rows("SELECT * FROM missing"));
  ASSERT_TRUE(isError(error, 1012));
  EXPECT_EQ(error->getSQLState(), "42M03");
  EXPECT_THAT(error->getReason(), testing::HasSubstr("MISSING"));
  EXPECT_THAT(error->what(), testing::StartsWith("ERROR 1012 (42M03): " + error->getReason()));
}

TEST_F(Errors, SyntaxErrorsPointAtTheToken) {
  EXPECT_EQ(failureOf("SELEC 1"), "601 at 1:1");
  EXPECT_EQ(failureOf("SELECT site\nFROM visit\n  WHERE )"), "601 at 3:9");
  EXPECT_EQ(failureOf("SELECT '首页', )"), "601 at 1:14");
  EXPECT_EQ(failureOf("SELECT 'unclosed"), "601 at 1:8");
}

TEST_F(Errors, UnknownNamesArePointedAtToo) {
  EXPECT_EQ(failureOf("SELECT site,\n  nope FROM visit"), "504 at 2:3");
  EXPECT_EQ(failureOf("SELECT * FROM nope"), "1012 at 1:15");
}

TEST_F(Errors, AFailureOutsideSqlHasNoPosition) {
  conn.close();
  EXPECT_EQ(failureOf("SELECT 1"), "1111 at 0:0");
}

TEST_F(Errors, TextAfterAStatementIsNeverIgnored) {
  EXPECT_SQL_ERROR(601, conn.execute("UPSERT INTO visit VALUES ('a', 1); DROP TABLE visit"));
  EXPECT_SQL_ERROR(601, conn.execute("UPSERT INTO visit VALUES ('a', 1) ('b', 2)"));
  EXPECT_EQ(rows("SELECT * FROM visit"), Lines{});
}

TEST_F(Errors, EmptySqlIsASyntaxError) {
  EXPECT_SQL_ERROR(601, conn.execute(""));
  EXPECT_SQL_ERROR(601, conn.execute("-- nothing"));
}

TEST_F(Errors, SqlMustBeUtf8) { EXPECT_SQL_ERROR_SAYS("UTF-8", rows("SELECT 'caf\xE9'")); }

TEST_F(Errors, DeepNestingIsAnErrorAndNotACrash) {
  EXPECT_ANY_SQL_ERROR(rows("SELECT " + std::string(100'000, '(') + "1"));
}

TEST_F(Errors, ANearNameIsSuggested) {
  EXPECT_SQL_ERROR_SAYS("VISIT", rows("SELECT * FROM vist"));
  EXPECT_SQL_ERROR_SAYS("HITS", rows("SELECT hots FROM visit"));
  EXPECT_SQL_ERROR_SAYS("UPPER", rows("SELECT UPER(site) FROM visit"));
  EXPECT_SQL_ERROR_SAYS("SALT_BUCKETS",
                        conn.execute("CREATE TABLE t (k INTEGER PRIMARY KEY) SALT_BUKETS = 2"));
}

TEST_F(Errors, PrepareChecksSyntaxAndTheFirstRunChecksNames) {
  EXPECT_SQL_ERROR(601, conn.prepareStatement("SELECT FROM"));
  PreparedStatement select = conn.prepareStatement("SELECT * FROM later");
  EXPECT_SQL_ERROR(1012, select.executeQuery());
  given("CREATE TABLE later (k INTEGER PRIMARY KEY)");
  EXPECT_EQ(rowsOf(select.executeQuery()), Lines{});
}

}  // namespace
}  // namespace bennu::test
