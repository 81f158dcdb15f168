// Tests each anomaly that the Hermitage suite names at each isolation level, whether the manual
// rules it out or allows it.
#include <gmock/gmock.h>

#include "support/database_test.h"
#include "support/waiting_statement.h"

namespace bennu::test {
namespace {

class Anomaly : public DatabaseTest, public testing::WithParamInterface<Isolation> {
 protected:
  Anomaly() {
    given(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER); CREATE INDEX by_v ON t (v); INSERT "
        "INTO t VALUES (1, 10), (2, 20)");
    for (Connection* connection : {&conn, &other, &third})
      connection->setTransactionIsolation(GetParam());
  }

  static bool isRepeatable() { return GetParam() != Isolation::ReadCommitted; }
  static bool isSerializable() { return GetParam() == Isolation::Serializable; }
  static void set(Connection& connection, int key, int value) {
    connection.execute("UPDATE t SET v = ? WHERE k = ?", value, key);
  }
  static std::string valueAt(Connection& connection, int key) {
    return rowsOf(connection, "SELECT v FROM t WHERE k = " + std::to_string(key)).at(0);
  }
  [[nodiscard]] Lines stored() const { return committedRows("SELECT v FROM t ORDER BY k"); }
  // Returns the outcome of a write that has waited for a transaction that changed its row.
  static Lines afterWaiting(const char* underReadCommitted) {
    return {isRepeatable() ? "error 523" : underReadCommitted};
  }

  // Runs `sql` if it is given, and commits. Returns false after a conflict error.
  static bool commits(Connection& connection, std::string_view sql = "") {
    const std::optional<SQLException> error = catchError([&] {
      if (!sql.empty()) connection.execute(sql);
      connection.commit();
    });
    EXPECT_TRUE(!error || isError(error, 523));
    return !error;
  }

