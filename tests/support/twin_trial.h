#pragma once

#include <bennu/bennu.h>

#include <optional>
#include <string>
#include <vector>

#include "support/result_text.h"
#include "support/temporary_directory.h"
#include "support/twin_tables.h"

namespace bennu::test {

// Returns a query's rows, which are sorted unless it determines their order.
[[nodiscard]] Lines answerOf(Connection& connection, const std::string& sql, bool isOrdered);
// Adds the hint NO_COLUMNAR to a query that has a list of hints.
[[nodiscard]] std::string withoutSegments(std::string sql);

// The base of a random test that changes twin tables in a directory, and compares their answers.
class TwinTrial {
 public:
  TwinTrial(std::uint64_t seed, int spread, std::size_t maxChunkRows);
  TwinTrial(const TwinTrial&) = delete;
  TwinTrial& operator=(const TwinTrial&) = delete;
  virtual ~TwinTrial() = default;

 protected:
  // Makes a random change to both tables, or to the way in which SUBJECT is stored.
  virtual void change() = 0;
  // Expects SUBJECT to give ORACLE's answer, both with and without its segments.
  virtual void compare(Connection& connection, const TwinTables::Query& query);

  // Compares `queries` queries, and calls change() before one in `queriesForChange` of them.
  void runQueries(int queries, std::size_t queriesForChange);
  void runAll(const std::vector<std::string>& statements);
  // Runs a statement that has {table} in it on each table, and expects the same count of rows.
  void runOnBoth(const std::string& sql);
  // Alters both tables, and commits.
  void changeColumns();
  // Loses the open transaction.
  void reopen();
  // Opens a snapshot, which later queries are compared in too.
  void pinSnapshot();

  [[nodiscard]] TwinTables& twins() { return twins_; }
  [[nodiscard]] Connection& writer() { return *writer_; }
  [[nodiscard]] int spread() const { return spread_; }
  // Returns the statements so far, for the message of a failure.
  [[nodiscard]] const std::string& history() const { return history_; }

 private:
  TwinTables twins_;
  int spread_;
  TemporaryDirectory directory_;
  std::string url_;
  std::optional<Connection> writer_ = DriverManager::getConnection(url_);
  std::optional<Connection> past_;
  std::string history_;
};

}  // namespace bennu::test
