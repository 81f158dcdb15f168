#include "interfaces/server/transaction_block.h"

namespace bennu::server {

char TransactionBlock::status() const {
  if (state_ == State::Failed) return 'E';
  return state_ == State::Open ? 'T' : 'I';
}

void TransactionBlock::setDefault(const TransactionMode& mode) {
  if (mode.isolation) default_.isolation = mode.isolation;
  if (mode.isReadOnly) default_.isReadOnly = mode.isReadOnly;
  if (isIdle()) setMode(default_);
}

void TransactionBlock::setMode(const TransactionMode& mode) {
  if (mode.isolation && mode.isolation != connection_.getTransactionIsolation())
    connection_.setTransactionIsolation(*mode.isolation);
  isReadOnly_ = mode.isReadOnly.value_or(isReadOnly_);
}

void TransactionBlock::begin(const TransactionMode& mode) {
  setMode(mode);
  beforeStatement(/*isAlone=*/false, /*onlyReads=*/true);
  state_ = State::Open;
}

bool TransactionBlock::commit() {
  const bool hasFailed = state_ == State::Failed;
  try {
    connection_.commit();
  } catch (...) {
    rollback();
    throw;
  }
  becomeIdle();
  return !hasFailed;
}

void TransactionBlock::rollback() {
  connection_.rollback();
  becomeIdle();
}

void TransactionBlock::becomeIdle() {
  state_ = State::Idle;
  hasBatchWritten_ = false;
  setMode(default_);
}

void TransactionBlock::beforeStatement(bool isAlone, bool onlyReads) {
  if (state_ == State::Failed)
    refuse("25P02", "An error has rolled the transaction back. End it with ROLLBACK.");
  if (isReadOnly_ && !onlyReads) refuse("25006", "The transaction is read-only.");
  if (!isIdle() || isAlone) return;
  connection_.execute("BEGIN");
  state_ = State::Batch;
}

void TransactionBlock::afterError(const ClientError& error) {
  constexpr int conflict = 523;
  if (state_ == State::Batch) rollback();
  if (state_ != State::Open || (error.code != conflict && !hasBatchWritten_)) return;
  connection_.rollback();
  state_ = State::Failed;
}

void TransactionBlock::endBatch() {
  hasBatchWritten_ = false;
  if (state_ == State::Batch) commit();
}

}  // namespace bennu::server
