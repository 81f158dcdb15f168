// Tests that random transactions with DDL, savepoints and constraints have the same effects as they
// do in SQLite, and that other connections see only what has been committed.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <sqlite3.h>

#include <algorithm>
#include <map>
#include <memory>

#include "storage/transaction_generator.h"
#include "support/result_text.h"
#include "support/seeds.h"
#include "support/sql_errors.h"
#include "support/temporary_directory.h"

namespace bennu::test {
namespace {

// A SQLite database in memory, which enforces foreign keys.
class SqliteTwin {
 public:
  SqliteTwin() {
    sqlite3* opened = nullptr;
    EXPECT_EQ(sqlite3_open(":memory:", &opened), SQLITE_OK);
    handle_.reset(opened);
    sqlite3_create_function(opened, "RPAD", 3, SQLITE_UTF8, nullptr, padRight, nullptr, nullptr);
    EXPECT_TRUE(run("PRAGMA foreign_keys = ON"));
  }

  // Returns whether the statement succeeded.
  bool run(const std::string& sql) {
    // A write that fails can leave SQLite's count of deferred violations too high, which fails a
    // sound commit. Rolling back to a savepoint restores the count.
    const bool isWrite =
        sql.starts_with("INSERT") || sql.starts_with("UPDATE") || sql.starts_with("DELETE");
    const bool isGuarded = isWrite && isInTransaction();
    if (isGuarded) execute("SAVEPOINT guard");
    const bool succeeded = execute(sql);
    lastError_ = sqlite3_errmsg(handle_.get());
    if (isGuarded) execute(succeeded ? "RELEASE guard" : "ROLLBACK TO guard; RELEASE guard");
    return succeeded;
  }

  // Returns a query's rows in the form that rowsOf() gives them.
  Lines rows(const std::string& sql) {
    Lines lines;
    EXPECT_EQ(sqlite3_exec(handle_.get(), sql.c_str(), addLine, &lines, nullptr), SQLITE_OK) << sql;
    return lines;
  }

  [[nodiscard]] const std::string& lastError() const { return lastError_; }

  TransactionGenerator::State state() {
    return {isInTransaction(), namesOf("table"), namesOf("index")};
  }

 private:
  [[nodiscard]] bool isInTransaction() const { return sqlite3_get_autocommit(handle_.get()) == 0; }

  bool execute(const std::string& sql) {
    return sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK;
  }

  // The indexes that SQLite makes for constraints have no SQL, and are left out.
  Lines namesOf(std::string_view type) {
    return rows(fmt::format(
        "SELECT name FROM sqlite_master WHERE type = '{}' AND sql IS NOT NULL ORDER BY 1", type));
  }

  static int addLine(void* lines, int count, char** values, char** /*labels*/) {
    std::string& line = static_cast<Lines*>(lines)->emplace_back();
    for (int column = 0; column < count; ++column) {
      if (column > 0) line += '|';
      line += values[column] ? values[column] : "NULL";
    }
    return 0;
  }

  // Pads a number with spaces, which is the only use that the generator makes of RPAD.
  static void padRight(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
    std::string text = std::to_string(sqlite3_value_int(arguments[0]));
    text.resize(sqlite3_value_int(arguments[1]), ' ');
    sqlite3_result_text(context, text.c_str(), -1, SQLITE_TRANSIENT);
  }

  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle_{nullptr, sqlite3_close};
  std::string lastError_;
};

// Replaces the padding of each row with its length, so that a failure is readable.
Lines withoutPadding(Lines rows) {
  for (std::string& row : rows) {
    const std::size_t first = row.find(' ');
    if (first == std::string::npos) continue;
    const std::size_t length = row.rfind(' ') + 1 - first;
    row.replace(first, length, fmt::format("+{}", length));
  }
  return rows;
}

class TransactionTrial {
 public:
  TransactionTrial(std::uint64_t seed, const std::string& url, int width)
      : generator_(seed, width),
        database_(Database::open(url, {{"AutoCommit", "true"}})),
        writer_(database_.connect()),
        onlooker_(database_.connect()) {}

