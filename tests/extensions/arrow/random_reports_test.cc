// Tests that random reports on a star schema return the same rows as in DuckDB. The tables are
// large enough for every rewrite of the optimizer to apply, and the reports also run with little
// memory.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <algorithm>
#include <random>

#include "extensions/arrow/files_test.h"
#include "support/seeds.h"

namespace bennu::test {
namespace {

using testing::HasSubstr;
using testing::Not;

struct TableRecipe {
  const char* name;
  const char* columns;
  const char* rows;  // A query for DuckDB.
};

constexpr auto tables = std::to_array<TableRecipe>(
    {{"sale",
      "id INTEGER PRIMARY KEY, item INTEGER, buyer BIGINT, day INTEGER, n INTEGER, price "
      "DECIMAL(9, 2), huge DECIMAL(30, 1), code VARCHAR",
      "SELECT i id, NULLIF(i * 7 % 503, 9) item, NULLIF(i * 31 % 4999, 0) * 1000003 buyer, i // "
      "200 * 40 AS day, NULLIF(i % 13, 5) n, "
      "IF(i % 17 > 0, (i * 37 % 9001 - 900) * 0.01, NULL) price, IF(i % 5000 = 1, "
      "10000000000000000000000.5, 0.5) huge, 'c' || i * 3 % 50021 code FROM range(60000) t (i)"},
     {"item", "item INTEGER PRIMARY KEY, brand VARCHAR, kind VARCHAR, size INTEGER",
      "SELECT i item, NULLIF('brand number ' || i % 211, 'brand number 3') brand, 'k' || i % 7 "
      "kind, i % 10 size FROM range(500) t (i)"},
     {"buyer", "buyer BIGINT PRIMARY KEY, name VARCHAR, code VARCHAR, size INTEGER",
      "SELECT i * 1000003 buyer, 'a rather long name ' || i % 3001 AS name, 'c' || i * 5 code, i % "
      "10 size FROM range(4500) t (i)"},
     {"day", "day INTEGER PRIMARY KEY, month INTEGER",
      "SELECT i * 40 AS day, i // 30 AS month FROM range(400) t (i)"}});

class ReportGenerator {
 public:
  explicit ReportGenerator(std::uint64_t seed) : random_(seed) {}

  std::string query() {
    const std::string key = groupKey();
    const std::string other = groupKey();
    const std::string calls = fmt::format("{} x, {} y", aggregate(), aggregate());
    switch (random_() % 7) {
      case 0:
        return fmt::format("SELECT {0}, {1}, GROUPING({0}, {1}), {2} {3} GROUP BY {4}({0}, {1})",
                           key, other, calls, source(), oneOf({"ROLLUP", "CUBE"}));
      case 1:
        return fmt::format(
            "WITH w AS (SELECT {} k, {} {} GROUP BY 1) SELECT COUNT(*), MIN(a.x), MAX(b.y) FROM w "
            "a JOIN w b ON a.k = b.k WHERE a.x >= (SELECT MIN(x) FROM w)",
            key, calls, source());
      case 2:
        return fmt::format(
            "SELECT i.kind, {} FROM item i LEFT JOIN sale s ON s.item = i.item AND s.n > 3 WHERE "
            "i.item < 400 GROUP BY i.kind",
            calls);
      case 3:
        return fmt::format(
            "SELECT {} {} AND {} (SELECT 1 FROM buyer o WHERE o.code = s.code AND o.size < 4)",
            calls, source(), oneOf({"EXISTS", "NOT EXISTS"}));
      case 4:
        return fmt::format("SELECT SUM(s.n + 1), SUM(s.n + 2), SUM(s.n + 3), {} {}", calls,
                           source());
      default:
        return fmt::format("SELECT {0}, {1}, {2} {3} GROUP BY {0}, {1}", key, other, calls,
                           source());
    }
  }

