// Tests that a query returns the same rows as a plain scan and filter, whatever the key, the salt,
// the indexes, the guideposts and the pending writes.
#include <fmt/format.h>

#include <string>

#include "support/database_test.h"
#include "support/seeds.h"
#include "support/twin_trial.h"

namespace bennu::test {
namespace {

class QueryTrial {
 public:
  QueryTrial(std::uint64_t seed, int spread) : twins_(seed, spread), spread_(spread) {}

  void run(int queries) {
    runAll(twins_.createTables());
    runAll(twins_.upsert(10 * spread_));
    connection_.commit();
    for (int i = 0; i < queries && !testing::Test::HasFailure(); ++i) {
      if (twins_.oneIn(6)) change();
      compare(twins_.query());
    }
  }

 private:
  void runAll(const std::vector<std::string>& statements) {
    for (const std::string& sql : statements) {
      constexpr std::size_t longestShown = 600;
      history_ += sql.substr(0, longestShown) + ";\n";
      connection_.execute(sql);
    }
  }

  void change() {
    switch (twins_.below(9)) {
      case 0: return runAll({"COMMIT"});
      case 1: return runAll({"ROLLBACK"});
      case 2: return runAll({"COMMIT", "UPDATE STATISTICS subject"});
      case 3: return runAll({twins_.createIndex()});
      case 4:
      case 5: return runAll(twins_.upsert(1 + static_cast<int>(twins_.below(20))));
      default: break;
    }
    const bool alters = twins_.oneIn(5);
    const std::string sql = alters ? twins_.alter() : twins_.updateOrDelete();
    history_ += sql + ";\n";
    EXPECT_EQ(connection_.execute(onTable(sql, "subject")),
              connection_.execute(onTable(sql, "oracle")))
        << history_;
    if (alters) runAll({"COMMIT"});
  }

  void compare(const TwinTables::Query& query) {
    EXPECT_EQ(answerOf(connection_, onTable(query.sql, "subject"), query.isOrdered),
              answerOf(connection_, onTable(query.sql, "oracle"), query.isOrdered))
        << history_ << query.sql;
  }

  TwinTables twins_;
  int spread_;
  Connection connection_ = DriverManager::getConnection("bennu::memory:;Threads=3");
  std::string history_;
};

void runTrials(std::uint64_t count, int spread, int queries) {
  forEachSeed(count, [&](std::uint64_t seed) { QueryTrial(seed, spread).run(queries); });
  fmt::println("{} queries", count * queries);
}

TEST(RandomQueries, AgreeWithAPlainScanOnSmallTables) { runTrials(150, 8, 120); }

TEST(RandomQueries, AgreeWithAPlainScanOnTablesThatAreScannedInParallel) { runTrials(8, 1500, 80); }

}  // namespace
}  // namespace bennu::test
