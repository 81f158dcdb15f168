#include <bennu/connection.h>

#include <utility>

#include "interfaces/client/connection_state.h"
#include "interfaces/client/statement_state.h"

namespace bennu {
namespace detail {

ConnectionState::ConnectionState(std::shared_ptr<Engine> engine, SessionSettings settings) {
  Session& session = session_.emplace(std::move(engine), std::move(settings));
  commands_.emplace(session, cursors_.emplace(session));
}

void ConnectionState::close() noexcept {
  for (StatementState* statement : std::exchange(statements_, {})) statement->close();
  commands_.reset();
  cursors_.reset();
  session_.reset();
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

void Connection::setAutoCommit(bool autoCommit) { state().session().setAutoCommit(autoCommit); }

bool Connection::getAutoCommit() const { return state().session().settings().autoCommit; }

std::string Connection::getSchema() const { return state().session().settings().schema; }

void Connection::commit() { state().session().commit(); }

void Connection::rollback() { state().session().rollback(); }

void Connection::setTransactionIsolation(Isolation level) {
  Transaction& transaction = state().session().transaction();
  if (level != Isolation::ReadCommitted && level != Isolation::RepeatableRead) {
    fail(ErrorCode::NotSupported, "The isolation levels are read committed and repeatable read.");
  }
  if (level == transaction.isolation()) return;
  if (transaction.hasWrites()) {
    fail(ErrorCode::TransactionInProgress,
         "Commit or roll back before changing the isolation level.");
  }
  transaction.setIsolation(level);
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
