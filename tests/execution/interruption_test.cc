// Tests timeouts and cancellation. Each test stops an execution that is known to be unfinished, so
// no test depends on a race.
#include "support/database_test.h"

#include <thread>

namespace bennu::test {
namespace {

using namespace std::chrono_literals;

class Interruption : public DatabaseTest {
 protected:
  Interruption() { givenNumbers(rowCount); }

  static constexpr std::size_t rowCount = 20'000;  // This is enough rows for many batches.
  PreparedStatement scan = conn.prepareStatement("SELECT n FROM numbers");
};

TEST_F(Interruption, ATimeoutCoversTheReadingOfRows) {
  const auto readSlowly = [&] {
    ResultSet result = scan.executeQuery();
    std::this_thread::sleep_for(50ms);
    return rowsOf(result);
  };
  scan.setQueryTimeout(5ms);
  EXPECT_SQL_ERROR(6000, readSlowly());

  scan.setQueryTimeout(0s);
  EXPECT_EQ(readSlowly().size(), rowCount);
}

TEST_F(Interruption, TheLongestTimeoutIsNeverReached) {
  scan.setQueryTimeout(std::chrono::nanoseconds::max());
  EXPECT_EQ(rowsOf(scan.executeQuery()).size(), rowCount);
}

TEST_F(Interruption, AWriteThatTimesOutChangesNothing) {
  conn.execute("UPSERT INTO numbers VALUES (0)");
  Statement statement = conn.createStatement();
  statement.setQueryTimeout(1ns);
  EXPECT_SQL_ERROR(6000, statement.executeUpdate("DELETE FROM numbers WHERE n % 2 = 0"));
  EXPECT_EQ(rows("SELECT n FROM numbers").size(), rowCount + 1);
}

TEST_F(Interruption, AnotherThreadCanCancelARun) {
  ResultSet result = scan.executeQuery();
  ASSERT_TRUE(result.next());
  std::thread([&] { scan.cancel(); }).join();
  EXPECT_SQL_ERROR(6004, rowsOf(result));
  EXPECT_TRUE(result.isClosed());
  EXPECT_EQ(rowsOf(scan.executeQuery()).size(), rowCount);
}

TEST_F(Interruption, CancelTouchesNeitherLaterRunsNorOtherStatements) {
  ResultSet other = conn.createStatement().executeQuery("SELECT n FROM numbers");
  scan.cancel();
  EXPECT_EQ(rowsOf(scan.executeQuery()).size(), rowCount);
  EXPECT_EQ(rowsOf(other).size(), rowCount);
}

}  // namespace
}  // namespace bennu::test