 private:
  std::string oneOf(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  std::string groupKey() {
    return oneOf({"i.brand", "i.kind", "b.name", "d.month", "s.n", "s.item", "i.size + b.size"});
  }

  std::string aggregate() {
    return oneOf({"COUNT(*)", "COUNT(s.n)", "SUM(s.n)", "SUM(s.price)", "SUM(s.huge)",
                  "MAX(s.price)", "MIN(s.code)", "SUM(s.price * s.n)",
                  "SUM(s.price * (1 - s.price) + s.price * (1 - s.price))", "SUM(s.huge * s.price)",
                  "COUNT(DISTINCT s.buyer)", "CAST(FLOOR(AVG(s.price) * 100 + 0.00007) AS BIGINT)",
                  "SUM(CASE WHEN s.n = 2 THEN s.price END)",
                  "COUNT(*) FILTER (WHERE s.price > 50.5)"});
  }

  std::string condition() {
    return oneOf({"TRUE", "TRUE", "d.month = 3", "i.kind IN ('k1', 'k2')",
                  "b.name LIKE '%long name 12%'", "s.price BETWEEN 5 AND 7.505", "i.item < 40",
                  "s.buyer = 7000021", "i.size = b.size", "s.n <> 0 AND 12 % s.n = 0",
                  "((i.size = 1 AND s.n < 3 AND b.size = 2) OR (i.size = 2 AND s.n > 9))"});
  }

  std::string source() {
    const std::string link = oneOf(
        {"s.item = i.item", "((s.item = i.item AND i.size < 5) OR (s.item = i.item AND s.n = 1))"});
    return fmt::format(
        "FROM buyer b, item i, day d, sale s WHERE {} AND s.buyer = b.buyer AND s.day = d.day AND "
        "{} AND {}",
        link, condition(), condition());
  }

  std::mt19937_64 random_;
};

class RandomReports : public FilesTest {
 protected:
  RandomReports() {
    reopen({{"ChunkRows", "8192"}});
    std::string script;
    for (const auto& [name, columns, query] : tables)
      script +=
          fmt::format("CREATE TABLE {0} ({1}); INSERT INTO {0} {2}; COPY {0} TO '{3}.parquet';",
                      name, columns, query, pathOf(name));
    inDuckDb(script);
    for (const auto& [name, columns, query] : tables) {
      given(
          fmt::format("CREATE TABLE {0} ({1}); COPY {0} FROM '{2}.parquet'; UPDATE STATISTICS {0}",
                      name, columns, pathOf(name)));
    }
  }

  // Some of DuckDB's own rewrites fail on these queries.
  Lines inDuckDb(const std::string& script) {
    return duckDb(
        fmt::format("ATTACH '{}' AS star; USE star; SET disabled_optimizers = "
                    "'common_subplan,sum_rewriter,duplicate_groups,unused_columns,column_lifetime,"
                    "statistics_propagation'; {}",
                    pathOf("star.duckdb"), script));
  }

  void expectSameAsDuckDb(const Lines& queries) {
    const Lines output =
        inDuckDb(fmt::format("{}; SELECT 'end'", fmt::join(queries, "; SELECT 'end';")));
    auto line = output.begin();
    for (const std::string& sql : queries) {
      const auto end = std::find(line, output.end(), "end");
      ASSERT_NE(end, output.end()) << sql;
      Lines expected(std::exchange(line, end + 1), end);
      Lines actual = rows(sql);
      std::ranges::sort(expected);
      std::ranges::sort(actual);
      ASSERT_EQ(actual, expected) << sql;
    }
  }
};

TEST_F(RandomReports, AgreeWithDuckDb) {
  forEachSeed(3, [&](std::uint64_t seed) {
    ReportGenerator generator(seed);
    Lines queries(50);
    std::ranges::generate(queries, [&] { return generator.query(); });
    if (seed % 3 == 1) reopen({{"MemoryLimit", "12MB"}, {"Threads", "3"}, {"ChunkRows", "8192"}});
    if (seed % 3 == 2) {
      // The statistics and the segments know nothing of this change.
      const std::string change =
          "UPDATE sale SET item = 499 - item, price = -price WHERE id % 50 = 0";
      reopen({{"ChunkRows", "8192"}});
      inDuckDb(change);
      given(change);
    }
    expectSameAsDuckDb(queries);
  });
}

TEST_F(RandomReports, GroupMostlyDistinctRows) {
  const std::string pairs = " FROM sale s, day d WHERE d.day < 320";
  const Lines queries{
      "SELECT COUNT(DISTINCT s.id * 1000 + d.day)" + pairs,
      "SELECT d.day, COUNT(DISTINCT s.code)" + pairs + " GROUP BY d.day",
      "SELECT COUNT(*), MAX(p) FROM (SELECT SUM(s.price) p" + pairs + " GROUP BY s.code, d.day) g"};
  for (const char* memory : {"1GB", "64MB"}) {
    reopen({{"MemoryLimit", memory}});
    expectSameAsDuckDb(queries);
  }
}

TEST_F(RandomReports, GetTheirRewrites) {
  EXPECT_THAT(planOf(conn,
                     "SELECT COUNT(*) FROM sale s, item i WHERE (s.item = i.item AND i.size = 1) "
                     "OR (s.item = i.item AND s.n = 1)"),
              Not(HasSubstr("NESTED-LOOP")));
  EXPECT_THAT(planOf(conn,
                     "SELECT i.brand, SUM(s.price) FROM sale s JOIN item i ON s.item = i.item "
                     "GROUP BY i.brand"),
              testing::ContainsRegex("AGGREGATE.*JOIN.*AGGREGATE"));
  const std::string totals =
      "WITH w AS (SELECT item, SUM(n) n FROM sale GROUP BY item) SELECT COUNT(*) FROM w a, w b "
      "WHERE a.n < b.n";
  EXPECT_THAT(planOf(conn, totals), HasSubstr("MATERIALIZED"));
  EXPECT_THAT(planOf(conn, totals + " AND a.item = 1 AND b.item = 2"),
              Not(HasSubstr("MATERIALIZED")));
}

}  // namespace
}  // namespace bennu::test
