// Tests that the runner fails wrong results. The .slt cases show that it passes correct results.
#include "slt/runner.h"
#include "slt/reader.h"
#include "slt/row_comparison.h"

#include <gtest/gtest.h>

#include <sstream>

namespace bennu::slt {
namespace {

std::vector<Record> read(const std::string& text) {
  std::istringstream input(text);
  return readRecords(input);
}

bool matches(const std::string& type, const std::string& expected, const std::string& actual) {
  return rowsMatch({.types = type, .rows = {{expected}}}, {{actual}});
}

TEST(SltReader, RefusesMalformedRecords) {
  for (const char* text :
       {"statment ok\nSELECT 1", "statement ok", "statement count two\nSELECT 1",
        "query I\nSELECT 1", "query X\nSELECT 1\n----\n1", "query II\nSELECT 1, 2\n----\n1 2",
        "plan\nSELECT 1\n----\nFULL SCAN", "reopen\nSELECT 1", "connection other ReadOnly"}) {
    EXPECT_THROW(read(text), FormatError) << text;
  }
}

TEST(SltComparison, FollowsTheColumnType) {
  EXPECT_FALSE(matches("T", "1.50", "1.5"));
  EXPECT_TRUE(matches("I", "1.50", "1.5"));
  EXPECT_TRUE(matches("I", "1200", "1.2E3"));
  EXPECT_FALSE(matches("I", "10", "1"));
  EXPECT_FALSE(matches("I", "-1", "1"));
  EXPECT_FALSE(matches("I", "0", "NULL"));
  EXPECT_FALSE(matches("I", "9007199254740993", "9007199254740992"));
  EXPECT_TRUE(matches("R", "0.3333", "0.333333"));
  EXPECT_TRUE(matches("R", "1000000000", "1000000500"));
  EXPECT_FALSE(matches("R", "0.333", "0.334"));
}

TEST(SltComparison, RowsortIgnoresOrderButNotRepeats) {
  ExpectRows expected{.types = "I", .rows = {{"1"}, {"1"}, {"2"}}};
  EXPECT_FALSE(rowsMatch(expected, {{"2"}, {"1"}, {"1"}}));
  expected.anyOrder = true;
  EXPECT_TRUE(rowsMatch(expected, {{"2"}, {"1"}, {"1"}}));
  EXPECT_FALSE(rowsMatch(expected, {{"2"}, {"2"}, {"1"}}));
  EXPECT_FALSE(rowsMatch(expected, {{"2"}, {"1"}, {"1"}, {"1"}}));
}

TEST(SltRunner, FailsEachWrongRecordAndGoesOn) {
  const std::vector<Record> records = read(
      "statement ok\nSELECT * FROM missing\n\n"
      "statement error\nCREATE TABLE t (k INTEGER PRIMARY KEY)\n\n"
      "statement error 601\nSELECT * FROM missing\n\n"
      "statement count 2\nUPSERT INTO t VALUES (1)\n\n"
      "query I\nSELECT k FROM t\n----\n2\n\n"
      "query II\nSELECT k FROM t WHERE k = 9\n----\n\n"
      "plan\nSELECT k FROM t\n----\n+ POINT LOOKUP\n\n"
      "plan\nSELECT k FROM t\n----\n- FULL SCAN\n\n"
      "connection other Colour=red\n");
  const std::vector<Failure> failures = runRecords(records);
  ASSERT_EQ(failures.size(), records.size());
  EXPECT_EQ(failures[3].line, 10);
  EXPECT_EQ(failures[3].expected, "a count of 2");
  EXPECT_EQ(failures[3].actual, "a count of 1");
}

}  // namespace
}  // namespace bennu::slt
