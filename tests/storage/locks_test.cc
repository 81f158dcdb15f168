// Tests who waits for whom, and how a wait ends.
#include <gmock/gmock.h>

#include <future>

#include "support/database_test.h"
#include "support/waiting_statement.h"

namespace bennu::test {
namespace {

class Locks : public DatabaseTest {
 protected:
  Locks() {
    given(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER, u INTEGER UNIQUE);"
        "INSERT INTO t VALUES (1, 10, 1), (2, 20, 2), (3, 30, 3)");
  }

  void givenChildren() {
    given("CREATE TABLE child (id INTEGER PRIMARY KEY, k INTEGER REFERENCES t)");
  }
  [[nodiscard]] Lines values() const { return committedRows("SELECT v FROM t ORDER BY k"); }

  // Calls work(connection, thread) on four threads, each with a connection of its own.
  template <typename Work>
  void onFourThreads(const Work& work) {
    std::vector<std::future<void>> threads;
    for (int thread = 0; thread < 4; ++thread) {
      threads.push_back(std::async(std::launch::async, [&, thread] {
        Connection own = database.connect();
        work(own, thread);
      }));
    }
    for (std::future<void>& thread : threads) thread.get();
  }

  Connection other = database.connect();
};

TEST_F(Locks, AnUpdateWaitsAndTestsItsConditionAgain) {
  conn.execute("UPDATE t SET v = v + 100 WHERE k = 1");
  conn.execute("UPDATE t SET v = v + 1 WHERE k = 2");
  conn.execute("DELETE FROM t WHERE k = 3");
  WaitingStatement update(other, "UPDATE t SET v = v * 2 WHERE v < 100");
  conn.commit();
  EXPECT_EQ(update.finish(), Lines{"count 1"});
  other.commit();
  EXPECT_EQ(values(), (Lines{"110", "42"}));
}

TEST_F(Locks, ARollbackOrAClosedConnectionEndsTheWait) {
  conn.execute("DELETE FROM t");
  WaitingStatement first(other, "UPDATE t SET v = 0 WHERE k = 1");
  conn.rollback();
  EXPECT_EQ(first.finish(), Lines{"count 1"});
  WaitingStatement second(conn, "UPDATE t SET v = v + 1 WHERE k = 1 RETURNING v");
  other.close();
  EXPECT_EQ(second.finish(), Lines{"11"});
}

TEST_F(Locks, RollingBackToASavepointReleasesLaterLocks) {
  conn.execute("DELETE FROM t WHERE k = 1");
  const Savepoint point = conn.setSavepoint();
  conn.execute("DELETE FROM t WHERE k = 2");
  conn.rollback(point);
  EXPECT_EQ(rowsOf(other, "SELECT k FROM t ORDER BY k FOR UPDATE SKIP LOCKED"), (Lines{"2", "3"}));
  conn.releaseSavepoint(point);
  EXPECT_SQL_ERROR(9011, conn.rollback(point));
}

TEST_F(Locks, ReadersNeverWait) {
  conn.execute("UPDATE t SET v = 0");
  conn.execute("DROP TABLE t");
  EXPECT_EQ(values(), (Lines{"10", "20", "30"}));
}

TEST_F(Locks, AnInsertWaitsForTheSameKeyOrUniqueValue) {
  for (const char* sql : {"INSERT INTO t VALUES (4, 0, 5)", "INSERT INTO t VALUES (5, 0, 4)"}) {
    conn.execute("INSERT INTO t VALUES (4, 40, 4)");
    WaitingStatement refused(other, sql);
    conn.commit();
    EXPECT_THAT(refused.finish().at(0), testing::StartsWith("error"));
    conn.execute("DELETE FROM t WHERE k = 4");
    WaitingStatement accepted(other, sql);
    conn.commit();
    EXPECT_EQ(accepted.finish(), Lines{"count 1"});
    other.rollback();
  }
}

TEST_F(Locks, AnUpsertWaitsAtItsCommit) {
  conn.execute("UPDATE t SET v = v + 1 WHERE k = 1");
  other.execute("UPSERT INTO t (k, v) VALUES (1, 7)");
  WaitingStatement commit(other, "COMMIT");
  conn.commit();
  EXPECT_EQ(commit.finish(), Lines{"count 0"});
  EXPECT_EQ(values(), (Lines{"7", "20", "30"}));
}

TEST_F(Locks, ForUpdateWaitsFailsOrSkips) {
  EXPECT_EQ(rows("SELECT k FROM t ORDER BY k LIMIT 1 FOR UPDATE"), Lines{"1"});
  EXPECT_SQL_ERROR(9012, rowsOf(other, "SELECT k FROM t FOR UPDATE NOWAIT"));
  EXPECT_EQ(rowsOf(other, "SELECT k FROM t ORDER BY k LIMIT 1 FOR UPDATE SKIP LOCKED"), Lines{"2"});
  WaitingStatement query(other, "SELECT v FROM t WHERE k = 1 FOR UPDATE");
  conn.execute("UPDATE t SET v = 11 WHERE k = 1");
  conn.commit();
  EXPECT_EQ(query.finish(), Lines{"11"});
}

TEST_F(Locks, ATimeoutOrACancellationUndoesOnlyTheStatement) {
  conn.execute("DELETE FROM t WHERE k = 3");
  other.execute("UPDATE t SET v = 11 WHERE k = 1");
  WaitingStatement cancelled(other, "UPDATE t SET v = 0");
  cancelled.cancel();
  EXPECT_THAT(cancelled.finish().at(0), testing::StartsWith("error"));
  other.execute("SET lock_timeout = '10ms'");
  EXPECT_SQL_ERROR(9012, other.execute("UPDATE t SET v = 0"));
  other.commit();
  EXPECT_EQ(values(), (Lines{"11", "20", "30"}));
}

TEST_F(Locks, ADeadlockRollsOnePartyBack) {
  conn.execute("UPDATE t SET v = 1 WHERE k = 1");
  other.execute("UPDATE t SET v = 2 WHERE k = 2");
  WaitingStatement first(other, "UPDATE t SET v = 2 WHERE k = 1");
  const std::optional<SQLException> error =
      SQL_ERROR_OF(conn.execute("UPDATE t SET v = 1 WHERE k = 2"));
  EXPECT_EQ(first.finish(), Lines{error ? "count 1" : "error 523"});
  EXPECT_TRUE(!error || isError(error, 523));
  conn.commit();
  other.commit();
  EXPECT_EQ(values(), error ? (Lines{"2", "2", "30"}) : (Lines{"1", "1", "30"}));
}

TEST_F(Locks, AParentAndItsNewChildWaitForEachOther) {
  givenChildren();
  conn.execute("INSERT INTO child VALUES (1, 1)");
  other.execute("UPDATE t SET v = 0 WHERE k = 1");
  WaitingStatement removal(other, "DELETE FROM t WHERE k = 1");
  conn.commit();
  EXPECT_THAT(removal.finish().at(0), testing::StartsWith("error"));

  other.execute("DELETE FROM t WHERE k = 2");
  WaitingStatement insertion(conn, "UPSERT INTO child VALUES (2, 2)");
  other.commit();
  EXPECT_THAT(insertion.finish().at(0), testing::StartsWith("error"));
  EXPECT_EQ(committedRows("SELECT * FROM child"), Lines{"1|1"});
}

TEST_F(Locks, ANewConstraintIsTriedOnTheRowsOfTheWritersThatItWaitedFor) {
  conn.execute("INSERT INTO t VALUES (4, -1, 4)");
  WaitingStatement addition(other, "ALTER TABLE t ADD CHECK (v > 0)");
  conn.commit();
  EXPECT_THAT(addition.finish().at(0), testing::StartsWith("error"));
}

TEST_F(Locks, AWriterWaitsForATruncation) {
  conn.execute("TRUNCATE TABLE t");
  WaitingStatement insertion(other, "INSERT INTO t VALUES (1, 5, 1)");
  conn.commit();
  EXPECT_EQ(insertion.finish(), Lines{"count 1"});
  other.commit();
  EXPECT_EQ(values(), Lines{"5"});
}

TEST_F(Locks, RacingStatementsLoseNoUpdateAndNeedNoRetry) {
  constexpr std::array statements{
      "UPSERT INTO t (k, v) SELECT k, v + 1 FROM t", "UPDATE t SET v = v + 1",
      "INSERT INTO t (k) VALUES (1), (2), (3) ON CONFLICT (k) DO UPDATE SET v = t.v + 1",
      "UPSERT INTO t (k) VALUES (1), (2), (3) ON DUPLICATE KEY UPDATE v = v + 1"};
  onFourThreads([&](Connection& own, int thread) {
    for (int step = 0; step < 300; ++step) {
      own.execute(statements.at(thread));
      own.commit();
    }
  });
  EXPECT_EQ(values(), (Lines{"1210", "1220", "1230"}));
}

TEST_F(Locks, RacingWritersLeaveNoOrphan) {
  given("CREATE TABLE child (id INTEGER PRIMARY KEY, k INTEGER REFERENCES t ON DELETE CASCADE)");
  std::atomic<int> children = 0;
  onFourThreads([&](Connection& own, int thread) {
    own.setTransactionIsolation(thread == 0 ? Isolation::RepeatableRead : Isolation::ReadCommitted);
    for (int step = 0; step < 300; ++step) {
      const int key = (step + thread) % 3;
      const std::optional<SQLException> error = catchError([&] {
        if (step % 4 == 0) own.execute("DELETE FROM t WHERE k = ?", key);
        if (step % 4 == 1) own.execute("UPSERT INTO t (k) VALUES (?)", key);
        if (step % 4 > 1) own.execute("UPSERT INTO child VALUES (?, ?)", step * 4 + thread, key);
        own.commit();
      });
      children += !error && step % 4 > 1;
      own.rollback();
      ASSERT_EQ(rowsOf(own, "SELECT id FROM child WHERE k NOT IN (SELECT k FROM t)"), Lines{});
    }
  });
  EXPECT_GT(children, 0);
  EXPECT_EQ(rows("CHECK DATABASE"), Lines{});
}

}  // namespace
}  // namespace bennu::test
