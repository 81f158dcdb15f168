// Tests that a table with full-text and inverted indexes answers as one without them does, through
// random writes, savepoints, merges, rebuilds, archives and reopenings.
#include <fmt/ranges.h>

#include <array>
#include <random>
#include <utility>

#include "extensions/arrow/files_test.h"
#include "support/seeds.h"

namespace bennu::test {
namespace {

constexpr int searchedIds = 1500;

class SearchTrial {
 public:
  explicit SearchTrial(std::uint64_t seed)
      : random_(seed),
        url_(directory_.url() + ";Durability=process;Threads=3;ChunkRows=200" +
             (oneIn(3) ? ";MemoryLimit=8MB" : "")) {}

  void run(int steps) {
    const std::string key = oneOf({"org, id", "org, id DESC", "org, name, id"});
    const std::string storage =
        oneOf({"", "SALT_BUCKETS = 3, ", "TTL = 'shop = 9', ",
               "PARTITION BY RANGE (id) (PARTITION VALUES < 500, PARTITION 500 <= VALUES) "});
    hasRanges_ = storage.starts_with("PARTITION");
    hasTtl_ = storage.starts_with("TTL");
    for (const char* table : {"subject", "oracle"})
      execute(fmt::format(
          "CREATE TABLE {} (org VARCHAR NOT NULL, name VARCHAR, id INTEGER NOT NULL, shop INTEGER, "
          "body VARCHAR, tags INTEGER[], PRIMARY KEY ({})) {}MULTI_TENANT = TRUE",
          table, key, storage));
    const bool indexesFirst = oneIn(2);
    if (!indexesFirst) upsert(searchedIds);
    execute("CREATE FULLTEXT INDEX words ON subject (body) ANALYZER = '" + analyzer_ + "'");
    execute("CREATE INVERTED INDEX by_tag ON subject (tags)");
    execute("CREATE INDEX by_shop ON subject (shop)");
    execute("COMMIT");
    if (indexesFirst) upsert(searchedIds);
    for (int step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
      if (oneIn(3)) change();
      compare(*writer_, "org, ");
      if (!oneIn(8)) continue;
      Connection tenant = DriverManager::getConnection(url_ + ";TenantId=a");
      for (int query = 0; query < 4; ++query) compare(tenant, "");
    }
    execute("COMMIT");
    EXPECT_THAT(rowsOf(*writer_, "CHECK DATABASE"), testing::IsEmpty()) << history_;
  }

 private:
  int below(int end) { return static_cast<int>(random_() % end); }
  bool oneIn(int count) { return below(count) == 0; }
  std::string oneOf(std::initializer_list<std::string> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }

  std::string word() {
    constexpr auto words =
        std::to_array<std::string_view>({"the", "Run", "runs", "running", "café", "CAFE", "包",
                                         "包裹", "裹", "e-mail", "mail", "3.14", "x_y", "naïve"});
    const int rank = below(1 + below(1 + below(60)));
    return std::cmp_less(rank, words.size()) ? std::string(words.at(rank))
                                             : fmt::format("w{}", rank);
  }

  std::string text() {
    if (oneIn(15)) return "NULL";
    std::string words;
    for (int count = below(oneIn(30) ? 200 : 10); count >= 0; --count)
      words += word() + oneOf({" ", " ", " ", ", ", "，", ""});
    return '\'' + words + '\'';
  }

  std::string search() {
    std::string items;
    for (int count = below(1 + below(5)); count >= 0; --count)
      items +=
          oneOf({word(), word(), word(), word(), '-' + word(), '"' + word() + ' ' + word() + '"',
                 "w2*", "run*", "OR " + word(), "\"", '"' + word() + " w\"*"}) +
          ' ';
    return fmt::format("body, '{}', '{}'", items, analyzer_);
  }

  void execute(const std::string& sql) {
    history_ += sql.substr(0, 200) + ";\n";
    writer_->execute(sql);
  }

  void onBoth(const std::string& sql) {
    for (const char* table : {"subject", "oracle"}) execute(fmt::format(fmt::runtime(sql), table));
  }

  void upsert(int count) {
    const bool isPartial = count < searchedIds && oneIn(3);
    std::vector<std::string> rows;
    for (int row = 0; row < count; ++row) {
      const int id = below(searchedIds);
      rows.push_back(fmt::format(
          "('{}', {}, {}, {}, {})", id % 3 == 0 ? "b" : "a",
          id % 5 == 0 ? "NULL" : fmt::format("'a long name, number {}'", id % 50), id, below(10),
          isPartial ? "NULL" : fmt::format("{}, ARRAY[{}, {}]", text(), below(3), below(40))));
    }
    onBoth(fmt::format("UPSERT INTO {{}} (org, name, id, shop, {}tags) VALUES {}",
                       isPartial ? "" : "body, ", fmt::join(rows, ", ")));
  }

