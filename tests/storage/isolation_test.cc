// Tests each classic anomaly at each isolation level, whether the manual rules it out or allows it.
#include <gmock/gmock.h>

#include "support/database_test.h"

namespace bennu::test {
namespace {

class Anomaly : public DatabaseTest, public testing::WithParamInterface<Isolation> {
 protected:
  Anomaly() {
    given(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER); CREATE INDEX by_v ON t (v); INSERT "
        "INTO t VALUES (1, 10), (2, 20)");
    conn.setTransactionIsolation(GetParam());
    other.setTransactionIsolation(GetParam());
  }

  static bool isRepeatable() { return GetParam() == Isolation::RepeatableRead; }
  static void set(Connection& connection, int key, int value) {
    connection.execute("UPSERT INTO t VALUES (?, ?)", key, value);
  }
  std::string valueAt(int key) {
    return rows("SELECT v FROM t WHERE k = " + std::to_string(key)).at(0);
  }
  [[nodiscard]] Lines stored() const { return committedRows("SELECT v FROM t ORDER BY k"); }

  // Commits, and returns false if the commit fails with a conflict error (523).
  static bool commits(Connection& connection) {
    const std::optional<SQLException> error = SQL_ERROR_OF(connection.commit());
    EXPECT_TRUE(!error || isError(error, 523));
    return !error;
  }

  Connection other = database.connect();
};

TEST_P(Anomaly, NoDirtyWrite) {
  set(conn, 1, 11);
  set(other, 1, 12);
  set(other, 2, 22);
  set(conn, 2, 21);
  conn.commit();
  EXPECT_EQ(commits(other), !isRepeatable());
  EXPECT_EQ(stored(), isRepeatable() ? (Lines{"11", "21"}) : (Lines{"12", "22"}));
}

TEST_P(Anomaly, NoReadOfWhatIsRolledBackOrReplacedBeforeTheCommit) {
  set(other, 1, 99);
  EXPECT_EQ(valueAt(1), "10");
  other.rollback();
  EXPECT_EQ(valueAt(1), "10");
  set(other, 1, 98);
  set(other, 1, 11);
  other.commit();
  EXPECT_EQ(valueAt(1), isRepeatable() ? "10" : "11");
}

TEST_P(Anomaly, NoCircleOfReads) {
  set(conn, 1, 11);
  set(other, 2, 22);
  EXPECT_EQ(valueAt(2), "20");
  EXPECT_EQ(rowsOf(other, "SELECT v FROM t WHERE k = 1"), Lines{"10"});
  EXPECT_TRUE(commits(conn) && commits(other));
}

TEST_P(Anomaly, NoLostUpdate) {
  for (Connection* connection : {&conn, &other})
    connection->execute("UPDATE t SET v = v + 1 WHERE k = 1");
  conn.commit();
  EXPECT_FALSE(commits(other));
  EXPECT_EQ(stored(), (Lines{"11", "20"}));
}

TEST_P(Anomaly, AValueReadAndWrittenBackIsSafeOnlyUnderRepeatableRead) {
  const int read = std::stoi(valueAt(1));
  set(other, 1, 50);
  other.commit();
  set(conn, 1, read + 1);
  EXPECT_EQ(commits(conn), !isRepeatable());
}

TEST_P(Anomaly, ReadSkewOnlyUnderReadCommitted) {
  EXPECT_EQ(valueAt(1), "10");
  set(other, 1, 5);
  set(other, 2, 25);
  other.commit();
  EXPECT_EQ(valueAt(2), isRepeatable() ? "20" : "25");
}

TEST_P(Anomaly, PhantomsOnlyUnderReadCommitted) {
  const std::string sql = "SELECT COUNT(*) FROM t WHERE v >= 20";
  EXPECT_EQ(rows(sql), Lines{"1"});
  set(other, 3, 30);
  other.commit();
  EXPECT_EQ(rows(sql), Lines{isRepeatable() ? "1" : "2"});
}

TEST_P(Anomaly, WriteSkewUnlessBothWriteOneRow) {
  conn.execute("UPDATE t SET v = (SELECT SUM(v) FROM t) WHERE k = 1");
  other.execute("UPDATE t SET v = (SELECT SUM(v) FROM t) WHERE k = 2");
  EXPECT_TRUE(commits(conn) && commits(other));
  EXPECT_EQ(stored(), (Lines{"30", "30"}));

  conn.execute("UPDATE t SET v = CASE k WHEN 1 THEN 0 ELSE v END");
  other.execute("UPDATE t SET v = CASE k WHEN 2 THEN 0 ELSE v END");
  conn.commit();
  EXPECT_FALSE(commits(other));
}

INSTANTIATE_TEST_SUITE_P(Each, Anomaly,
                         testing::Values(Isolation::ReadCommitted, Isolation::RepeatableRead),
                         [](const auto& test) {
                           return test.index == 0 ? "ReadCommitted" : "RepeatableRead";
                         });

}  // namespace
}  // namespace bennu::test