  Connection other = database.connect();
  Connection third = database.connect();
};

TEST_P(Anomaly, G0WriteCycles) {
  set(conn, 1, 11);
  WaitingStatement second(other, "UPDATE t SET v = 12 WHERE k = 1");
  set(conn, 2, 21);
  conn.commit();
  EXPECT_EQ(second.finish(), afterWaiting("count 1"));
  if (!isRepeatable()) set(other, 2, 22);
  other.commit();
  EXPECT_EQ(stored(), isRepeatable() ? (Lines{"11", "21"}) : (Lines{"12", "22"}));
}

TEST_P(Anomaly, G0WriteCyclesOfUpserts) {
  conn.execute("UPSERT INTO t VALUES (1, 11)");
  other.execute("UPSERT INTO t VALUES (1, 12), (2, 22)");
  conn.execute("UPSERT INTO t VALUES (2, 21)");
  conn.commit();
  EXPECT_EQ(commits(other), !isRepeatable());
  EXPECT_EQ(stored(), isRepeatable() ? (Lines{"11", "21"}) : (Lines{"12", "22"}));
}

TEST_P(Anomaly, G1aAbortedReadsAndG1bIntermediateReads) {
  set(other, 1, 99);
  EXPECT_EQ(valueAt(conn, 1), "10");
  other.rollback();
  set(other, 1, 98);
  EXPECT_EQ(valueAt(conn, 1), "10");
  set(other, 1, 11);
  other.commit();
  EXPECT_EQ(valueAt(conn, 1), isRepeatable() ? "10" : "11");
}

TEST_P(Anomaly, G1cCircularInformationFlow) {
  set(conn, 1, 11);
  set(other, 2, 22);
  EXPECT_EQ(valueAt(conn, 2), "20");
  EXPECT_EQ(valueAt(other, 1), "10");
  EXPECT_TRUE(commits(conn));
  EXPECT_EQ(commits(other), !isSerializable());
}

TEST_P(Anomaly, ObservedTransactionVanishes) {
  conn.execute("UPDATE t SET v = v + 1");
  conn.commit();
  set(other, 1, 12);
  EXPECT_EQ(valueAt(third, 1), "11");
  set(other, 2, 18);
  EXPECT_EQ(valueAt(third, 2), "21");
  other.commit();
  EXPECT_EQ(valueAt(third, 2), isRepeatable() ? "21" : "18");
  EXPECT_EQ(valueAt(third, 1), isRepeatable() ? "11" : "12");
}

TEST_P(Anomaly, PredicateManyPreceders) {
  EXPECT_EQ(rows("SELECT k FROM t WHERE v = 30"), Lines{});
  EXPECT_TRUE(commits(other, "INSERT INTO t VALUES (3, 30)"));
  EXPECT_EQ(rows("SELECT k FROM t WHERE v % 3 = 0"), isRepeatable() ? Lines{} : Lines{"3"});
  EXPECT_TRUE(commits(conn));
}

TEST_P(Anomaly, PredicateManyPrecedersOfAWrite) {
  conn.execute("UPDATE t SET v = v + 10");
  WaitingStatement removal(other, "DELETE FROM t WHERE v = 20");
  conn.commit();
  EXPECT_EQ(removal.finish(), afterWaiting("count 0"));
  other.commit();
  EXPECT_EQ(stored(), (Lines{"20", "30"}));
}

TEST_P(Anomaly, P4LostUpdate) {
  EXPECT_EQ(valueAt(conn, 1), "10");
  EXPECT_EQ(valueAt(other, 1), "10");
  set(conn, 1, 11);
  WaitingStatement second(other, "UPDATE t SET v = 11 WHERE k = 1");
  conn.commit();
  EXPECT_EQ(second.finish(), afterWaiting("count 1"));
}

TEST_P(Anomaly, NoSingleStatementLosesAnUpdate) {
  conn.execute("UPDATE t SET v = v + 1 WHERE k = 1");
  WaitingStatement second(other, "UPSERT INTO t SELECT k, v + 1 FROM t WHERE k = 1");
  conn.commit();
  EXPECT_EQ(second.finish(), afterWaiting("count 1"));
  other.commit();
  EXPECT_EQ(stored(), (Lines{isRepeatable() ? "11" : "12", "20"}));
}

TEST_P(Anomaly, GSingleReadSkew) {
  EXPECT_EQ(valueAt(conn, 1), "10");
  set(other, 1, 12);
  set(other, 2, 18);
  other.commit();
  EXPECT_EQ(valueAt(conn, 2), isRepeatable() ? "20" : "18");
  EXPECT_EQ(commits(conn, "DELETE FROM t WHERE v = 20"), !isRepeatable());
  EXPECT_EQ(stored(), (Lines{"12", "18"}));
}

TEST_P(Anomaly, G2ItemWriteSkew) {
  conn.execute("UPDATE t SET v = (SELECT SUM(v) FROM t) WHERE k = 1");
  other.execute("UPDATE t SET v = (SELECT SUM(v) FROM t) WHERE k = 2");
  EXPECT_TRUE(commits(conn));
  EXPECT_EQ(commits(other), !isSerializable());
  EXPECT_EQ(stored(), (Lines{"30", isSerializable() ? "20" : "30"}));
}

TEST_P(Anomaly, G2AntiDependencyCycles) {
  int key = 2;
  for (const char* condition : {"v % 3 = 0", "v BETWEEN 30 AND 39", "k > 2"}) {
    SCOPED_TRACE(condition);
    for (Connection* connection : {&conn, &other}) {
      EXPECT_EQ(rowsOf(*connection, std::string("SELECT k FROM t WHERE ") + condition), Lines{});
      connection->execute("INSERT INTO t VALUES (?, 33)", ++key);
    }
    EXPECT_TRUE(commits(conn));
    EXPECT_EQ(commits(other), !isSerializable());
    given("DELETE FROM t WHERE k > 2");
  }
}

TEST_P(Anomaly, G2WithAReadOnlyTransaction) {
  EXPECT_EQ(rows("SELECT v FROM t ORDER BY k"), (Lines{"10", "20"}));
  EXPECT_TRUE(commits(other, "UPDATE t SET v = v + 5 WHERE k = 2"));
  EXPECT_EQ(rowsOf(third, "SELECT v FROM t ORDER BY k"), (Lines{"10", "25"}));
  EXPECT_TRUE(commits(third));
  EXPECT_EQ(commits(conn, "UPDATE t SET v = 0 WHERE k = 1"), !isSerializable());
}

TEST_P(Anomaly, TransactionsOnDifferentRowsNeverConflict) {
  conn.execute("UPDATE t SET v = v + 1 WHERE k = 1");
  other.execute("UPDATE t SET v = v + 1 WHERE k = 2");
  third.execute("INSERT INTO t SELECT 3, COUNT(*) FROM t WHERE v BETWEEN 100 AND 200");
  EXPECT_TRUE(commits(conn) && commits(other) && commits(third));
}

std::string nameOfLevel(const testing::TestParamInfo<Isolation>& test) {
  return std::array{"ReadCommitted", "RepeatableRead", "Serializable"}.at(test.index);
}

INSTANTIATE_TEST_SUITE_P(Each, Anomaly,
                         testing::Values(Isolation::ReadCommitted, Isolation::RepeatableRead,
                                         Isolation::Serializable),
                         nameOfLevel);

}  // namespace
}  // namespace bennu::test
