// Tests that a query returns the same rows through every index as from the table, while several
// threads write, indexes are built and rebuilt, and the database is reopened.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <random>
#include <thread>

#include "support/result_text.h"
#include "support/seeds.h"
#include "support/sql_errors.h"
#include "support/temporary_directory.h"

namespace bennu::test {
namespace {

constexpr int keys = 1500;

struct IndexShape {
  std::string_view kind;
  std::string_view definition;
};

constexpr auto shapes = std::to_array<IndexShape>({
    {"", "(a) INCLUDE (b, s, u)"},
    {"", "(b DESC, a) SALT_BUCKETS = 2"},
    {"LOCAL", "(s, b)"},
    {"UNCOVERED", "(k DESC, s DESC) SALT_BUCKETS = 0"},
    {"", "(UPPER(s), a + b DESC) INCLUDE (u)"},
    {"", "(b) INCLUDE (a) WHERE a > 10"},
    {"UNIQUE", "(u)"},
    {"UNIQUE", "(s, u DESC) WHERE b IS NOT NULL"},
});

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  int below(int limit) { return static_cast<int>(random_() % limit); }
  std::string number(int limit) { return below(8) == 0 ? "NULL" : std::to_string(below(limit)); }
  std::string word() {
    constexpr auto words =
        std::to_array({"NULL", "''", "'ash'", "'Ash'", "'ashen'", "'elm'", "'oak'"});
    return words.at(below(words.size()));
  }

  std::string write() {
    const int key = below(keys);
    switch (below(7)) {
      case 0: return fmt::format("DELETE FROM t WHERE g = {} AND k = {}", key % 3, key);
      case 1:
        return fmt::format("UPSERT INTO t (g, k, a) VALUES ({}, {}, {})", key % 3, key, number(30));
      case 2:
        return fmt::format("UPDATE t SET b = a, s = {} WHERE a = {} AND b = {}", word(), below(30),
                           below(200));
      case 3:
        return fmt::format("UPDATE t SET k = k + {} WHERE u = {}", 3 * below(9), below(4 * keys));
      default:
        return fmt::format("UPSERT INTO t VALUES ({}, {}, {}, {}, {}, {})", key % 3, key,
                           number(30), number(200), word(), number(4 * keys));
    }
  }

  std::string test() {
    switch (below(9)) {
      case 0: return fmt::format("a = {}", below(30));
      case 1: return fmt::format("a > {}", below(30));
      case 2: return fmt::format("b BETWEEN {0} AND {0} + 3", below(200));
      case 3: return fmt::format("s = {}", word());
      case 4: return fmt::format("UPPER(s) = 'ASH' AND a + b < {}", below(40));
      case 5: return fmt::format("u IN ({}, {})", below(4 * keys), below(4 * keys));
      case 6: return fmt::format("k = {}", below(keys));
      case 7: return below(2) == 0 ? "b IS NULL" : "b IS NOT NULL";
      default: return fmt::format("({} OR {})", test(), test());
    }
  }

  // Returns the part of a random query that follows SELECT and the hint. The order of the query's
  // rows is fully determined.
  std::string query() {
    const std::string source = " FROM t WHERE " + test() + (below(2) == 0 ? " AND " + test() : "");
    switch (below(6)) {
      case 0: return "MIN(a), MAX(b)" + source;
      case 1: return "MAX(UPPER(s))" + source;
      case 2: return "a, COUNT(*), SUM(b)" + source + " GROUP BY a ORDER BY a";
      case 3: return "k, a + b" + source + " ORDER BY b DESC, a, g, k LIMIT 7";
      case 4: return "*" + source + " ORDER BY g, k LIMIT 5 OFFSET 2";
      default: return "*, UPPER(s)" + source + " ORDER BY a, g, k";
    }
  }

