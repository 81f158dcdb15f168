// Tests transactions that are several times the size of MemoryLimit.
#include <gmock/gmock.h>

#include "support/sealed_test.h"
#include "support/sql_errors.h"

namespace bennu::test {
namespace {

class LargeTransaction : public SealedTest {
 protected:
  LargeTransaction() : SealedTest(";MemoryLimit=4MB") {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER, u INTEGER UNIQUE, pad VARCHAR)");
    run("CREATE INDEX by_v ON t (v)");
    run("BEGIN");
    run("INSERT INTO t SELECT n, n % 1000, -n, RPAD('', 200, 'x') FROM numbers WHERE n < 50000");
  }

  static constexpr std::string_view totals = "SELECT COUNT(*), SUM(v) FROM t";
};

TEST_F(LargeTransaction, ReadsItsOwnWritesAndCommits) {
  EXPECT_EQ(run("UPDATE t SET v = v + 1 WHERE k % 2 = 0"), 25'000);
  EXPECT_EQ(run("DELETE FROM t WHERE k >= 40000"), 10'000);
  EXPECT_ANY_SQL_ERROR(run("INSERT INTO t VALUES (-1, 0, -7, '')"));
  EXPECT_EQ(rows("SELECT /*+ INDEX(t by_v) */ COUNT(*) FROM t WHERE v = 7"), Lines{"80"});
  EXPECT_EQ(rows("SELECT k FROM t WHERE u = -39999"), Lines{"39999"});
  Connection onlooker = connect();
  EXPECT_EQ(rowsOf(onlooker, totals), Lines{"0|NULL"});
  run("COMMIT");
  EXPECT_EQ(rowsOf(onlooker, totals), Lines{"40000|20000000"});
  EXPECT_EQ(rows("CHECK DATABASE"), Lines{});
}

TEST_F(LargeTransaction, UndoesSpilledSavepointsAndStatements) {
  run("SAVEPOINT s");
  run("UPSERT INTO t SELECT n, 1, -n, RPAD('', 200, 'y') FROM numbers");
  EXPECT_EQ(rows(totals), Lines{"100000|100000"});
  run("ROLLBACK TO s");
  EXPECT_SQL_ERROR(202, run("UPDATE t SET v = 1 / (49999 - k)"));
  EXPECT_EQ(rows(totals), Lines{"50000|24975000"});
  EXPECT_EQ(rows("SELECT /*+ INDEX(t by_v) */ COUNT(*) FROM t WHERE v = 1"), Lines{"50"});
  run("ROLLBACK");
  EXPECT_EQ(rows(totals), Lines{"0|NULL"});
}

TEST_F(LargeTransaction, ReusesTheUniqueValuesOfRowsThatItExpires) {
  run("ROLLBACK");
  run("CREATE TABLE brief (k INTEGER PRIMARY KEY, u INTEGER UNIQUE, pad VARCHAR) "
      "TTL = 'LENGTH(pad) = 400'");
  run("INSERT INTO brief SELECT n, n, 'y' FROM numbers WHERE n < 30000");
  run("BEGIN");
  run("UPDATE brief SET pad = RPAD('', 400, 'x') WHERE k % 2 = 0");
  run("INSERT INTO brief SELECT -1 - n, n, 'y' FROM numbers WHERE n < 30000 AND n % 4 = 0");
  run("COMMIT");
  EXPECT_EQ(rows("SELECT COUNT(*), COUNT(DISTINCT u) FROM brief"), Lines{"22500|22500"});
  EXPECT_SQL_ERROR(218, run("UPSERT INTO brief SELECT n, n, RPAD('', 399, 'y') FROM numbers"));
  EXPECT_EQ(rows("CHECK TABLE brief"), Lines{});
}

TEST_F(LargeTransaction, KeepsItsLocks) {
  Connection other = connect();
  other.setLockTimeout(std::chrono::milliseconds(10));
  EXPECT_SQL_ERROR(9012, other.execute("INSERT INTO t (k) VALUES (5)"));
  EXPECT_SQL_ERROR(9012, other.execute("INSERT INTO t (k, u) VALUES (-1, -5)"));
  EXPECT_EQ(other.execute("INSERT INTO t (k, u) VALUES (-1, 5)"), 1);
  run("COMMIT");
  EXPECT_EQ(other.execute("DELETE FROM t WHERE k <= 5"), 7);
}

TEST_F(LargeTransaction, BuildsAnIndexAndRewritesItsTable) {
  run("CREATE UNIQUE INDEX by_both ON t (v, k)");
  run("ALTER TABLE t ALTER COLUMN v TYPE BIGINT USING v * 2");
  run("UPDATE t SET k = k + 1");
  run("COMMIT");
  reopen();
  EXPECT_EQ(rows("SELECT MIN(k), COUNT(*), SUM(v) FROM t"), Lines{"1|50000|49950000"});
  EXPECT_EQ(rows("CHECK DATABASE"), Lines{});
}

}  // namespace
}  // namespace bennu::test
