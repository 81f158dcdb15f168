// Tests, step by step, what two connections see of each other's writes at each isolation level.
#include "support/database_test.h"

namespace bennu::test {
namespace {

class Transactions : public DatabaseTest {
 protected:
  Transactions() {
    given(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, a INTEGER, b INTEGER);"
        "UPSERT INTO t VALUES (1, 10, 10), (2, 20, 20)");
  }

  // Does both steps in one call, because either the statement or the commit may report a conflict.
  void runAndCommit(std::string_view sql) {
    conn.execute(sql);
    conn.commit();
  }

  static constexpr std::string_view all = "SELECT * FROM t ORDER BY k";
  const Lines original = {"1|10|10", "2|20|20"};
  Connection other = database.connect({{"AutoCommit", "true"}});
};

TEST_F(Transactions, WritesArePrivateUntilCommit) {
  conn.execute("UPSERT INTO t VALUES (3, 30, 30)");
  conn.execute("DELETE FROM t WHERE k = 1");
  EXPECT_EQ(rows(all), (Lines{"2|20|20", "3|30|30"}));
  EXPECT_EQ(committedRows(all), original);
  conn.commit();
  EXPECT_EQ(committedRows(all), (Lines{"2|20|20", "3|30|30"}));
}

TEST_F(Transactions, RollbackForgetsThemAndMayRepeat) {
  conn.execute("DELETE FROM t");
  conn.rollback();
  conn.rollback();
  conn.commit();
  EXPECT_EQ(rows(all), original);
}

TEST_F(Transactions, TurningAutocommitOnCommits) {
  conn.execute("DELETE FROM t");
  conn.setAutoCommit(true);
  EXPECT_EQ(committedRows(all), Lines{});
}

TEST_F(Transactions, BeginSuspendsAutocommit) {
  other.execute("BEGIN");
  other.execute("DELETE FROM t");
  EXPECT_EQ(rows(all), original);
  other.rollback();
  other.execute("DELETE FROM t WHERE k = 1");
  EXPECT_EQ(rows(all), Lines{"2|20|20"});
}

TEST_F(Transactions, AFailedStatementUndoesOnlyItself) {
  conn.execute("UPSERT INTO t VALUES (1, 11, 11)");
  EXPECT_SQL_ERROR(202, conn.execute("UPDATE t SET a = 100 / (2 - k)"));
  conn.commit();
  EXPECT_EQ(committedRows(all), (Lines{"1|11|11", "2|20|20"}));
}

TEST_F(Transactions, ReadCommittedSeesEachNewCommit) {
  EXPECT_EQ(conn.getTransactionIsolation(), Connection::TRANSACTION_READ_COMMITTED);
  conn.execute("DELETE FROM t WHERE k = 1");
  other.execute("UPDATE t SET a = 21 WHERE k = 2");
  EXPECT_EQ(rows(all), Lines{"2|21|20"});
}

TEST_F(Transactions, TheLaterUpsertWinsColumnByColumn) {
  conn.execute("UPSERT INTO t (k, a) VALUES (1, 11)");
  other.execute("UPSERT INTO t VALUES (1, 12, 12)");
  conn.commit();
  EXPECT_EQ(committedRows("SELECT * FROM t WHERE k = 1"), Lines{"1|11|12"});
}

TEST_F(Transactions, AConflictRollsTheWholeTransactionBack) {
  conn.setTransactionIsolation(Isolation::RepeatableRead);
  conn.execute("UPSERT INTO t VALUES (3, 30, 30)");
  other.execute("UPDATE t SET a = a + 5 WHERE k = 1");
  EXPECT_SQL_ERROR(523, conn.execute("UPDATE t SET a = a + 1 WHERE k = 1"));
  EXPECT_EQ(conn.getTransactionStatus(), TransactionStatus::Idle);
  EXPECT_EQ(rows(all), (Lines{"1|15|10", "2|20|20"}));

  runAndCommit("UPDATE t SET a = a + 1 WHERE k = 1");
  EXPECT_EQ(committedRows("SELECT a FROM t WHERE k = 1"), Lines{"16"});
}

TEST_F(Transactions, SavepointsNestAndCoverDefinitions) {
  EXPECT_SQL_ERROR(9010, other.setSavepoint());
  conn.execute("DELETE FROM t WHERE k = 1");
  const Savepoint outer = conn.setSavepoint("outer_point");
  conn.execute("ALTER TABLE t DROP COLUMN b");
  const Savepoint inner = conn.setSavepoint();
  conn.execute("DROP TABLE t");
  conn.rollback(inner);
  EXPECT_EQ(rows(all), Lines{"2|20"});
  conn.execute("ROLLBACK TO outer_point");
  EXPECT_SQL_ERROR(9011, conn.rollback(inner));
  conn.releaseSavepoint(outer);
  conn.commit();
  EXPECT_EQ(committedRows(all), Lines{"2|20|20"});
}

TEST_F(Transactions, AClosedConnectionLeavesNoDefinition) {
  conn.execute("DROP TABLE t");
  conn.execute("CREATE TABLE fresh AS SELECT 1 AS n");
  conn.close();
  EXPECT_EQ(committedRows(all), original);
  EXPECT_SQL_ERROR(1012, committedRows("SELECT * FROM fresh"));
}

TEST_F(Transactions, DifferentRowsDoNotConflict) {
  conn.execute("UPDATE t SET a = 0 WHERE k = 1");
  other.execute("UPDATE t SET b = 0 WHERE k = 2");
  conn.commit();
  EXPECT_EQ(committedRows(all), (Lines{"1|0|10", "2|20|0"}));
}

TEST_F(Transactions, RepeatableReadKeepsOneSnapshotUntilItEnds) {
  conn.setTransactionIsolation(Isolation::RepeatableRead);
  EXPECT_EQ(rows(all), original);
  other.execute("DELETE FROM t");
  EXPECT_EQ(rows(all), original);
  EXPECT_EQ(rows("SELECT a FROM t WHERE k = 1"), Lines{"10"});
  conn.commit();
  EXPECT_EQ(rows(all), Lines{});
}

TEST_F(Transactions, RepeatableReadChecksUpsertsToo) {
  conn.setTransactionIsolation(Isolation::RepeatableRead);
  EXPECT_EQ(rows(all), original);
  other.execute("UPSERT INTO t VALUES (1, 11, 11)");
  EXPECT_SQL_ERROR(523, runAndCommit("UPSERT INTO t VALUES (1, 12, 12)"));
  EXPECT_EQ(rows("SELECT a FROM t WHERE k = 1"), Lines{"11"});
}

TEST_F(Transactions, TheLevelCannotChangeWhileWritesArePending) {
  conn.execute("DELETE FROM t");
  EXPECT_ANY_SQL_ERROR(conn.setTransactionIsolation(Isolation::RepeatableRead));
  conn.rollback();
  conn.setTransactionIsolation(Isolation::RepeatableRead);
  EXPECT_EQ(conn.getTransactionIsolation(), Isolation::RepeatableRead);
}

}  // namespace
}  // namespace bennu::test
