#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <string>

#include "database/engine.h"
#include "txn/transaction.h"

namespace bennu {

// One connection's state in the engine. For one thread at a time.
class Session {
 public:
  Session(std::shared_ptr<Engine> engine, SessionSettings settings);

  [[nodiscard]] Engine& engine() const { return *engine_; }
  [[nodiscard]] Transaction& transaction() { return transaction_; }
  [[nodiscard]] const SessionSettings& settings() const { return settings_; }

  void useSchema(std::string schema) { settings_.schema = std::move(schema); }
  // Throws 518.
  void requireWritable() const;

  void setAutoCommit(bool autoCommit);
  // Suspends autocommit until the next commit or rollback.
  void begin() { isInExplicitTransaction_ = true; }
  void commit();
  void rollback() noexcept;

  // Runs statements that write. With autocommit they are one transaction, which is committed, and
  // run again after a conflict. The last try keeps other writers out, so it cannot conflict.
  void write(absl::FunctionRef<void()> statements);
  // Ends the transaction of a statement that only read, if it was one of its own.
  void finishReading() noexcept;

 private:
  [[nodiscard]] bool commitsEachStatement() const {
    return settings_.autoCommit && !isInExplicitTransaction_ && !isWriting_;
  }

  std::shared_ptr<Engine> engine_;
  SessionSettings settings_;
  Transaction transaction_;
  bool isInExplicitTransaction_ = false;
  bool isWriting_ = false;
};

}  // namespace bennu
