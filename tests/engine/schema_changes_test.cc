// Tests DDL while transactions are open and statements are prepared.
#include "support/database_test.h"

#include <gmock/gmock.h>

namespace bennu::test {
namespace {

class SchemaChanges : public DatabaseTest {
 protected:
  SchemaChanges() {
    given("CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR); UPSERT INTO t VALUES (1, 'a')");
  }

  Connection other = database.connect({{"AutoCommit", "true"}});
};

TEST_F(SchemaChanges, JoinTheWritesThatArePending) {
  conn.execute("UPSERT INTO t VALUES (2, 'b')");
  conn.execute("ALTER TABLE t ADD w INTEGER DEFAULT 7");
  EXPECT_EQ(rows("SELECT * FROM t ORDER BY k"), (Lines{"1|a|7", "2|b|7"}));
  conn.rollback();
  EXPECT_EQ(committedRows("SELECT * FROM t"), Lines{"1|a"});
  conn.execute("ALTER TABLE t ADD w INTEGER DEFAULT 7");
  EXPECT_EQ(committedRows("SELECT * FROM t"), Lines{"1|a|7"});
}

TEST_F(SchemaChanges, ACommitUsesTheCurrentColumns) {
  conn.execute("UPSERT INTO t VALUES (2, 'b')");
  other.execute("ALTER TABLE t DROP COLUMN v");
  other.execute("ALTER TABLE t ADD v INTEGER");
  conn.commit();
  EXPECT_EQ(committedRows("SELECT * FROM t ORDER BY k"), (Lines{"1|NULL", "2|NULL"}));
}

TEST_F(SchemaChanges, ACommitKeepsUpAnIndexMadeSinceItsWrites) {
  conn.execute("UPSERT INTO t VALUES (1, 'b'), (2, 'b')");
  other.execute("CREATE INDEX by_v ON t (v)");
  const std::string_view sql = "SELECT v, k FROM t WHERE v >= 'a' ORDER BY v, k";
  EXPECT_THAT(planOf(conn, sql), testing::HasSubstr("OVER BY_V"));
  EXPECT_EQ(rows(sql), (Lines{"b|1", "b|2"}));
  conn.commit();
  EXPECT_EQ(committedRows(sql), (Lines{"b|1", "b|2"}));
}

TEST_F(SchemaChanges, ACommitToADroppedTableFailsWhole) {
  givenNumbers(0);
  conn.execute("UPSERT INTO numbers VALUES (1)");
  conn.execute("UPSERT INTO t VALUES (2, 'b')");
  other.execute("DROP TABLE t");
  other.execute("CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR)");
  EXPECT_SQL_ERROR(301, conn.commit());
  EXPECT_EQ(rows("SELECT * FROM numbers"), Lines{});
  EXPECT_EQ(rows("SELECT * FROM t"), Lines{});
}

TEST_F(SchemaChanges, APreparedQueryPlansAgain) {
  PreparedStatement select = conn.prepareStatement("SELECT * FROM t WHERE v = 'a'");
  EXPECT_EQ(rowsOf(select.executeQuery()), Lines{"1|a"});
  other.execute("CREATE INDEX by_v ON t (v)");
  EXPECT_EQ(rowsOf(select.executeQuery()), Lines{"1|a"});
  other.execute("DROP INDEX by_v ON t");
  other.execute("ALTER TABLE t ADD w INTEGER");
  EXPECT_EQ(rowsOf(select.executeQuery()), Lines{"1|a|NULL"});
  other.execute("TRUNCATE TABLE t");
  EXPECT_EQ(rowsOf(select.executeQuery()), Lines{});
  other.execute("ALTER TABLE t DROP COLUMN v");
  EXPECT_SQL_ERROR(504, select.executeQuery());
  other.execute("DROP TABLE t");
  EXPECT_SQL_ERROR(1012, select.executeQuery());
}

TEST_F(SchemaChanges, APreparedUpsertFollowsATableThatIsMadeAnew) {
  conn.setAutoCommit(true);
  PreparedStatement put = conn.prepareStatement("UPSERT INTO t (k, v) VALUES (?, 'x')");
  put.setInt(1, 5);
  put.executeUpdate();
  other.execute("DROP TABLE t");
  other.execute("CREATE TABLE t (v VARCHAR, k BIGINT PRIMARY KEY DESC) SALT_BUCKETS = 2");
  put.executeUpdate();
  EXPECT_EQ(committedRows("SELECT * FROM t WHERE k = 5"), Lines{"x|5"});
}

TEST_F(SchemaChanges, TheSameTextMeansAnotherTableAfterUse) {
  EXPECT_EQ(rows("SELECT * FROM t"), Lines{"1|a"});
  given("CREATE SCHEMA s; CREATE TABLE s.t (k INTEGER PRIMARY KEY); USE s");
  EXPECT_EQ(rows("SELECT * FROM t"), Lines{});
  EXPECT_EQ(committedRows("SELECT * FROM t"), Lines{"1|a"});
}

}  // namespace
}  // namespace bennu::test
