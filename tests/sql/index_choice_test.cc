// Tests which access path the planner chooses when the choice depends on cost.
#include <fmt/format.h>

#include "support/sealed_test.h"

namespace bennu::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class IndexChoice : public SealedTest {
 protected:
  // STATUS is 'done' in all but a hundredth of a percent of the rows.
  IndexChoice() : SealedTest("") {
    run("CREATE TABLE t (region INTEGER NOT NULL, id INTEGER NOT NULL, status VARCHAR, a INTEGER, "
        "b INTEGER, "
        "note VARCHAR, PRIMARY KEY (region, id))");
    run("UPSERT INTO t SELECT n % 3, n, CASE WHEN n % 10000 = 7 THEN 'open' ELSE 'done' END, n % "
        "101, "
        "n * 7919 % 100000, 'note ' || n FROM numbers");
    run("CREATE INDEX by_status ON t (status)");
    run("CREATE INDEX by_b ON t (b)");
    run("UPDATE STATISTICS t");
  }

  // Returns the plan of SELECT `rest`, and expects the query to return the same rows as a plain
  // scan.
  std::string plan(const std::string& rest) {
    Lines actual = rows("SELECT " + rest);
    Lines expected = rows("SELECT /*+ NO_INDEX RANGE_SCAN */ " + rest);
    std::ranges::sort(actual);
    std::ranges::sort(expected);
    EXPECT_EQ(actual, expected) << rest;
    return planOf(conn(), "SELECT " + rest);
  }
};

TEST_F(IndexChoice, FollowsEachBindValueOfOnePreparedStatement) {
  PreparedStatement explain =
      conn().prepareStatement("EXPLAIN ANALYZE SELECT MAX(note) FROM t WHERE status = ?");
  for (const std::string status : {"open", "done", "open"}) {
    explain.setString(1, status);
    const Lines lines = columnsOf(explain.executeQuery(), {"PLAN"});
    EXPECT_THAT(lines.front(),
                HasSubstr(status == "open" ? "RANGE SCAN OVER BY_STATUS" : "FULL SCAN OVER T"));
    EXPECT_THAT(lines, testing::Contains(HasSubstr("CHOSEN FROM 2 PATHS")));
  }
}

TEST_F(IndexChoice, TakesAnIndexForANarrowRangeOnly) {
  EXPECT_THAT(plan("note FROM t WHERE b < 50"),
              AllOf(HasSubstr("OVER BY_B"), HasSubstr("LOOK UP ROWS IN T")));
  EXPECT_THAT(plan("note FROM t WHERE b < 20000"), Not(HasSubstr("OVER BY_B")));
  EXPECT_THAT(plan("note FROM t WHERE status = 'done' AND b = 5"), HasSubstr("OVER BY_B"));
  EXPECT_THAT(plan("note FROM t WHERE status = 'open' AND b > 5"), HasSubstr("OVER BY_STATUS"));
  EXPECT_THAT(plan("note FROM t WHERE region = 1 AND id < 30 AND status = 'done'"),
              HasSubstr("RANGE SCAN OVER T"));
}

TEST_F(IndexChoice, SkipsALeadingColumnWithFewValues) {
  EXPECT_THAT(plan("note FROM t WHERE id = 5"), AllOf(HasSubstr("SKIP SCAN"), HasSubstr("OVER T")));
  run("CREATE INDEX by_status_and_note ON t (status, note)");
  run("CREATE INDEX by_note_and_a ON t (note, a)");
  EXPECT_THAT(plan("b FROM t WHERE a = 5"), HasSubstr("FULL SCAN OVER T"));
  run("DROP INDEX by_note_and_a");
  EXPECT_THAT(plan("b FROM t WHERE note = 'note 5'"),
              AllOf(HasSubstr("SKIP SCAN"), HasSubstr("OVER BY_STATUS_AND_NOTE")));
}

TEST_F(IndexChoice, CombinesTheKeysOfTwoIndexes) {
  EXPECT_THAT(plan("note FROM t WHERE status = 'open' OR b IN (5, 55433)"),
              HasSubstr("UNION OF THE KEYS"));
  EXPECT_THAT(plan("note FROM t WHERE status = 'done' OR b = 5"), Not(HasSubstr("UNION")));
  run("CREATE INDEX by_a ON t (a)");
  EXPECT_THAT(plan("note FROM t WHERE a = 5 AND b < 900"), HasSubstr("INTERSECTION OF THE KEYS"));
}

TEST_F(IndexChoice, UsesOrderForLimitsAndExtremes) {
  EXPECT_THAT(plan("note FROM t ORDER BY b LIMIT 3"),
              AllOf(HasSubstr("OVER BY_B"), Not(HasSubstr("SORTED BY"))));
  EXPECT_THAT(plan("note FROM t WHERE a = 5 ORDER BY b LIMIT 3"), HasSubstr("SORTED BY"));
  EXPECT_THAT(plan("note FROM t WHERE status = 'open' ORDER BY region, id LIMIT 3"),
              HasSubstr("OVER BY_STATUS"));
  EXPECT_THAT(plan("note FROM t WHERE b > 500 ORDER BY region, id LIMIT 3"), HasSubstr("OVER T"));
  EXPECT_THAT(plan("MIN(b), MAX(b) FROM t"),
              AllOf(HasSubstr("REVERSE RANGE SCAN OVER BY_B"), HasSubstr("1 ROW LIMIT")));
  EXPECT_THAT(plan("MAX(id) FROM t WHERE region = 2"), HasSubstr("1 ROW LIMIT"));
}

TEST_F(IndexChoice, ServesUpdatesAndDeletes) {
  EXPECT_THAT(planOf(conn(), "UPDATE t SET note = note || '!' WHERE b = 5"),
              HasSubstr("OVER BY_B"));
  EXPECT_EQ(run("UPDATE t SET status = note WHERE status = 'open'"), 10);
  EXPECT_EQ(run("DELETE FROM t WHERE status LIKE 'note%' AND a <> 14"), 9);
  EXPECT_THAT(rows("SELECT status FROM t WHERE status > 'done'"), ElementsAre("note 70007"));
}

TEST_F(IndexChoice, UsesAPartialIndexOnlyWhereTheQueryImpliesIt) {
  run("CREATE INDEX few ON t (note) INCLUDE (a, b) WHERE a IN (1, 2) OR b < 10");
  for (const std::string condition :
       {"a = 1", "b <= 9", "(a = 2 OR b = 3)", "a BETWEEN 1 AND 1 AND b > 0"}) {
    EXPECT_THAT(plan("a FROM t WHERE note LIKE 'note 1%' AND " + condition), HasSubstr("OVER FEW"));
  }
  for (const std::string condition : {"a <= 1", "b <= 10", "(a = 2 OR b IS NULL)", "a <> 1"}) {
    EXPECT_THAT(plan("a FROM t WHERE note LIKE 'note 1%' AND " + condition),
                Not(HasSubstr("OVER FEW")));
  }
}

TEST_F(IndexChoice, NeverShowsANumberAsAnIndexRespeltIt) {
  run("CREATE INDEX by_quarter ON t (b * -0.25e0)");
  EXPECT_THAT(plan("b * -0.25e0 FROM t WHERE b * -0.25e0 > -1"), HasSubstr("OVER BY_QUARTER"));
}

}  // namespace
}  // namespace bennu::test
