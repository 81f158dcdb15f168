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

TEST_F(Transactions, AnUpdateOfAChangedRowConflictsAndRollsBack) {
  conn.execute("UPSERT INTO t VALUES (3, 30, 30)");
  conn.execute("UPDATE t SET a = a + 1 WHERE k = 1");
  other.execute("UPDATE t SET a = a + 5 WHERE k = 1");
  EXPECT_SQL_ERROR(523, conn.commit());
  EXPECT_EQ(rows(all), (Lines{"1|15|10", "2|20|20"}));

  runAndCommit("UPDATE t SET a = a + 1 WHERE k = 1");
  EXPECT_EQ(committedRows("SELECT a FROM t WHERE k = 1"), Lines{"16"});
}

TEST_F(Transactions, ADeleteOfAChangedRowConflicts) {
  conn.execute("DELETE FROM t WHERE a = 10");
  other.execute("UPSERT INTO t VALUES (1, 11, 11)");
  EXPECT_SQL_ERROR(523, conn.commit());
}

TEST_F(Transactions, AnUpdateDoesNotReviveADeletedRow) {
  conn.execute("UPDATE t SET a = 0 WHERE k = 1");
  other.execute("DELETE FROM t WHERE k = 1");
  EXPECT_SQL_ERROR(523, conn.commit());
  EXPECT_EQ(rows(all), Lines{"2|20|20"});
}

TEST_F(Transactions, DifferentRowsDoNotConflict) {
  conn.execute("UPDATE t SET a = 0 WHERE k = 1");
  other.execute("UPDATE t SET b = 0 WHERE k = 2");
  conn.commit();
  EXPECT_EQ(committedRows(all), (Lines{"1|0|10", "2|20|0"}));
}

TEST_F(Transactions, OfTwoInsertsOfOneKeyTheSecondToCommitFails) {
  conn.execute("INSERT INTO t VALUES (3, 1, 1)");
  other.execute("INSERT INTO t VALUES (3, 2, 2)");
  EXPECT_ANY_SQL_ERROR(conn.commit());
  EXPECT_EQ(rows("SELECT * FROM t WHERE k = 3"), Lines{"3|2|2"});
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