  void change() {
    switch (below(12)) {
      case 0: return onBoth(fmt::format("DELETE FROM {{}} WHERE id % {} = 1", 3 + below(30)));
      case 1:
        return onBoth(fmt::format("UPDATE {{}} SET body = {} WHERE MATCH({}) AND id % 4 = 0",
                                  text(), search()));
      case 2: return execute(oneOf({"COMMIT", "ROLLBACK"}));
      case 3:
        execute("SAVEPOINT s");
        upsert(20);
        compare(*writer_, "org, ");
        return execute("ROLLBACK TO s");
      case 4: execute("COMMIT"); return onBoth("UPDATE STATISTICS {}");
      case 5:
        execute("COMMIT");
        writer_.reset();
        writer_ = DriverManager::getConnection(url_);
        return;
      case 6: return moveRange();
      default: return upsert(1 + below(oneIn(4) ? 600 : 10));
    }
  }

  void moveRange() {
    execute("COMMIT");
    if (!hasRanges_) return execute("ALTER INDEX words ON subject REBUILD");
    if (!std::exchange(isArchived_, !isArchived_))
      return execute("ALTER TABLE subject ARCHIVE RANGE PARTITION VALUES < 500");
    writer_->setAutoCommit(true);
    onBoth("ALTER TABLE {} DROP RANGE PARTITION VALUES < 500");
    onBoth("ALTER TABLE {} ADD RANGE PARTITION VALUES < 500");
    writer_->setAutoCommit(false);
  }

  std::string query(const std::string& tenantColumn) {
    const std::string searched = search();
    const std::string where = fmt::format(
        " FROM {{}} WHERE MATCH({}){}", searched,
        oneOf({"", "", "", " AND shop = 3", " AND id > 700",
               fmt::format(" AND {} = ANY(tags)", below(40)), " AND MATCH(" + search() + ')',
               " OR MATCH(" + search() + ')', tenantColumn.empty() ? "" : " AND org = 'b'"}));
    const std::string select = "SELECT " + oneOf({"", "", "/*+ INDEX(subject words) */ "});
    const std::string key = tenantColumn + "id";
    const std::string limit = oneOf({" LIMIT 1", " LIMIT 10", " LIMIT 7 OFFSET 140", ""});
    // A sweep may remove expired rows from one table before the other, and they count in a score
    // until then.
    switch (below(hasTtl_ ? 3 : 6)) {
      case 0: return select + "COUNT(*)" + where;
      case 1: return select + "shop, COUNT(*), SUM(id)" + where + " GROUP BY shop ORDER BY shop";
      case 2: return select + key + where + " ORDER BY " + key + limit;
      case 3:
        return select + "BM25(" + searched + ") score" + where + " ORDER BY score DESC" + limit;
      default:
        return select + key + ", shop, BM25(" + (oneIn(3) ? search() : searched) + ") score" +
               where + " ORDER BY score DESC, " + key + limit;
    }
  }

  void compare(Connection& connection, const std::string& tenantColumn) {
    const std::string sql = query(tenantColumn);
    const std::string indexed = fmt::format(fmt::runtime(sql), "subject");
    EXPECT_EQ(rowsOf(connection, indexed),
              rowsOf(connection, fmt::format(fmt::runtime(sql), "oracle")))
        << history_ << indexed << '\n'
        << planOf(connection, indexed);
  }

  std::mt19937_64 random_;
  TemporaryDirectory directory_;
  std::string url_;
  std::string analyzer_ = oneOf({"standard", "english"});
  std::optional<Connection> writer_ = DriverManager::getConnection(url_);
  bool hasRanges_ = false;
  bool hasTtl_ = false;
  bool isArchived_ = false;
  std::string history_;
};

TEST(Searches, FindAMarkThatFollowsAZeroByte) {
  Connection conn = DriverManager::getConnection("bennu::memory:;AutoCommit=true");
  conn.execute("CREATE TABLE t (k INTEGER PRIMARY KEY, body VARCHAR)");
  conn.execute("INSERT INTO t VALUES (1, ?)", std::string("a \0\u0618 b", 7));
  conn.execute("CREATE FULLTEXT INDEX words ON t (body)");
  EXPECT_EQ(rowsOf(conn, "SELECT k FROM t WHERE MATCH(body, '\u0618')"), Lines{"1"});
  EXPECT_EQ(rowsOf(conn, "CHECK DATABASE"), Lines());
}

TEST(RandomSearches, GiveTheSameRowsAndScoresWithAndWithoutIndexes) {
  enableFiles();
  forEachSeed(16, [](std::uint64_t seed) { SearchTrial(seed).run(100); });
}

}  // namespace

}  // namespace bennu::test
