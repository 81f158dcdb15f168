#include "support/database_test.h"

#include <gmock/gmock.h>

namespace bennu::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Appending : public DatabaseTest {
 protected:
  Appending() {
    given(
        "CREATE TABLE track (device VARCHAR(4) NOT NULL, n INTEGER NOT NULL, speed DECIMAL(4, 1) "
        "DEFAULT 7 CHECK (speed >= 0), PRIMARY KEY (device, n)); CREATE INDEX by_speed ON track "
        "(speed)");
  }
};

TEST_F(Appending, BelongsToTheTransaction) {
  Appender track(conn, "track");
  track.appendRow("a", 1, 2.25);
  track.appendRow("a", 2, std::nullopt);
  EXPECT_TRUE(conn.hasUncommittedWork());
  EXPECT_THAT(rows("SELECT * FROM track"), ElementsAre("a|1|2.3", "a|2|NULL"));
  EXPECT_THAT(committedRows("SELECT * FROM track"), IsEmpty());
  conn.commit();
  track.appendRow("b", 1, 0);
  conn.rollback();
  track.appendRow("c", 1, Decimal("9.5"));
  conn.commit();
  EXPECT_THAT(committedRows("SELECT device FROM track WHERE speed > 0 ORDER BY speed"),
              ElementsAre("a", "c"));
}

TEST_F(Appending, FillsTheColumnsThatAreLeftOutWithDefaults) {
  conn.setAutoCommit(true);
  {
    Appender track(conn, "Track", {"N", "device"});
    track.set(1, 5);
    track.set(2, "x");
    track.endRow();
  }
  EXPECT_THAT(committedRows("SELECT * FROM track"), ElementsAre("x|5|7.0"));
}

TEST_F(Appending, LeavesOutOnlyTheRowThatDoesNotFit) {
  Appender track(conn, "track");
  track.appendRow("a", 1, 1);
  EXPECT_ANY_SQL_ERROR(track.appendRow("too long", 2, 1));
  EXPECT_ANY_SQL_ERROR(track.appendRow("a", std::nullopt, 1));
  EXPECT_ANY_SQL_ERROR(track.appendRow("a", 3, 1e9));
  EXPECT_SQL_ERROR(1020, track.appendRow("a", 4));
  track.set(1, "a");
  EXPECT_SQL_ERROR(2004, track.endRow());
  track.appendRow("a", 5, 1);
  conn.commit();
  EXPECT_THAT(rows("SELECT n FROM track"), ElementsAre("1", "5"));
}

TEST_F(Appending, ReportsABrokenConstraintEvenAfterItHasGone) {
  Appender(conn, "track").appendRow("a", 1, -1);
  EXPECT_SQL_ERROR(218, conn.commit());
  EXPECT_THAT(rows("SELECT * FROM track"), IsEmpty());
}

TEST_F(Appending, RefusesUnknownNamesAndAClosedConnection) {
  EXPECT_SQL_ERROR(1012, Appender(conn, "track; DROP TABLE track"));
  EXPECT_SQL_ERROR(504, Appender(conn, "track", {"colour"}));
  Appender track(conn, "track");
  conn.close();
  EXPECT_ANY_SQL_ERROR(track.appendRow("a", 1, 1));
}

TEST_F(Appending, StoresManyBatches) {
  given("CREATE TABLE note (n INTEGER PRIMARY KEY, words VARCHAR)");
  Appender note(conn, "note");
  for (int n = 1; n <= 40'000; ++n) note.appendRow(n, std::string(1000, 'x'));
  conn.commit();
  EXPECT_THAT(committedRows("SELECT COUNT(*), SUM(LENGTH(words)) FROM note"),
              ElementsAre("40000|40000000"));
}

}  // namespace
}  // namespace bennu::test
