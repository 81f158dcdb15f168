#pragma once

#include <bennu/connection.h>

#include <optional>

#include "interfaces/server/errors.h"

namespace bennu::server {

struct TransactionMode {
  std::optional<Isolation> isolation;
  std::optional<bool> isReadOnly;
};

// Emulates PostgreSQL's transaction states on a connection that has autocommit on. A batch here is
// one Query message, or the messages up to a Sync.
//
// An error undoes only its own statement, as in the engine. However, a conflict rolls back the
// whole transaction. So does an error that follows a write in the same batch, because a batch is
// atomic. The block then rejects statements until the client ends it.
class TransactionBlock {
 public:
  explicit TransactionBlock(Connection& connection) : connection_(connection) {}

  // Returns the transaction status for ReadyForQuery.
  [[nodiscard]] char status() const;
  [[nodiscard]] bool isIdle() const { return state_ == State::Idle; }
  [[nodiscard]] bool isReadOnly() const { return isReadOnly_; }

  void setDefault(const TransactionMode& mode);
  // Sets the mode until the current transaction ends.
  void setMode(const TransactionMode& mode);
  void begin(const TransactionMode& mode);
  // Returns false if an error had already rolled the transaction back.
  bool commit();
  void rollback();

  // Checks that a statement may run, and begins a transaction for its batch if necessary. A
  // statement that is alone in its batch uses autocommit instead, so it is retried after a conflict
  // and may be a bulk commit.
  void beforeStatement(bool isAlone, bool onlyReads);
  void afterWrite() { hasBatchWritten_ = true; }
  void afterError(const ClientError& error);
  // Ends a batch, and commits its statements if they ran outside an explicit transaction.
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