 private:
  std::mt19937_64 random_;
};

// Runs `sql`, and tolerates a unique violation (218) or a conflict (523).
void runAllowingRefusal(Connection& connection, const std::string& sql) {
  const auto error = SQL_ERROR_OF(connection.execute(sql));
  if (error && error->getErrorCode() != 218 && error->getErrorCode() != 523)
    ADD_FAILURE() << sql << '\n' << error->what();
}

void writeUntilStopped(const std::stop_token& stop, const std::string& url, std::uint64_t seed) {
  Dice dice(seed);
  Connection connection = DriverManager::getConnection(url);
  while (!stop.stop_requested()) {
    if (dice.below(2) == 0) runAllowingRefusal(connection, "BEGIN");
    for (int left = 1 + dice.below(4); left > 0; --left)
      runAllowingRefusal(connection, dice.write());
    runAllowingRefusal(connection, dice.below(8) == 0 ? "ROLLBACK" : "COMMIT");
    std::this_thread::sleep_for(std::chrono::microseconds(dice.below(300)));
  }
}

class IndexTrial {
 public:
  explicit IndexTrial(std::uint64_t seed) : dice_(seed), seed_(seed) {}

  void run() {
    {
      Connection connection = DriverManager::getConnection(url_);
      connection.execute(fmt::format(
          "CREATE TABLE t (g INTEGER NOT NULL, k INTEGER NOT NULL, a INTEGER, b INTEGER, "
          "s VARCHAR, u INTEGER, PRIMARY KEY (g, k)) SALT_BUCKETS = {}",
          dice_.below(4)));
      for (int key = 0; key < keys; ++key) {
        connection.execute(fmt::format("UPSERT INTO t VALUES ({}, {}, {}, {}, {}, {})", key % 3,
                                       key, dice_.number(30), dice_.number(200), dice_.word(),
                                       4 * key));
      }
      connection.execute("CREATE UNIQUE INDEX i6 ON t (u)");
    }
    for (int opening = 0; opening < 3 && !testing::Test::HasFailure(); ++opening) runOneOpening();
  }

 private:
  void runOneOpening() {
    Connection admin = DriverManager::getConnection(url_);
    Connection reader = DriverManager::getConnection(url_, {{"AutoCommit", "false"}});
    reader.setTransactionIsolation(Isolation::RepeatableRead);
    std::vector<std::jthread> writers;
    for (int i = 0; i < 3; ++i) writers.emplace_back(writeUntilStopped, url_, ++seed_ * 1000);

    for (int round = 0; round < 8 && !testing::Test::HasFailure(); ++round) {
      runAllowingRefusal(admin, change());
      // The reader's own pending rows must also be visible through every index.
      for (int left = dice_.below(3); left > 0; --left) runAllowingRefusal(reader, dice_.write());
      for (int i = 0; i < 6; ++i) compare(reader, dice_.query());
      reader.rollback();
    }
    EXPECT_THAT(rowsOf(admin, "CHECK DATABASE"), testing::IsEmpty());
  }

  std::string change() {
    const int number = dice_.below(shapes.size());
    const auto& [kind, definition] = shapes.at(number);
    const std::string_view async = dice_.below(3) == 0 ? " ASYNC" : "";
    switch (dice_.below(9)) {
      case 0: return fmt::format("DROP INDEX IF EXISTS i{}", number);
      case 1: return fmt::format("ALTER INDEX IF EXISTS i{} ON t DISABLE", number);
      case 2:
      case 3: return fmt::format("ALTER INDEX IF EXISTS i{} ON t REBUILD{}", number, async);
      case 4: return "UPDATE STATISTICS t";
      default: break;
    }
    const std::size_t properties = std::min(definition.find(" SALT"), definition.size());
    return fmt::format("CREATE {} INDEX IF NOT EXISTS i{} ON t {}{}{}", kind, number,
                       definition.substr(0, properties), async, definition.substr(properties));
  }

  static void compare(Connection& connection, const std::string& query) {
    const Lines expected = rowsOf(connection, "SELECT /*+ NO_INDEX RANGE_SCAN */ " + query);
    EXPECT_EQ(rowsOf(connection, "SELECT " + query), expected)
        << query << '\n'
        << planOf(connection, "SELECT " + query);
    for (std::size_t number = 0; number < shapes.size(); ++number) {
      const std::string sql = fmt::format("SELECT /*+ INDEX(t i{}) */ {}", number, query);
      EXPECT_EQ(rowsOf(connection, sql), expected) << sql;
    }
  }

  Dice dice_;
  std::uint64_t seed_;
  TemporaryDirectory directory_;
  std::string url_ =
      directory_.url() + ";AutoCommit=true;Durability=process;Threads=3;ChunkRows=256";
};

TEST(RandomIndexes, AgreeWithTheirTable) {
  forEachSeed(4, [](std::uint64_t seed) { IndexTrial(seed).run(); });
}

}  // namespace
}  // namespace bennu::test
