#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <string>

#include "engine/database/engine.h"
#include "sql/binder/bind_context.h"
#include "storage/txn/transaction.h"

namespace bennu {

// The engine's state for one connection. Only one thread at a time may use it.
class Session {
 public:
  Session(std::shared_ptr<Engine> engine, SessionSettings settings);

  [[nodiscard]] Engine& engine() const { return *engine_; }
  [[nodiscard]] Transaction& transaction() { return transaction_; }
  [[nodiscard]] Activity& activity() { return activity_; }
  [[nodiscard]] const SessionSettings& settings() const { return settings_; }

  void useSchema(std::string schema) { settings_.schema = std::move(schema); }
  [[nodiscard]] BindContext bindContext(const Catalog& catalog,
                                        std::vector<DataType> parameterTypes) const;

  // Throws ReadOnlyConnection if the connection or the database is read-only.
  void requireWritable() const;

  void setAutoCommit(bool autoCommit);
  // Suspends autocommit until the next commit or rollback.
  void begin() { isInExplicitTransaction_ = true; }
  void commit();
  void rollback() noexcept;

  // Calls `statements`, which executes one or more writes. With autocommit they form one
  // transaction, which is committed here and retried after a conflict. The last attempt locks out
  // other writers, so it cannot conflict.
  //
  // If there is only one statement, pass its cancellation as `alone`, which allows a bulk commit.
  // Returns the number of rows that a bulk commit discarded because their ROW_TS was too old.
  std::int64_t write(absl::FunctionRef<void()> statements, const Cancellation* alone = nullptr);

  // Seals a table that has just been loaded. The load stays committed even if sealing fails or is
  // cancelled, and the background thread then finishes the sealing.
  void sealLoaded(TableId table, const Cancellation& cancellation) const;
  // Ends the transaction after a statement that only read, if autocommit made that statement a
  // transaction of its own.
  void finishReading() noexcept;

 private:
  [[nodiscard]] bool commitsEachStatement() const {
    return settings_.autoCommit && !isInExplicitTransaction_ && !isWriting_;
  }

  std::int64_t commitAndCount();

  std::shared_ptr<Engine> engine_;
  SessionSettings settings_;
  Activity activity_;
  Transaction transaction_;
  bool isInExplicitTransaction_ = false;
  bool isWriting_ = false;
};

}  // namespace bennu
