// Tests executing SQL text: kinds of result, update counts, warnings and batches.
#include "support/database_test.h"

#include <gmock/gmock.h>

namespace bennu::test {
namespace {

using Counts = std::vector<std::int64_t>;

class Statements : public DatabaseTest {
 protected:
  Statements() { given("CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR(3))"); }

  Statement statement = conn.createStatement();
};

TEST_F(Statements, ExecuteTellsRowsFromCounts) {
  EXPECT_FALSE(statement.execute("UPSERT INTO t VALUES (1, 'a'), (2, 'b');"));
  EXPECT_EQ(statement.getUpdateCount(), 2);
  EXPECT_ANY_SQL_ERROR(statement.getResultSet());

  EXPECT_TRUE(statement.execute("SELECT v FROM t ORDER BY k"));
  EXPECT_EQ(statement.getUpdateCount(), -1);
  EXPECT_EQ(rowsOf(statement.getResultSet()), (Lines{"a", "b"}));
  EXPECT_ANY_SQL_ERROR(statement.getResultSet());
}

TEST_F(Statements, TheWrongKindIsRefusedBeforeItRuns) {
  EXPECT_SQL_ERROR(1103, statement.executeQuery("UPSERT INTO t VALUES (1, 'a')"));
  EXPECT_SQL_ERROR(1103, statement.executeQuery("DROP TABLE t"));
  EXPECT_SQL_ERROR(1104, statement.executeUpdate("SELECT * FROM t"));
  EXPECT_SQL_ERROR(1104, statement.executeUpdate("UPSERT INTO t VALUES (1, 'a') RETURNING *"));
  EXPECT_EQ(rows("SELECT * FROM t"), Lines{});
}

TEST_F(Statements, ReturningWritesEvenIfItsRowsAreNeverRead) {
  EXPECT_EQ(rows("UPSERT INTO t VALUES (1, 'a') RETURNING *"), Lines{"1|a"});
  statement.executeQuery("UPSERT INTO t VALUES (2, 'b') RETURNING k");
  EXPECT_EQ(rows("SELECT k FROM t ORDER BY k"), (Lines{"1", "2"}));
}

TEST_F(Statements, DdlAndExplainCanBePrepared) {
  PreparedStatement create = conn.prepareStatement("CREATE TABLE u (k INTEGER PRIMARY KEY)");
  EXPECT_EQ(create.executeUpdate(), 0);
  EXPECT_SQL_ERROR(1013, create.executeUpdate());

  PreparedStatement explain = conn.prepareStatement("EXPLAIN SELECT * FROM u WHERE k = ?");
  explain.setInt(1, 5);
  EXPECT_THAT(rowsOf(explain.executeQuery()),
              testing::Contains(testing::HasSubstr("POINT LOOKUP ON 1 KEY")));
}

TEST_F(Statements, WarningsAreThoseOfTheLastRun) {
  statement.execute("CREATE TABLE u (k INTEGER PRIMARY KEY) DATA_BLOCK_ENCODING = 'FAST_DIFF'");
  EXPECT_THAT(statement.getWarnings(),
              testing::ElementsAre(testing::HasSubstr("DATA_BLOCK_ENCODING")));
  statement.execute("SELECT * FROM u");
  EXPECT_EQ(statement.getWarnings(), Lines{});
}

TEST_F(Statements, ABatchRunsInOrderAndEmptiesItself) {
  statement.addBatch("UPSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
  statement.addBatch("DELETE FROM t WHERE k < 3");
  statement.addBatch("UPDATE t SET v = 'x'");
  EXPECT_EQ(rows("SELECT * FROM t"), Lines{});
  EXPECT_EQ(statement.executeBatch(), (Counts{3, 2, 1}));
  EXPECT_EQ(statement.executeBatch(), Counts{});
  EXPECT_EQ(rows("SELECT * FROM t"), Lines{"3|x"});
}

TEST_F(Statements, ClearBatchForgetsItsEntries) {
  statement.addBatch("UPSERT INTO t VALUES (1, 'a')");
  statement.clearBatch();
  EXPECT_EQ(statement.executeBatch(), Counts{});
}

class PreparedBatch : public Statements {
 protected:
  void add(const Lines& values) {
    int key = 0;
    for (const std::string& value : values) {
      put.setInt(1, ++key);
      put.setString(2, value);
      put.addBatch();
    }
  }

  PreparedStatement put = conn.prepareStatement("UPSERT INTO t VALUES (?, ?)");
};

TEST_F(PreparedBatch, EachEntryKeepsItsOwnBinds) {
  conn.setAutoCommit(true);
  add({"a", "b", "c"});
  EXPECT_EQ(put.executeBatch(), (Counts{1, 1, 1}));
  EXPECT_EQ(committedRows("SELECT * FROM t ORDER BY k"), (Lines{"1|a", "2|b", "3|c"}));
}

TEST_F(PreparedBatch, WithAutocommitAnErrorLeavesNothing) {
  conn.setAutoCommit(true);
  add({"a", "too long", "c"});
  EXPECT_SQL_ERROR(206, put.executeBatch());
  EXPECT_EQ(put.executeBatch(), Counts{});
  EXPECT_EQ(rows("SELECT * FROM t"), Lines{});
  EXPECT_TRUE(conn.getAutoCommit());
}

TEST_F(PreparedBatch, InATransactionTheEarlierEntriesStayPending) {
  add({"a", "too long", "c"});
  EXPECT_SQL_ERROR(206, put.executeBatch());
  EXPECT_EQ(rows("SELECT * FROM t"), Lines{"1|a"});
  EXPECT_EQ(committedRows("SELECT * FROM t"), Lines{});
}

}  // namespace
}  // namespace bennu::test
