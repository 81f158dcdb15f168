// Random joins, subqueries, aggregates and windows give the rows that SQLite gives.
#include <gmock/gmock.h>
#include <sqlite3.h>

#include <algorithm>
#include <memory>

#include "support/query_generator.h"
#include "support/result_text.h"
#include "support/seeds.h"
#include "support/temporary_directory.h"

namespace bennu::test {
namespace {

class Oracle {
 public:
  Oracle() { sqlite3_open(":memory:", &database_); }
  Oracle(const Oracle&) = delete;
  Oracle& operator=(const Oracle&) = delete;
  ~Oracle() { sqlite3_close(database_); }

  Lines run(const std::string& sql) {
    Lines lines;
    const auto addRow = [](void* target, int count, char** values, char** /*names*/) {
      std::string& line = static_cast<Lines*>(target)->emplace_back();
      for (int i = 0; i < count; ++i)
        line.append(i > 0 ? "|" : "").append(values[i] ? values[i] : "NULL");
      return 0;
    };
    EXPECT_EQ(sqlite3_exec(database_, sql.c_str(), addRow, &lines, nullptr), SQLITE_OK)
        << sqlite3_errmsg(database_);
    return lines;
  }

 private:
  sqlite3* database_ = nullptr;
};

// Returns how many of the queries spilled.
int compareWithSqlite(std::uint64_t seed, const std::string& properties) {
  QueryGenerator generator(seed);
  Oracle oracle;
  const TemporaryDirectory directory;
  {
    Connection loader = DriverManager::getConnection(
        directory.url() + ";AutoCommit=true;Durability=process;ChunkRows=8");
    for (const std::string& statement : generator.tables()) {
      loader.execute(statement);
      oracle.run(statement);
    }
    loader.execute("UPDATE STATISTICS t0");
  }

  Connection connection = DriverManager::getConnection(directory.url() + properties);
  int spills = 0;
  for (int count = 0; count < 60 && !testing::Test::HasFailure(); ++count) {
    const std::string sql = generator.query();
    SCOPED_TRACE(sql);
    Lines actual;
    EXPECT_NO_THROW(actual = rowsOf(connection, sql));
    Lines expected = oracle.run(sql);
    std::ranges::sort(actual);
    std::ranges::sort(expected);
    EXPECT_EQ(actual, expected);
    if (count < 10 && !testing::Test::HasFailure())
      spills += planOf(connection, "ANALYZE " + sql).find("SPILLED") != std::string::npos;
  }
  return spills;
}

TEST(RandomJoins, AgreeWithSqlite) {
  forEachSeed(20, [](std::uint64_t seed) { EXPECT_EQ(compareWithSqlite(seed, ""), 0); });
}

TEST(RandomJoins, AgreeWithSqliteWhileSpilling) {
  int spills = 0;
  forEachSeed(8,
              [&](std::uint64_t seed) { spills += compareWithSqlite(seed, ";MemoryLimit=1KB"); });
  EXPECT_GT(spills, 20);
}

}  // namespace
}  // namespace bennu::test
