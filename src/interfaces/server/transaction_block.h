#pragma once

#include <bennu/connection.h>

#include <optional>

#include "interfaces/server/errors.h"

namespace bennu::server {

struct TransactionMode {
  std::optional<Isolation> isolation;
  std::optional<bool> isReadOnly;
};

// PostgreSQL's states of a transaction, over a connection that has autocommit on.
//
// An error undoes only its statement, as in the engine. But a conflict rolls everything back, and
// so does an error after a write of the same batch, which is atomic. The block then refuses
// statements until the client ends it.
class TransactionBlock {
 public:
  explicit TransactionBlock(Connection& connection) : connection_(connection) {}

  // As ReadyForQuery has it.
  [[nodiscard]] char status() const;
  [[nodiscard]] bool isIdle() const { return state_ == State::Idle; }
  [[nodiscard]] bool isReadOnly() const { return isReadOnly_; }

  void setDefault(const TransactionMode& mode);
  // Until this transaction ends.
  void setMode(const TransactionMode& mode);
  void begin(const TransactionMode& mode);
  // False if it had been rolled back already.
  bool commit();
  void rollback();

  // A statement that is the only one of its batch commits itself, and so is retried after a
  // conflict and may be a bulk commit.
  void beforeStatement(bool isAlone, bool onlyReads);
  void afterWrite() { hasBatchWritten_ = true; }
  void afterError(const ClientError& error);
  // Commits the statements of a batch that was in no block.
  void endBatch();

 private:
  enum class State : std::uint8_t { Idle, Batch, Open, Failed };

  void becomeIdle();

  Connection& connection_;
  State state_ = State::Idle;
  TransactionMode default_{Isolation::ReadCommitted, false};
  bool isReadOnly_ = false;
  bool hasBatchWritten_ = false;
};

}  // namespace bennu::server
