#include <bennu/connection.h>

#include <utility>

#include "base/schema/postgres_names.h"
#include "engine/commands/file_tables.h"
#include "interfaces/client/connection_state.h"
#include "interfaces/client/statement_state.h"
#include "sql/parser/parser.h"

namespace bennu {
namespace detail {

ConnectionState::ConnectionState(std::shared_ptr<Engine> engine, SessionSettings settings) {
  Session& session = session_.emplace(std::move(engine), std::move(settings));
  commands_.emplace(session, cursors_.emplace(session));
  session.fileOpener = std::bind_front(&FileTables::open, FileTables(session));
}

void ConnectionState::close() noexcept {
  if (isInherited()) return keepForEver(weak_from_this().lock());
  if (session_ && session_->block().commitsEachStatement()) flushQuietly();
  pendingAppends_.clear();
  for (StatementState* statement : std::exchange(statements_, {})) statement->close();
  commands_.reset();
  cursors_.reset();
  session_.reset();
}

void ConnectionState::runPendingAppends() {
  std::vector<std::function<void()>> flushes = std::exchange(pendingAppends_, {});
  for (auto flush = flushes.begin(); flush != flushes.end(); ++flush) {
    try {
      (*flush)();
    } catch (...) {
      pendingAppends_.assign(flush + 1, flushes.end());
      throw;
    }
  }
}

void ConnectionState::flushQuietly() noexcept {
  try {
    flushAppends();
  } catch (...) {
    pendingAppends_.emplace_back(
        [error = std::current_exception()] { std::rethrow_exception(error); });
  }
}

void ConnectionState::failAsPostgres(const SQLException& error) {
  session_->block().noteError();
  ErrorDetails details = error.getDetails();
  if (!details.table.empty()) details.schema = postgres::shownSchema(details.schema);
  for (std::string* name : {&details.table, &details.column, &details.constraint})
    *name = postgres::swapCase(*name);
  throw SQLException(error.getErrorCode(), details.postgresState, error.getReason(),
                     error.getLine(), error.getColumn(), details);
}

void ConnectionState::failClosed() {
  fail(ErrorCode::ConnectionClosed, "The connection is closed.");
}

}  // namespace detail

Connection::Connection(std::shared_ptr<detail::ConnectionState> state) noexcept
    : state_(std::move(state)) {}

Connection::Connection(Connection&& other) noexcept = default;

Connection& Connection::operator=(Connection&& other) noexcept {
  if (this == &other) return *this;
  close();
  state_ = std::move(other.state_);
  return *this;
}

Connection::~Connection() { close(); }

detail::ConnectionState& Connection::state() const {
  if (isClosed()) detail::ConnectionState::failClosed();
  return *state_;
}

Statement Connection::createStatement() {
  (void)state();
  return Statement(std::make_shared<detail::StatementState>(state_));
}

PreparedStatement Connection::prepareStatement(std::string_view sql) {
  (void)state();
  auto statement = std::make_shared<detail::StatementState>(state_);
  statement->prepare(sql);
  return PreparedStatement(std::move(statement));
}

void Connection::setAutoCommit(bool autoCommit) {
  TransactionBlock& block = state().flushedSession().block();
  state().call([&] { block.setAutoCommit(autoCommit); });
}

bool Connection::getAutoCommit() const { return state().session().settings().autoCommit; }

std::string Connection::getSchema() const {
  Session& session = state().session();
  const std::string stored = session.schemaIn(session.transaction().version()->catalog);
  return session.isPostgres() ? postgres::shownSchema(stored) : stored;
}

Dialect Connection::getDialect() const { return state().session().settings().dialect; }

void Connection::commit() {
  TransactionBlock& block = state().session().block();
  try {
    state().flushAppends();
  } catch (...) {
    if (!isClosed()) rollback();
    throw;
  }
  state().call([&] { block.commit(nullptr); });
}

void Connection::rollback() { state().sessionWithoutAppends().block().rollback(); }

TransactionStatus Connection::getTransactionStatus() const {
  return state().session().block().status();
}

bool Connection::hasUncommittedWork() const {
  return state().session().transaction().hasPending() || state().hasPendingAppends() ||
         getTransactionStatus() == TransactionStatus::Failed;
}

Savepoint Connection::setSavepoint(std::string_view name) {
  return {state().flushedSession().block().addSavepoint(foldName(name, getDialect())),
          std::string(name)};
}

void Connection::rollback(const Savepoint& savepoint) {
  // Appended rows are discarded only once the savepoint has proved valid.
  state().session().block().rollBackTo(savepoint.getSavepointId());
  (void)state().sessionWithoutAppends();
}

void Connection::releaseSavepoint(const Savepoint& savepoint) {
  state().session().block().release(savepoint.getSavepointId());
}

void Connection::beginStatementGroup() { state().session().block().beginGroup(); }

void Connection::endStatementGroup() {
  state().call([&] { state().session().block().endGroup(); });
}

void Connection::failStatementGroup() { state().session().block().failGroup(); }

void Connection::setReadOnly(bool isReadOnly) {
  state().session().block().resetMode({.isReadOnly = isReadOnly});
}

bool Connection::isReadOnly() const { return state().session().isReadOnly(); }

void Connection::setLockTimeout(std::chrono::milliseconds timeout) {
  if (timeout.count() < 0 || timeout.count() > INT32_MAX)
    fail(ErrorCode::ArgumentOutOfRange, "A lock timeout is from 0 to {} ms.", INT32_MAX);
  state().session().changeSetting("lock_timeout", std::to_string(timeout.count()),
                                  /*isLocal=*/false);
}

void Connection::setTransactionIsolation(Isolation level) {
  if (level != Isolation::ReadCommitted && level != Isolation::RepeatableRead &&
      level != Isolation::Serializable) {
    fail(ErrorCode::NotSupported,
         "The isolation levels are read committed, repeatable read and serializable.");
  }
  state().session().block().resetMode({.isolation = level});
}

Isolation Connection::getTransactionIsolation() const {
  return state().session().transaction().isolation();
}

DatabaseMetaData Connection::getMetaData() const {
  (void)state();
  return DatabaseMetaData(state_);
}

std::vector<std::string> Connection::getWarnings() const {
  return state().session().settings().warnings;
}

void Connection::close() noexcept {
  if (state_) state_->close();
}

bool Connection::isClosed() const noexcept { return !state_ || state_->isClosed(); }

}  // namespace bennu
