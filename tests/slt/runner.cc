#include "slt/runner.h"

#include "slt/row_comparison.h"
#include "support/temporary_directory.h"

#include <bennu/bennu.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace bennu::slt {
namespace {

std::vector<Row> readRows(ResultSet results) {
  const int columnCount = results.getMetaData().getColumnCount();
  std::vector<Row> rows;
  while (results.next()) {
    Row& row = rows.emplace_back();
    for (int column = 1; column <= columnCount; ++column) {
      const std::string text = results.getString(column);
      if (results.wasNull()) {
        row.emplace_back("NULL");
      } else {
        row.push_back(text.empty() ? "(empty)" : text);
      }
    }
  }
  return rows;
}

std::string describe(const std::vector<Row>& rows) {
  std::string text = fmt::format("{} row(s)", rows.size());
  for (const Row& row : rows) text += fmt::format("\n{}", fmt::join(row, "\t"));
  return text;
}

std::string quotedName(std::string_view name) {
  std::string text = "\"";
  for (const char character : name) text.append(character == '"' ? 2 : 1, character);
  return text + '"';
}

// What each kind of record expects, in words.
struct Expectation {
  std::string operator()(const ExpectSuccess& success) const {
    return success.count ? fmt::format("a count of {}", *success.count) : "success";
  }
  std::string operator()(const ExpectError& error) const {
    return error.code ? fmt::format("error {}", *error.code) : "an error";
  }
  std::string operator()(const ExpectRows& query) const {
    return (query.anyOrder ? "in any order, " : "") + describe(query.rows);
  }
  std::string operator()(const ExpectPlan& plan) const {
    return fmt::format("a plan with {} and without {}", plan.present, plan.absent);
  }
  std::string operator()(const Reopen& /*reopen*/) const { return "the database to open again"; }
  std::string operator()(const UseConnection& /*use*/) const { return "a connection"; }
};

// What happened instead of what a record expects. Empty if the record holds.
using Mismatch = std::optional<std::string>;

// The database and connections of one file.
class Runner {
 public:
  explicit Runner(Sealing* sealing) : sealing_(sealing) {}

  Mismatch run(const Record& record) {
    try {
      return std::visit([&](const auto& action) { return this->check(action, record.sql); },
                        record.action);
    } catch (const std::exception& error) {
      return error.what();
    }
  }

 private:
  Mismatch check(const ExpectSuccess& success, const std::string& sql) {
    sealAt(Sealing::Moment::BeforeEachStatement);
    const std::int64_t count = execute(sql);
    sealAt(Sealing::Moment::AfterEachStatement);
    if (!success.count || count == *success.count) return std::nullopt;
    return fmt::format("a count of {}", count);
  }

  Mismatch check(const ExpectError& expected, const std::string& sql) {
    connection();  // A failure to connect is not the error that the record is about.
    try {
      execute(sql);
    } catch (const SQLException& error) {
      if (!expected.code || error.getErrorCode() == *expected.code) return std::nullopt;
      return error.what();
    }
    return "success";
  }

  Mismatch check(const ExpectRows& query, const std::string& sql) {
    ResultSet results = connection().createStatement().executeQuery(sql);
    const int columnCount = results.getMetaData().getColumnCount();
    const std::vector<Row> rows = readRows(std::move(results));
    if (columnCount != std::ssize(query.types)) {
      return fmt::format("{} column(s), {}", columnCount, describe(rows));
    }
    if (!rowsMatch(query, rows)) return describe(rows);
    // To count its chunks runs a query again, which would step a sequence.
    if (sealing_ && sql.starts_with("SELECT") && sql.find("NEXT ") == std::string::npos)
      sealing_->counts += test::scanCountsOf(connection(), sql);
    return std::nullopt;
  }

  Mismatch check(const ExpectPlan& expected, const std::string& sql) {
    std::string plan = "the plan";
    for (const auto& [line] : connection().query<std::string>("EXPLAIN " + sql)) {
      plan += '\n' + line;
    }
    const auto isInPlan = [&](const std::string& text) {
      return plan.find(text) != std::string::npos;
    };
    const bool holds = std::ranges::all_of(expected.present, isInPlan) &&
                       std::ranges::none_of(expected.absent, isInPlan);
    return holds ? Mismatch() : plan;
  }

  Mismatch check(const Reopen& /*reopen*/, const std::string& sql) {
    connections_.clear();
    return check(UseConnection{.name = "main"}, sql);
  }

  Mismatch check(const UseConnection& use, const std::string& /*sql*/) {
    current_ = use;
    connection();
    return std::nullopt;
  }

  // Runs any statement to its end, and returns its update count.
  std::int64_t execute(const std::string& sql) {
    Statement statement = connection().createStatement();
    if (statement.execute(sql)) readRows(statement.getResultSet());
    return statement.getUpdateCount();
  }

  // From a connection of its own, which has no tenant, schema or transaction.
  void sealAt(Sealing::Moment moment) {
    if (!sealing_ || sealing_->moment != moment) return;
    connection();
    Connection sealer = DriverManager::getConnection(url());
    for (const auto& [schema, table] : sealer.query<std::optional<std::string>, std::string>(
             "SELECT table_schem, table_name FROM SYSTEM.CATALOG WHERE table_type = 'u'")) {
      sealer.execute("UPDATE STATISTICS " + (schema ? quotedName(*schema) + "." : "") +
                     quotedName(table));
    }
  }

  [[nodiscard]] std::string url() const {
    return directory_.url() + ";AutoCommit=true" + (sealing_ ? ";ChunkRows=4" : "");
  }

  // The current connection, opened on first use.
  Connection& connection() {
    if (!connections_.contains(current_.name)) {
      connections_.emplace(current_.name, DriverManager::getConnection(url(), current_.properties));
    }
    return connections_.at(current_.name);
  }

  Sealing* sealing_;
  test::TemporaryDirectory directory_;
  std::map<std::string, Connection> connections_;
  UseConnection current_{.name = "main"};
};

}  // namespace

std::vector<Failure> runRecords(const std::vector<Record>& records, Sealing* sealing) {
  Runner runner(sealing);
  std::vector<Failure> failures;
  for (const Record& record : records) {
    if (const Mismatch actual = runner.run(record)) {
      failures.push_back({.line = record.line,
                          .sql = record.sql,
                          .expected = std::visit(Expectation(), record.action),
                          .actual = *actual});
    }
  }
  return failures;
}

}  // namespace bennu::slt
