// Tests that random joins, subqueries, aggregates and windows return the same rows as in SQLite,
// however the tables are stored and the queries are run. A failure prints the shortest script that
// the test can find to reproduce it.
#include <bennu/files.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <sqlite3.h>

#include <algorithm>
#include <memory>

#include "support/query_generator.h"
#include "support/result_text.h"
#include "support/seeds.h"
#include "support/sql_errors.h"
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

Lines sorted(Lines lines) {
  std::ranges::sort(lines);
  return lines;
}

// A window's partition and a batch of groups must fit in memory, so these errors are allowed.
bool isAllowedError(std::string_view message) {
  return message.find("more memory for a window") != std::string_view::npos ||
         message.find("more memory for grouping") != std::string_view::npos;
}

// Holds the same rows in Bennu and in SQLite.
class Twins {
 public:
  Twins(const QueryGenerator::Configuration& configuration, std::span<const std::string> writes) {
    const auto middle = writes.begin() + std::ssize(writes) * 3 / 4;
    script_ = configuration.before;
    script_.insert(script_.end(), writes.begin(), middle);
    script_.insert(script_.end(), configuration.between.begin(), configuration.between.end());
    script_.insert(script_.end(), middle, writes.end());
    script_.insert(script_.end(), configuration.after.begin(), configuration.after.end());
    {
      Connection loader = DriverManager::getConnection(
          directory_.url() + ";AutoCommit=true;Durability=process;ChunkRows=8");
      for (const std::string& statement : script_) loader.execute(statement);
    }
    connection_ = DriverManager::getConnection(directory_.url() + configuration.properties);
    for (const std::string& statement : QueryGenerator::plainTables()) oracle_.run(statement);
    for (const std::string& statement : writes) oracle_.run(statement);
  }

  // Describes how Bennu's rows for `sql` differ from SQLite's rows for `sameSql`. Returns an empty
  // string if they are the same.
  std::string differenceOn(const std::string& sql, const std::string& sameSql) {
    Lines actual;
    if (const auto error = catchError([&] { actual = sorted(rowsOf(*connection_, sql)); }))
      actual = {error->what()};
    if (!actual.empty() && isAllowedError(actual.front())) return "";
    const Lines expected = sorted(oracle_.run(sameSql));
    if (actual == expected) return "";
    return fmt::format("{};\n{};\n-- It gives {}, and not {}.", fmt::join(script_, ";\n"), sql,
                       actual, expected);
  }

  // Runs `sql` again, and returns its plan. Returns an empty string after an allowed error.
  std::string analyze(const std::string& sql) {
    std::string plan;
    const auto error = catchError([&] { plan = planOf(*connection_, "ANALYZE " + sql); });
    if (error && !isAllowedError(error->what())) ADD_FAILURE() << sql << '\n' << error->what();
    return plan;
  }

 private:
  TemporaryDirectory directory_;
  std::optional<Connection> connection_;
  Oracle oracle_;
  Lines script_;
};

// Shrinks a failing case by removing each write that is not needed to reproduce the difference.
std::string shrink(const QueryGenerator::Configuration& configuration, Lines writes,
                   const std::string& sql, const std::string& sameSql) {
  for (std::size_t i = writes.size(); i-- > 0;) {
    Lines fewer = writes;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
    if (!Twins(configuration, fewer).differenceOn(sql, sameSql).empty()) writes = fewer;
  }
  return Twins(configuration, writes).differenceOn(sql, sameSql);
}

TEST(RandomConfigurations, AgreeWithSqlite) {
  constexpr int trials = 30;
  constexpr int queriesInTrial = 200;
  enableFiles();
  std::string plans;
  forEachSeed(trials, [&](std::uint64_t seed) {
    QueryGenerator generator(seed);
    const QueryGenerator::Configuration configuration = generator.configuration();
    const Lines writes = generator.writes();
    Twins twins(configuration, writes);
    for (int count = 0; count < queriesInTrial; ++count) {
      const std::string query = generator.query();
      const auto [sameSql, sql] =
          count % 4 == 0 ? generator.split() : QueryGenerator::Split{query, query};
      const std::string difference = twins.differenceOn(sql, sameSql);
      ASSERT_TRUE(difference.empty())
          << "With ChunkRows=8, and then opened with " << configuration.properties << ":\n"
          << shrink(configuration, writes, sql, sameSql) << "\n\nIn full:\n"
          << difference;
      if (count < 10) plans += twins.analyze(sql);
    }
  });
  for (const char* path : {"SPILLED", "ARCHIVED", "1 FROM SEGMENTS", "OVER I"})
    EXPECT_NE(plans.find(path), std::string::npos) << path;
  fmt::println("{} queries", trials * queriesInTrial);
}

}  // namespace
}  // namespace bennu::test
