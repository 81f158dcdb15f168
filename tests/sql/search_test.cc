// Tests text search beside other connections, other indexes and SQLite. The meaning of a search is
// tested in cases/search.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sqlite3.h>

#include <atomic>
#include <future>
#include <memory>
#include <random>

#include "support/database_test.h"

namespace bennu::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

std::string randomWords(std::mt19937& random) {
  std::string words;
  for (std::size_t count = 1 + random() % 30; count > 0; --count)
    words += fmt::format("w{} ", random() % (1 + random() % (1 + random() % 2000)));
  return words;
}

class Searching : public DatabaseTest {
 protected:
  Searching() { given("CREATE TABLE doc (id INTEGER PRIMARY KEY, shop INTEGER, body VARCHAR)"); }

  void givenDocuments(int count) {
    PreparedStatement insert = conn.prepareStatement("INSERT INTO doc VALUES (?, ?, ?)");
    for (int id = 0; id < count; ++id) {
      insert.setInt(1, id);
      insert.setInt(2, id % 1000);
      insert.setString(3, randomWords(random));
      insert.executeUpdate();
    }
    conn.commit();
  }

  // NOLINTNEXTLINE(*-msc51-cpp, *-msc32-c, bugprone-random-generator-seed): a test must repeat.
  std::mt19937 random{1};
};

TEST_F(Searching, ScoresAreThoseOfFts5) {
  givenDocuments(3000);
  given("CREATE FULLTEXT INDEX words ON doc (body)");
  sqlite3* opened = nullptr;
  sqlite3_open(":memory:", &opened);
  const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> peer(opened, sqlite3_close);
  const auto inPeer = [&](const std::string& sql) {
    Lines lines;
    const auto addRow = [](void* out, int /*count*/, char** values, char** /*names*/) {
      static_cast<Lines*>(out)->emplace_back(*values);
      return 0;
    };
    EXPECT_EQ(sqlite3_exec(peer.get(), sql.c_str(), addRow, &lines, nullptr), SQLITE_OK);
    return lines;
  };
  inPeer("CREATE VIRTUAL TABLE doc USING fts5(body)");
  for (ResultSet all = conn.createStatement().executeQuery("SELECT id, body FROM doc"); all.next();)
    inPeer(fmt::format("INSERT INTO doc (rowid, body) VALUES ({}, '{}')", all.getInt(1),
                       all.getString(2)));

  for (const std::string search :
       {"w0", "w7", "w300", "w1 w20", "w9 w9 w2", "w5 OR w400", "\"w1 w0\"", "w12*"}) {
    EXPECT_EQ(
        rows(fmt::format("SELECT id || ' ' || CAST(BM25(body, '{0}') * 1e8 AS BIGINT) FROM doc "
                         "WHERE MATCH(body, '{0}') ORDER BY BM25(body, '{0}') DESC, id LIMIT 10",
                         search)),
        inPeer(fmt::format("SELECT rowid || ' ' || CAST(round(-bm25(doc) * 1e8) AS INTEGER) FROM "
                           "doc WHERE doc MATCH '{}' ORDER BY bm25(doc), rowid LIMIT 10",
                           search)))
        << search;
  }
}

// Text that is all ASCII is cut without ICU, and the last character here prevents that.
TEST_F(Searching, AsciiIsCutAsOtherTextIs) {
  constexpr std::string_view characters = "ab1_.',;:@-/\"#";
  PreparedStatement compare = conn.prepareStatement(
      "SELECT SNIPPET(? || '!', 'a* OR b* OR 1* OR _a* OR _1*'), SNIPPET(? || '¡', 'a* OR b* OR 1* "
      "OR _a* OR _1*')");
  for (int trial = 0; trial < 3000 && !HasFailure(); ++trial) {
    std::string text;
    for (int i = 0; i < 7; ++i) text += characters[random() % characters.size()];
    compare.setString(1, text);
    compare.setString(2, text);
    ResultSet both = compare.executeQuery();
    ASSERT_TRUE(both.next());
    const std::string ascii(both.getString(1));
    EXPECT_EQ(ascii.substr(0, ascii.size() - 1) + "¡", both.getString(2)) << text;
  }
}

