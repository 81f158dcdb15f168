// Tests which handles keep which others alive, and how a closed handle behaves.
#include "support/database_test.h"

#include <utility>

namespace bennu::test {
namespace {

class Handles : public DatabaseTest {
 protected:
  Handles() { givenNumbers(3); }

  static constexpr std::string_view select = "SELECT n FROM numbers ORDER BY n";
};

TEST_F(Handles, AResultSetOutlivesItsStatementHandle) {
  ResultSet plain = conn.createStatement().executeQuery(select);
  ResultSet prepared = conn.prepareStatement(select).executeQuery();
  EXPECT_EQ(rowsOf(plain), (Lines{"1", "2", "3"}));
  EXPECT_EQ(rowsOf(prepared), (Lines{"1", "2", "3"}));
}

TEST_F(Handles, RunningAStatementAgainClosesItsResultSet) {
  PreparedStatement statement = conn.prepareStatement(select);
  ResultSet first = statement.executeQuery();
  ResultSet second = statement.executeQuery();
  EXPECT_TRUE(first.isClosed());
  EXPECT_SQL_ERROR(1101, first.next());

  first.close();  // This must not affect the later execution.
  EXPECT_EQ(rowsOf(second), (Lines{"1", "2", "3"}));
}

TEST_F(Handles, ClosingAResultSetLeavesItsStatementUsable) {
  Statement statement = conn.createStatement();
  ResultSet result = statement.executeQuery(select);
  ASSERT_TRUE(result.next());
  result.close();
  result.close();
  EXPECT_SQL_ERROR(1101, result.getInt(1));
  EXPECT_EQ(rowsOf(statement.executeQuery(select)).size(), 3U);
}

TEST_F(Handles, ClosingAStatementClosesItsResultSet) {
  Statement statement = conn.createStatement();
  ResultSet result = statement.executeQuery(select);
  statement.close();
  statement.close();
  EXPECT_TRUE(statement.isClosed());
  EXPECT_TRUE(result.isClosed());
  EXPECT_ANY_SQL_ERROR(statement.execute(select));
  EXPECT_ANY_SQL_ERROR(result.next());
}

TEST_F(Handles, ClosingAConnectionClosesAllItsHandles) {
  PreparedStatement statement = conn.prepareStatement(select);
  ResultSet result = firstRow(select);
  const DatabaseMetaData metaData = conn.getMetaData();
  conn.close();
  conn.close();

  EXPECT_TRUE(conn.isClosed());
  EXPECT_TRUE(statement.isClosed());
  EXPECT_TRUE(result.isClosed());
  EXPECT_SQL_ERROR(1111, conn.createStatement());
  EXPECT_SQL_ERROR(1111, conn.commit());
  EXPECT_SQL_ERROR(1111, metaData.getTables());
  EXPECT_ANY_SQL_ERROR(statement.executeQuery());
  EXPECT_ANY_SQL_ERROR(result.getInt(1));
}

TEST_F(Handles, NothingDanglesWhenTheConnectionIsDestroyed) {
  std::optional<Connection> other = database.connect();
  Statement statement = other->createStatement();
  ResultSet result = statement.executeQuery(select);
  other.reset();
  EXPECT_ANY_SQL_ERROR(result.next());
  EXPECT_ANY_SQL_ERROR(statement.execute(select));
}

TEST_F(Handles, ClosingAConnectionRollsBack) {
  conn.execute("DELETE FROM numbers");
  conn.close();
  EXPECT_EQ(committedRows(select).size(), 3U);
}

TEST_F(Handles, AssigningToAConnectionClosesTheOldOne) {
  conn.execute("DELETE FROM numbers");
  const Statement old = conn.createStatement();
  conn = database.connect();
  EXPECT_TRUE(old.isClosed());
  EXPECT_EQ(rows(select).size(), 3U);
}

// NOLINTBEGIN(bugprone-use-after-move): what happens then is the contract under test.
TEST_F(Handles, AMovedFromHandleIsClosedAndItsSuccessorGoesOn) {
  Statement statement = conn.createStatement();
  ResultSet result = statement.executeQuery(select);
  ASSERT_TRUE(result.next());

  const Connection newConnection = std::move(conn);
  const Statement newStatement = std::move(statement);
  ResultSet newResult = std::move(result);

  EXPECT_TRUE(conn.isClosed());
  EXPECT_TRUE(statement.isClosed());
  EXPECT_TRUE(result.isClosed());
  EXPECT_ANY_SQL_ERROR(conn.commit());
  EXPECT_ANY_SQL_ERROR(statement.execute(select));
  EXPECT_ANY_SQL_ERROR(result.next());
  EXPECT_EQ(rowsOf(newResult), (Lines{"2", "3"}));
}
// NOLINTEND(bugprone-use-after-move)

TEST_F(Handles, ConnectionsOutliveTheDatabaseHandle) {
  database.close();
  database.close();
  EXPECT_ANY_SQL_ERROR(database.connect());
  EXPECT_EQ(rows(select).size(), 3U);
}

}  // namespace
}  // namespace bennu::test
