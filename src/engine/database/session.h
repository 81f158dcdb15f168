#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <string>

#include "engine/database/engine.h"
#include "sql/binder/bind_context.h"
#include "storage/txn/transaction.h"

namespace bennu {

// One connection's state in the engine. For one thread at a time.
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

  // Throws 518.
  void requireWritable() const;

  void setAutoCommit(bool autoCommit);
  // Suspends autocommit until the next commit or rollback.
  void begin() { isInExplicitTransaction_ = true; }
  void commit();
  void rollback() noexcept;

  // Runs statements that write. With autocommit they are one transaction, which is committed, and
  // run again after a conflict. The last try keeps other writers out, so it cannot conflict.
  // `alone` is given if it is one statement, which may then be a bulk commit. Returns how many rows
  // such a commit has left out for their ROW_TS.
  std::int64_t write(absl::FunctionRef<void()> statements, const Cancellation* alone = nullptr);

  // Seals a table that has just been loaded. The load stands even if this fails or is cancelled,
  // and the background then does the rest.
  void sealLoaded(TableId table, const Cancellation& cancellation) const;
  // Ends the transaction of a statement that only read, if it was one of its own.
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
