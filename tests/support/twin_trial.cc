#include "support/twin_trial.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

namespace bennu::test {

Lines answerOf(Connection& connection, const std::string& sql, bool isOrdered) {
  Lines lines = rowsOf(connection, sql);
  if (!isOrdered) std::ranges::sort(lines);
  return lines;
}

std::string withoutSegments(std::string sql) { return sql.insert(sql.find("*/"), " NO_COLUMNAR "); }

TwinTrial::TwinTrial(std::uint64_t seed, int spread, std::size_t maxChunkRows)
    : twins_(seed, spread),
      spread_(spread),
      url_(fmt::format("{};Threads=3;Durability=process;ChunkRows={}", directory_.url(),
                       1 + twins_.below(maxChunkRows))) {}

void TwinTrial::compare(Connection& connection, const TwinTables::Query& query) {
  const Lines expected = answerOf(connection, onTable(query.sql, "oracle"), query.isOrdered);
  const std::string sql = onTable(query.sql, "subject");
  for (const std::string& form : {sql, withoutSegments(sql)})
    EXPECT_EQ(answerOf(connection, form, query.isOrdered), expected) << history_ << form;
}

void TwinTrial::runQueries(int queries, std::size_t queriesForChange) {
  for (int i = 0; i < queries && !testing::Test::HasFailure(); ++i) {
    if (twins_.oneIn(queriesForChange)) change();
    compare(*writer_, twins_.query());
    if (past_ && twins_.oneIn(2)) compare(*past_, twins_.query());
  }
}

void TwinTrial::runAll(const std::vector<std::string>& statements) {
  constexpr std::size_t longestShown = 600;
  for (const std::string& sql : statements) {
    history_ += sql.substr(0, longestShown) + ";\n";
    writer_->execute(sql);
  }
}

void TwinTrial::runOnBoth(const std::string& sql) {
  history_ += sql + ";\n";
  EXPECT_EQ(writer_->execute(onTable(sql, "subject")), writer_->execute(onTable(sql, "oracle")))
      << history_;
}

void TwinTrial::changeColumns() {
  // The old snapshot is dropped, because later queries name columns that it lacks.
  past_.reset();
  runOnBoth(twins_.alter());
  runAll({"COMMIT"});
}

void TwinTrial::reopen() {
  history_ += "-- reopen\n";
  past_.reset();
  writer_.reset();
  writer_ = DriverManager::getConnection(url_);
}

void TwinTrial::pinSnapshot() {
  history_ += "-- pin a snapshot\n";
  past_ = DriverManager::getConnection(url_);
  past_->setTransactionIsolation(Isolation::RepeatableRead);
  compare(*past_, twins_.query());
}

}  // namespace bennu::test
