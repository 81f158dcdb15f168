// Compares subqueries that run as seeks, and lists of row values that run as sets, with forms of
// the same queries that the planner cannot treat in that way.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <random>

#include "support/database_test.h"
#include "support/seeds.h"

namespace bennu::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  std::size_t below(std::size_t limit) { return random_() % limit; }
  std::string oneOf(std::initializer_list<const char*> choices) {
    return choices.begin()[below(choices.size())];
  }
  std::string value(std::size_t limit) {
    return below(8) == 0 ? "NULL" : std::to_string(below(limit));
  }

 private:
  std::mt19937_64 random_;
};

Lines sorted(Lines lines) {
  std::ranges::sort(lines);
  return lines;
}

TEST(Seeks, AgreeWithJoinsOfAllPairs) {
  int seeks = 0;
  forEachSeed(40, [&](std::uint64_t seed) {
    Generator make(seed);
    Connection connection = DriverManager::getConnection("bennu::memory:;ChunkRows=32");
    const bool isByIndex = make.below(2) == 0;
    connection.execute(
        fmt::format("CREATE TABLE p (d INTEGER NOT NULL, t INTEGER NOT NULL, x INTEGER NOT NULL, "
                    "PRIMARY KEY ({})) SALT_BUCKETS = {}",
                    isByIndex ? "x" : make.oneOf({"d, t", "d DESC, t DESC"}), make.below(3)));
    if (isByIndex) connection.execute("CREATE INDEX by_time ON p (d, t)");
    connection.execute("CREATE TABLE e (id INTEGER PRIMARY KEY, d INTEGER, t BIGINT)");
    for (int i = 0; i < 200; ++i) {
      if (make.below(3) > 0) connection.execute("UPSERT INTO p VALUES (?, ?, ?)", i % 5, i / 5, i);
      if (i < 30)
        connection.execute(
            fmt::format("UPSERT INTO e VALUES ({}, {}, {})", i, make.value(6), make.value(45)));
      if (i == 150) connection.commit();
    }
    if (make.below(2) == 0) connection.execute("UPDATE STATISTICS p");

    for (int round = 0; round < 12; ++round) {
      const std::string comparison = make.oneOf({"<", "<=", ">", ">="});
      const std::string condition =
          fmt::format("e.d = p.d AND p.t {} e.t{}", comparison,
                      make.oneOf({"", " AND p.x % 3 > 0", " AND p.x <> e.id"}));
      const std::string nearest = fmt::format("FROM {{0}} p WHERE {} ORDER BY p.t {} LIMIT",
                                              condition, comparison.starts_with('<') ? "DESC" : "");
      const std::string recent = "p.d = e.d AND p.t BETWEEN e.t - 3 AND e.t";
      for (const std::string& query :
           Lines{"SELECT id, (SELECT x " + nearest + " 1) FROM e",
                 "SELECT id, x FROM e, LATERAL (SELECT x " + nearest + " 3 OFFSET 1) l",
                 "SELECT id, x FROM e LEFT JOIN LATERAL (SELECT x " + nearest + " 2) l ON x > id",
                 "SELECT id, (SELECT MAX(p.t) FROM {0} p WHERE " + condition + ") FROM e",
                 "SELECT id, (SELECT COUNT(*) FROM {0} p WHERE " + recent + ") FROM e",
                 "SELECT id, (SELECT SUM((SELECT x " + nearest +
                     " 1) + f.id) FROM e f WHERE f.d = e.d) FROM e",
                 "SELECT id, x FROM e ASOF " + make.oneOf({"", "LEFT"}) + " JOIN {0} p ON " +
                     condition}) {
        const std::string direct = fmt::format(fmt::runtime(query), "p");
        const std::string hidden =
            fmt::format(fmt::runtime(query), "(SELECT d + 0 AS d, t + 0 AS t, x FROM p)");
        EXPECT_EQ(sorted(rowsOf(connection, direct)), sorted(rowsOf(connection, hidden))) << direct;
        if (round > 0) continue;
        seeks += planOf(connection, direct).find("FOR EACH ROW") != std::string::npos;
        EXPECT_THAT(planOf(connection, hidden), Not(HasSubstr("FOR EACH ROW"))) << hidden;
      }
    }
  });
  EXPECT_GT(seeks, 240);
}

TEST(RowValueLists, AgreeWithComparisonsOneByOne) {
  forEachSeed(60, [&](std::uint64_t seed) {
    Generator make(seed);
    Connection connection = DriverManager::getConnection("bennu::memory:");
    connection.execute(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, a INTEGER, b DECIMAL(4, 1), c VARCHAR)");
    const auto row = [&](bool mayHaveNulls) {
      const auto field = [&] {
        return mayHaveNulls ? make.value(4) : std::to_string(make.below(4));
      };
      const std::string text = field();
      return fmt::format("{}, {}, {}", field(), field(), text == "NULL" ? text : "'" + text + "'");
    };
    for (int id = 0; id < 60; ++id)
      connection.execute(fmt::format("UPSERT INTO t VALUES ({}, {})", id, row(true)));

    Lines items;
    Lines tests;
    for (std::size_t count = 8 + make.below(30); count > 0; --count) {
      items.push_back(make.below(10) == 0 ? "(1.0, 2.5, '1')" : "(" + row(seed % 2 == 0) + ")");
      tests.push_back(fmt::format(
          "CASE (a, b, c) = {} WHEN TRUE THEN TRUE WHEN FALSE THEN FALSE END", items.back()));
    }
    for (const char* negation : {"", "NOT"}) {
      for (const char* query : {"SELECT id, {} FROM t", "SELECT id FROM t WHERE {}"}) {
        const std::string list =
            fmt::format(fmt::runtime(query),
                        fmt::format("(a, b, c) {} IN ({})", negation, fmt::join(items, ", ")));
        EXPECT_EQ(rowsOf(connection, list),
                  rowsOf(connection,
                         fmt::format(fmt::runtime(query),
                                     fmt::format("{} ({})", negation, fmt::join(tests, " OR ")))))
            << list;
      }
    }
  });
}

TEST(RowValueLists, FollowTheirParameters) {
  Connection connection = DriverManager::getConnection("bennu::memory:");
  PreparedStatement query = connection.prepareStatement(
      fmt::format("SELECT a FROM (VALUES (1, 2), (3, 4)) v (a, b) WHERE (a, b) IN ({})",
                  fmt::join(Lines(10, "(?, ?)"), ", ")));
  for (const int first : {1, 3}) {
    for (int bind = 1; bind <= 20; ++bind) query.setInt(bind, first + (bind + 1) % 2);
    EXPECT_EQ(rowsOf(query.executeQuery()), Lines{std::to_string(first)});
  }
}

}  // namespace
}  // namespace bennu::test
