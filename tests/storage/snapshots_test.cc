// Tests that a result set returns the rows as of its statement's execution, whatever happens later.
#include "support/database_test.h"

namespace bennu::test {
namespace {

class OpenResult : public DatabaseTest {
 protected:
  // The result covers the stored rows, minus one pending delete and plus one pending upsert.
  OpenResult() {
    givenNumbers(10'000);
    conn.execute("DELETE FROM numbers WHERE n = 9000");
    conn.execute("UPSERT INTO numbers VALUES (20000)");
    expected = rows(select);
    result = conn.createStatement().executeQuery(select);
  }

  static constexpr std::string_view select = "SELECT n FROM numbers ORDER BY n";
  Lines expected;
  std::optional<ResultSet> result;
};

TEST_F(OpenResult, SurvivesLaterWrites) {
  conn.execute("DELETE FROM numbers WHERE n > 5000");
  conn.execute("UPSERT INTO numbers VALUES (9000), (30000)");
  EXPECT_EQ(rowsOf(*result), expected);
}

TEST_F(OpenResult, SurvivesCommit) {
  conn.execute("DELETE FROM numbers");
  conn.commit();
  EXPECT_EQ(rowsOf(*result), expected);
}

TEST_F(OpenResult, SurvivesRollback) {
  conn.rollback();
  EXPECT_EQ(rowsOf(*result), expected);
}

TEST_F(OpenResult, SurvivesAnotherConnectionsCommit) {
  database.connect({{"AutoCommit", "true"}}).execute("DELETE FROM numbers WHERE n <> 9000");
  EXPECT_EQ(rowsOf(*result), expected);
}

TEST_F(OpenResult, SurvivesTruncateAndDrop) {
  conn.commit();
  Connection other = database.connect({{"AutoCommit", "true"}});
  other.execute("TRUNCATE TABLE numbers");
  other.execute("DROP TABLE numbers");
  EXPECT_EQ(rowsOf(*result), expected);
}

TEST_F(OpenResult, DoesNotSeeRowsWrittenWhileItIsRead) {
  PreparedStatement put = conn.prepareStatement("UPSERT INTO numbers VALUES (?)");
  Lines seen;
  while (seen.size() <= expected.size() && result->next()) {
    seen.push_back(result->getString(1));
    put.setInt(1, result->getInt(1) + 100'000);
    put.executeUpdate();
  }
  EXPECT_EQ(seen, expected);
}

}  // namespace
}  // namespace bennu::test
