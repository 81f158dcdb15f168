// Tests that a covering index returns the same rows as its table under random writes.
#include "support/database_test.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

namespace bennu::test {
namespace {

// The parameter is the number of salt buckets.
class CoveringIndex : public DatabaseTest, public testing::WithParamInterface<int> {
 protected:
  CoveringIndex() {
    given(fmt::format(
        "CREATE TABLE item (id INTEGER PRIMARY KEY, kind INTEGER, price INTEGER, note VARCHAR) "
        "SALT_BUCKETS = {}",
        GetParam()));
  }

  int below(int limit) { return static_cast<int>(random() % limit); }

  // There are few keys and few kinds, so that writes keep hitting the same rows and index entries.
  void writeAtRandom() {
    const int id = below(30);
    const std::optional<int> kind = below(5) == 0 ? std::nullopt : std::optional(below(5));
    switch (below(7)) {
      case 0: conn.execute("UPSERT INTO item (id, kind) VALUES (?, ?)", id, kind); break;
      case 1: conn.execute("UPSERT INTO item (id, price) VALUES (?, ?)", id, below(99)); break;
      case 2: conn.execute("UPSERT INTO item (id, note) VALUES (?, 'touched')", id); break;
      case 3: conn.execute("UPDATE item SET kind = (kind + 1) % 5 WHERE kind >= ?", kind); break;
      case 4: conn.execute("DELETE FROM item WHERE kind = ? AND id > ?", kind, id); break;
      default: conn.execute("UPSERT INTO item VALUES (?, ?, ?, 'new')", id, kind, below(99));
    }
  }

  void expectAgreement() {
    for (const char* rest :
         {"WHERE kind = 2 ORDER BY id", "WHERE kind IS NULL ORDER BY id",
          "WHERE kind > 0 ORDER BY kind DESC, id",
          "WHERE kind IN (0, 3) AND price < 50 ORDER BY kind, id DESC LIMIT 4"}) {
      const std::string byIndex = fmt::format("SELECT id, kind, price FROM item {}", rest);
      const std::string byTable =
          fmt::format("SELECT /*+ NO_INDEX */ id, kind, price FROM item {}", rest);
      ASSERT_THAT(planOf(conn, byIndex), testing::HasSubstr("OVER BY_KIND")) << rest;
      ASSERT_THAT(planOf(conn, byTable), testing::HasSubstr("OVER ITEM")) << rest;
      ASSERT_EQ(rows(byIndex), rows(byTable)) << rest;
    }
  }

  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
  std::mt19937 random{1};
};

TEST_P(CoveringIndex, AgreesWithItsTableThroughPendingWritesCommitsAndRollbacks) {
  for (int step = 0; step < 30; ++step) writeAtRandom();
  conn.commit();
  given("CREATE INDEX by_kind ON item (kind DESC) INCLUDE (price)");

  for (int step = 0; step < 300; ++step) {
    ASSERT_NO_FATAL_FAILURE(expectAgreement()) << "before step " << step;
    switch (below(12)) {
      case 0: conn.rollback(); break;
      case 1:
      case 2: conn.commit(); break;
      default: writeAtRandom();
    }
  }
}

INSTANTIATE_TEST_SUITE_P(SaltBuckets, CoveringIndex, testing::Values(0, 4));

}  // namespace
}  // namespace bennu::test