  void run(int steps) {
    EXPECT_NO_THROW(runSteps(steps));
    if (testing::Test::HasFailure()) ADD_FAILURE() << "The script so far:\n" << script_;
  }

 private:
  using Step = TransactionGenerator::Step;
  // The rows of each table that exists.
  using Contents = std::map<std::string, Lines>;

  void runSteps(int steps) {
    for (const Step& step : generator_.start()) apply(step);
    for (int step = 0; step < steps; ++step) apply(generator_.next(state_));
    if (state_.isInTransaction) apply(Step("COMMIT"));
    EXPECT_THAT(rowsOf(writer_, "CHECK DATABASE"), testing::IsEmpty());
  }

  void apply(const Step& step) {
    if (testing::Test::HasFailure()) return;
    script_ += step.bennu + ";\n";
    const auto error = SQL_ERROR_OF(writer_.execute(step.bennu));
    if (error) script_ += fmt::format("-- {}\n", error->what());
    const bool succeeded = sqlite_.run(step.sqlite);
    ASSERT_EQ(!error, succeeded) << "SQLite says: " << sqlite_.lastError();

    // A failed commit ends the transaction in Bennu, but leaves it open in SQLite.
    if (!succeeded && step.sqlite == "COMMIT") sqlite_.run("ROLLBACK");
    state_ = sqlite_.state();
    ASSERT_EQ(writer_.getTransactionStatus() == TransactionStatus::Active, state_.isInTransaction);
    compareTables();
    compareSearches();
  }

  void compareTables() {
    Contents expected;
    for (const std::string& table : state_.tables) {
      expected[table] = withoutPadding(sqlite_.rows(everyRowOf(table)));
      if (std::ranges::count(namesEverUsed_, table) == 0) namesEverUsed_.push_back(table);
    }
    if (!state_.isInTransaction) committed_ = expected;
    expectContents(writer_, expected, "the writer");
    expectContents(onlooker_, committed_, "the other connection");
  }

  void expectContents(Connection& connection, const Contents& expected, std::string_view who) {
    constexpr int tableNotFound = 1012;
    for (const std::string& table : namesEverUsed_) {
      const std::string query = everyRowOf(table);
      SCOPED_TRACE(fmt::format("{}, on {}", query, who));
      if (expected.contains(table)) {
        EXPECT_EQ(withoutPadding(rowsOf(connection, query)), expected.at(table));
      } else {
        EXPECT_SQL_ERROR(tableNotFound, rowsOf(connection, query));
      }
    }
  }

  void compareSearches() {
    for (const std::string& table : state_.tables) {
      const std::string query =
          fmt::format("SELECT id, a, b, u, v FROM {} WHERE {}", table, generator_.condition());
      EXPECT_THAT(rowsOf(writer_, query), testing::UnorderedElementsAreArray(sqlite_.rows(query)))
          << query;
    }
  }

  static std::string everyRowOf(std::string_view table) {
    return fmt::format("SELECT * FROM {} ORDER BY id", table);
  }

  TransactionGenerator generator_;
  Database database_;
  Connection writer_;
  Connection onlooker_;
  SqliteTwin sqlite_;
  TransactionGenerator::State state_;
  Lines namesEverUsed_;
  Contents committed_;
  std::string script_;
};

TEST(RandomTransactions, AgreeWithSqlite) {
  forEachSeed(2, [](std::uint64_t seed) { TransactionTrial(seed, "bennu::memory:", 5).run(200); });
}

TEST(RandomTransactions, AgreeWithSqliteWhenStoresShareAFamily) {
  forEachSeed(2, [](std::uint64_t seed) {
    TransactionTrial(seed + 1'000'000, "bennu::memory:;OwnFamilies=0", 5).run(200);
  });
}

// A few statements that write such rows outgrow a transaction's share of the memory.
TEST(RandomTransactions, AgreeWithSqliteWhenTheySpill) {
  forEachSeed(2, [](std::uint64_t seed) {
    const TemporaryDirectory directory;
    const std::string url = directory.url() + ";Durability=process;MemoryLimit=2MB";
    TransactionTrial(seed + 2'000'000, url, 30'000).run(100);
  });
}

}  // namespace
}  // namespace bennu::test
