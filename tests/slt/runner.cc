#include "slt/runner.h"

#include "slt/client.h"
#include "slt/row_comparison.h"
#include "support/store_proxy.h"
#include "support/temporary_directory.h"

#include <bennu/bennu.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace bennu::slt {
namespace {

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

// Describes in words what each kind of record expects.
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

// A description of what happened instead of what a record expects. It is empty if the record
// passes.
using Mismatch = std::optional<std::string>;

// The database and connections of one file.
class Runner {
 public:
  Runner(Sealing* sealing, Route route) : sealing_(sealing), route_(route) {}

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
    const std::int64_t count = client().run(sql).updateCount;
    sealAt(Sealing::Moment::AfterEachStatement);
    if (!success.count || count == *success.count) return std::nullopt;
    return fmt::format("a count of {}", count);
  }

  Mismatch check(const ExpectError& expected, const std::string& sql) {
    // Connect outside the try block, so that a failure to connect is not taken for the expected
    // error.
    Client& connected = client();
    try {
      connected.run(sql);
    } catch (const Refusal& error) {
      // The server's own errors have no code.
      if (!expected.code || error.code == *expected.code || error.code == 0) return std::nullopt;
      return error.what();
    }
    return "success";
  }

  Mismatch check(const ExpectRows& query, const std::string& sql) {
    const auto [columnCount, rows, updateCount] = client().run(sql);
    if (columnCount != std::ssize(query.types)) {
      return fmt::format("{} column(s), {}", columnCount, describe(rows));
    }
    if (!rowsMatch(query, rows)) return describe(rows);
    // Counting the chunks runs the query again, so queries that advance a sequence are skipped.
    if (sealing_ && sql.starts_with("SELECT") && sql.find("NEXT ") == std::string::npos)
      sealing_->counts += test::scanCountsIn(planOf("ANALYZE " + sql));
    return std::nullopt;
  }

  Mismatch check(const ExpectPlan& expected, const std::string& sql) {
    const std::string plan = planOf(sql);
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
    client();
    return std::nullopt;
  }

  std::string planOf(const std::string& sql) {
    std::string plan = "the plan";
    for (const Row& line : client().run("EXPLAIN " + sql).rows) plan += '\n' + line.at(0);
    return plan;
  }

  // Seals every table if `moment` is the configured moment. It uses a separate connection, which
  // has no tenant, schema or transaction.
  void sealAt(Sealing::Moment moment) {
    if (!sealing_ || sealing_->moment != moment) return;
    client();
    Connection sealer = DriverManager::getConnection(url());
    for (const auto& [schema, table] : sealer.query<std::optional<std::string>, std::string>(
             "SELECT table_schem, table_name FROM SYSTEM.CATALOG WHERE table_type = 'u'")) {
      sealer.execute("UPDATE STATISTICS " + (schema ? quotedName(*schema) + "." : "") +
                     quotedName(table));
    }
  }

  [[nodiscard]] std::string url() const {
    // One of the two sealed runs also keeps all of its stores in shared column families.
    const bool sharesFamilies =
        sealing_ && sealing_->moment == Sealing::Moment::BeforeEachStatement;
    return place_ + ";AutoCommit=true" + (sealing_ ? ";ChunkRows=4" : "") +
           (sharesFamilies ? ";OwnFamilies=0" : "");
  }

  // Returns the current connection, which is opened on first use.
  Client& client() {
    if (!connections_.contains(current_.name)) connections_.emplace(current_.name, connect());
    return *connections_.at(current_.name);
  }

  [[nodiscard]] std::unique_ptr<Client> connect() const {
    if (route_ != Route::Server)
      return libraryClient(DriverManager::getConnection(url(), current_.properties));
    if (!current_.properties.empty()) throw std::runtime_error("A client cannot set properties.");
    return serverClient(url());
  }

  Sealing* sealing_;
  Route route_;
  test::TemporaryDirectory directory_;
  std::string place_ = route_ == Route::Bucket ? "bennu:" + test::newBucketUrl() +
                                                     ";LocalFolder=" + directory_.path().string()
                                               : directory_.url();
  std::map<std::string, std::unique_ptr<Client>> connections_;
  UseConnection current_{.name = "main"};
};

}  // namespace

std::vector<Failure> runRecords(const std::vector<Record>& records, Sealing* sealing, Route route) {
  Runner runner(sealing, route);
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