TEST_F(Searching, EachExecutionChoosesAmongLookupsSegmentsAndOtherIndexes) {
  givenDocuments(40'000);
  given(
      "CREATE FULLTEXT INDEX words ON doc (body); CREATE INDEX by_shop ON doc (shop); UPDATE "
      "STATISTICS doc");
  const auto facetsOf = [](std::string_view hint, std::string_view condition) {
    return fmt::format("SELECT {} shop % 7, COUNT(*) FROM doc WHERE {} GROUP BY 1 ORDER BY 1", hint,
                       condition);
  };
  for (const auto& [condition, path] : {std::pair{"MATCH(body, 'w1200')", "LOOK UP"},
                                        {"MATCH(body, 'w0')", "SEMI JOIN"},
                                        {"MATCH(body, 'w0') AND shop = 5", "BY_SHOP"}}) {
    EXPECT_THAT(planOf(conn, facetsOf("", condition)), HasSubstr(path));
    EXPECT_EQ(rows(facetsOf("", condition)), rows(facetsOf("/*+ NO_INDEX */", condition)));
  }

  const auto bestOf = [](std::string_view hint, std::string_view condition) {
    return fmt::format(
        "SELECT {} id, BM25(body, 'w0') FROM doc WHERE MATCH(body, 'w0') AND {} ORDER BY 2 DESC, "
        "id LIMIT 3",
        hint, condition);
  };
  for (const auto& [condition, path] :
       {std::pair{"shop = 5", "BY_SHOP"}, {"shop > 5", "BY RANK"}}) {
    EXPECT_THAT(planOf(conn, bestOf("", condition)), HasSubstr(path));
    EXPECT_EQ(rows(bestOf("", condition)), rows(bestOf("/*+ NO_INDEX */", condition)));
  }
}

TEST_F(Searching, ATenantsPlanSaysNothingOfOtherTenantsWords) {
  givenDocuments(5000);
  given(
      "CREATE TABLE note (org VARCHAR NOT NULL, id INTEGER NOT NULL, body VARCHAR, PRIMARY KEY "
      "(org, id)) MULTI_TENANT = TRUE;"
      "INSERT INTO note SELECT 'other', id, body FROM doc; INSERT INTO note VALUES ('own', 1, "
      "'plain');"
      "CREATE FULLTEXT INDEX words ON note (body); UPDATE STATISTICS note");
  Connection tenant = DriverManager::getConnection(directory.url() + ";TenantId=own");
  const auto explain = [&](const std::string& search) {
    PreparedStatement statement =
        tenant.prepareStatement("EXPLAIN SELECT body FROM note WHERE MATCH(body, ?)");
    statement.setString(1, search);
    return rowsOf(statement.executeQuery());
  };
  EXPECT_EQ(explain("w1*"), explain("x1*"));
  EXPECT_EQ(explain("w1"), explain("x1"));
}

TEST_F(Searching, APreparedSearchTakesEachNewValue) {
  given(
      "CREATE FULLTEXT INDEX words ON doc (body); INSERT INTO doc VALUES (1, 0, 'a b'), (2, 0, 'b "
      "b'), (3, 0, 'c')");
  PreparedStatement best = conn.prepareStatement(
      "SELECT id FROM doc WHERE MATCH(body, ?) ORDER BY BM25(body, ?) DESC LIMIT 5");
  for (const auto& [search, ids] : {std::pair{"b", Lines{"2", "1"}}, {"c", {"3"}}, {"(", {}}}) {
    best.setString(1, search);
    best.setString(2, search);
    EXPECT_EQ(rowsOf(best.executeQuery()), ids);
  }
  best.setNull(1);
  EXPECT_THAT(rowsOf(best.executeQuery()), IsEmpty());
}

TEST_F(Searching, ASerializableTransactionConflictsWithANewMatch) {
  given("CREATE FULLTEXT INDEX words ON doc (body)");
  conn.setTransactionIsolation(Isolation::Serializable);
  EXPECT_THAT(rows("SELECT id FROM doc WHERE MATCH(body, 'taken')"), IsEmpty());
  Connection other = database.connect();
  other.execute("INSERT INTO doc VALUES (1, 0, 'taken')");
  other.commit();
  conn.execute("INSERT INTO doc VALUES (2, 0, 'taken')");
  EXPECT_SQL_ERROR(523, conn.commit());
}

TEST_F(Searching, BuildsAndMergesKeepUpWithWriters) {
  givenDocuments(5000);
  std::atomic<bool> isDone = false;
  std::future<void> writer = std::async(std::launch::async, [&] {
    Connection own = database.connect();
    for (; !isDone; own.commit()) {
      own.execute(
          fmt::format("UPSERT INTO doc VALUES ({}, 0, '{}')", random() % 50, randomWords(random)));
      own.execute(fmt::format("DELETE FROM doc WHERE id = {}", random() % 5000));
    }
  });
  given("CREATE FULLTEXT INDEX words ON doc (body)");
  for (int round = 0; round < 10; ++round) {
    given("UPDATE STATISTICS words");
    EXPECT_THAT(rows("CHECK TABLE doc"), IsEmpty());
  }
  isDone = true;
  writer.get();
  EXPECT_THAT(rows("CHECK TABLE doc"), IsEmpty());
}

TEST_F(Searching, BulkCommitsFillAnEmptyIndexAndChangeAFullOne) {
  givenDocuments(20'000);
  conn.setAutoCommit(true);
  conn.execute("CREATE TABLE copy (id INTEGER PRIMARY KEY, body VARCHAR)");
  conn.execute("CREATE FULLTEXT INDEX words ON copy (body)");
  conn.execute(
      "UPSERT INTO copy SELECT id + 20000 * n, 'w' || shop FROM doc, (VALUES (0), (1), (2), (3), "
      "(4), (5)) v (n)");
  conn.execute(
      "UPSERT INTO copy SELECT id + 20000 * n, 'w5 x' || shop FROM doc, (VALUES (1), (2), (3), "
      "(4), (5), (6)) v (n)");
  EXPECT_EQ(rows("SELECT COUNT(*) FROM copy WHERE MATCH(body, 'w5')"), Lines{"120020"});
  EXPECT_THAT(rows("CHECK TABLE copy"), IsEmpty());
}

}  // namespace

}  // namespace bennu::test
