#include <gmock/gmock.h>

#include "support/database_test.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class ChangeStreams : public DatabaseTest {
 protected:
  ChangeStreams() {
    given(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, a VARCHAR, f.b DECIMAL(3, 1)); UPSERT INTO t "
        "VALUES (1, 'old', 1)");
    given("CREATE CDC c ON t INCLUDE (PRE, POST)");
  }
};

TEST_F(ChangeStreams, ShowTheChosenImages) {
  given("UPSERT INTO t (k, a) VALUES (1, NULL)");
  given("DELETE FROM t");
  EXPECT_THAT(
      rows("SELECT k, \"CDC JSON\" FROM c"),
      ElementsAre(
          R"(1|{"event_type":"upsert","pre_image":{"A":"old","F.B":1.0},"post_image":{"F.B":1.0}})",
          R"(1|{"event_type":"delete","pre_image":{"F.B":1.0},"post_image":{}})"));
  EXPECT_THAT(rows("SELECT /*+ CDC_INCLUDE(CHANGE) */ \"CDC JSON\" FROM c LIMIT 1"),
              ElementsAre(R"({"event_type":"upsert","change_image":{"A":null}})"));
  EXPECT_THAT(
      rows("SELECT COUNT(*) FROM c WHERE PHOENIX_ROW_TIMESTAMP() BETWEEN NOW() - 1 AND NOW()"),
      ElementsAre("2"));
}

TEST_F(ChangeStreams, HaveOnlyWhatWasCommitted) {
  conn.execute("UPSERT INTO t VALUES (2, 'undone', 0)");
  conn.rollback();
  given("DELETE FROM t WHERE k = 7; UPSERT INTO t VALUES (1, 'x', 0) ON DUPLICATE KEY IGNORE");
  EXPECT_THAT(rows("SELECT * FROM c"), IsEmpty());
}

TEST_F(ChangeStreams, FollowTheKeyOfTheirTableAndGoOnAfterAReopening) {
  given("UPDATE t SET k = 2");
  given("ALTER TABLE t ADD part VARCHAR PRIMARY KEY; ALTER TABLE t RENAME COLUMN k TO id");
  conn.close();
  database.close();
  conn = DriverManager::getConnection(directory.url());
  given("UPSERT INTO t (id, part) VALUES (3, 'p')");
  EXPECT_THAT(
      rows("SELECT cdc_position, id, part, JSON_VALUE(\"CDC JSON\", '$.event_type') FROM c"),
      ElementsAre("1|1|NULL|delete", "2|2|NULL|upsert", "3|3|p|upsert"));
  EXPECT_THAT(rows("CHECK DATABASE"), IsEmpty());
}

TEST_F(ChangeStreams, ChangeOnlyWithTheirTable) {
  EXPECT_SQL_ERROR(10963, conn.execute("CREATE CDC d ON t"));
  EXPECT_SQL_ERROR(505, conn.execute("DELETE FROM c"));
  EXPECT_SQL_ERROR(505, conn.execute("CREATE INDEX i ON c (k)"));
  EXPECT_SQL_ERROR(1010, conn.execute("TRUNCATE TABLE t"));
  given("DROP CDC c ON t; UPSERT INTO t (k) VALUES (5)");
  given("CREATE CDC c ON t");
  EXPECT_THAT(rows("SELECT * FROM c"), IsEmpty());
  given("DROP TABLE t");
  EXPECT_SQL_ERROR(1012, rows("SELECT * FROM c"));
}

TEST_F(ChangeStreams, PositionsRiseWhenAStreamIsMadeAgain) {
  given("CREATE TABLE again (k INTEGER PRIMARY KEY)");
  std::int64_t last = 0;
  for (int round = 0; round < 3; ++round) {
    given("CREATE CDC log ON again");
    given("UPSERT INTO again VALUES (1), (2)");
    EXPECT_GT(firstRow("SELECT MIN(cdc_position) FROM log").getLong(1), last);
    last = firstRow("SELECT MAX(cdc_position) FROM log").getLong(1);
    given("DROP CDC log ON again");
  }
}

}  // namespace
}  // namespace bennu::test
