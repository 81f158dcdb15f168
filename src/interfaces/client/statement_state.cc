#include "interfaces/client/statement_state.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include "base/common/text.h"

namespace bennu::detail {

StatementState::StatementState(std::shared_ptr<ConnectionState> connection)
    : connection_(std::move(connection)) {
  connection_->add(*this);
}

void StatementState::failClosed() const {
  if (connection_->isClosed()) ConnectionState::failClosed();
  fail(ErrorCode::StatementClosed, "The statement is closed.");
}

void StatementState::close() noexcept {
  if (isClosed() || connection_->isInherited()) return;
  isClosed_.store(true, std::memory_order_relaxed);
  rows_.close();
  presented_ = nullptr;
  binds_.clear();
  batch_.clear();
  connection_->commands().giveBack(std::move(command_));
  connection_->session().forget(cancellation_);
  connection_->remove(*this);
}

void StatementState::prepare(std::string_view sql) {
  connection_->call([&] { takeCommand(sql); });
}

void StatementState::takeCommand(std::string_view sql) {
  rows_.close();
  outcome_ = {.count = -1};
  if (!command_ || command_->sql() != sql) {
    connection_->commands().giveBack(std::move(command_));
    command_ = connection_->commands().take(sql);
  }
  clearBinds();
}

void StatementState::clearBinds() {
  unboundCount_ = command_->parameterCount();
  binds_.assign(unboundCount_, {});
  isBound_.assign(unboundCount_, 0);
}

TypedValue& StatementState::bindAt(int index) {
  const auto position = static_cast<std::size_t>(index) - 1;
  if (position >= binds_.size()) {
    fail(ErrorCode::PositionOutOfRange,
         "There is no bind {}: the statement has {}, counted from 1.", index, binds_.size());
  }
  if (std::exchange(isBound_[position], 1) == 0) --unboundCount_;
  return binds_[position];
}

void StatementState::requireBinds() const {
  if (unboundCount_ == 0) return;
  fail(ErrorCode::BindNotSet, "Bind {} has no value.",
       std::ranges::find(isBound_, 0) - isBound_.begin() + 1);
}

void StatementState::require(Expect expected, const Command& command) {
  if (expected == Expect::Rows && !command.returnsRows()) {
    fail(ErrorCode::NotAQuery,
         "The statement returns no rows. Run it with executeUpdate or execute.");
  }
  if (expected == Expect::Count && command.returnsRows()) {
    fail(ErrorCode::IsAQuery, "The statement returns rows. Run it with executeQuery or query.");
  }
}

void StatementState::startRun() {
  connection_->flushAppends();
  rows_.close();
  ++run_;
  outcome_ = {.count = -1};
  isResultTaken_ = false;
  Session& session = connection_->session();
  const std::chrono::nanoseconds ofSession = session.variables().statementTimeout();
  const bool hasBoth = timeout_.count() > 0 && ofSession.count() > 0;
  cancellation_.start(hasBoth ? std::min(timeout_, ofSession) : std::max(timeout_, ofSession));
  session.waitUnder(cancellation_);
}

void StatementState::run(Expect expected) {
  startRun();
  require(expected, *command_);
  requireBinds();
  startTrace(command_->sharedSql(), command_->kind());
  try {
    outcome_ = connection_->call([&] { return command_->run(binds_, cancellation_, streams_); });
  } catch (...) {
    trace_.setTimes(command_->takeTimes());
    trace_.finish(codeOfCurrentError());
    throw;
  }
  trace_.setTimes(command_->takeTimes());
  if (outcome_.result) return rows_.open(*outcome_.result, trace_, cancellation_.progress());
  trace_.addRows(outcome_.count);
  trace_.finish();
}

void StatementState::startTrace(std::shared_ptr<const std::string> sql, StatementKind kind) {
  trace_.start(connection_->session().activity(), std::move(sql), kind, cancellation_.progress());
}

// Closes any open result first, because threads that read ahead for it may be using the callback.
void StatementState::setProgressCallback(ProgressCallback callback) {
  rows_.close();
  cancellation_.progress().listen(std::move(callback));
}

void StatementState::present(std::unique_ptr<Result> result) {
  startRun();
  presented_ = std::move(result);
  rows_.open(*presented_, trace_, cancellation_.progress());
}

ResultSet StatementState::takeResultSet() {
  if (!rows_.isOpen() || std::exchange(isResultTaken_, true)) {
    fail(ErrorCode::NotAQuery,
         "There are no rows to take: the last execution returned none, or they were taken.");
  }
  return {shared_from_this(), run_};
}

void StatementState::addBindsToBatch() {
  require(Expect::Count, *command_);
  requireBinds();
  batch_.push_back({.binds = binds_});
}

std::vector<std::int64_t> StatementState::runBatch() {
  startRun();
  const std::vector<BatchEntry> entries = std::exchange(batch_, {});
  if (entries.empty()) return {};
  const std::optional<std::string>& sql = entries.front().sql;
  startTrace(sql ? std::make_shared<const std::string>(text::isValidUtf8(*sql) ? *sql : "")
                 : command_->sharedSql(),
             StatementKind::Write);
  try {
    std::vector<std::int64_t> counts = connection_->call([&] { return runEntries(entries); });
    trace_.addRows(std::reduce(counts.begin(), counts.end()));
    trace_.finish(0, entries.size());
    return counts;
  } catch (...) {
    trace_.finish(codeOfCurrentError());
    throw;
  }
}

// With autocommit, each series of consecutive writes is committed as one transaction.
std::vector<std::int64_t> StatementState::runEntries(std::span<const BatchEntry> entries) {
  std::vector<std::int64_t> counts(entries.size());
  const auto isWrite = [&](std::size_t i) {
    if (entries[i].sql) {
      takeCommand(*entries[i].sql);
      requireBinds();
    }
    require(Expect::Count, *command_);
    return command_->isWrite();
  };
  std::vector<std::string> warnings;
  const auto runEntry = [&](std::size_t i) {
    Outcome outcome = command_->run(entries[i].binds, cancellation_, streams_);
    counts[i] = outcome.count;
    std::ranges::move(outcome.warnings, std::back_inserter(warnings));
  };

  for (std::size_t next = 0; next < entries.size();) {
    if (!isWrite(next)) {
      runEntry(next++);
      continue;
    }
    connection_->session().block().write(cancellation_, /*isAlone=*/false, [&, first = next] {
      for (next = first; next < entries.size() && isWrite(next); ++next) runEntry(next);
    });
  }
  outcome_.warnings = std::move(warnings);
  return counts;
}

}  // namespace bennu::detail
