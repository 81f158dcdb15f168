#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <string>

#include "engine/database/engine.h"
#include "engine/database/transaction_block.h"
#include "sql/binder/bind_context.h"
#include "storage/catalog/current_values.h"
#include "storage/txn/transaction.h"

namespace bennu {

// The engine's state for one connection. Only one thread at a time may use it.
class Session {
 public:
  Session(std::shared_ptr<Engine> engine, SessionSettings settings);

  [[nodiscard]] Engine& engine() const { return *engine_; }
  [[nodiscard]] Transaction& transaction() { return transaction_; }
  [[nodiscard]] TransactionBlock& block() { return block_; }
  [[nodiscard]] Activity& activity() { return activity_; }
  [[nodiscard]] const SessionSettings& settings() const { return settings_; }

  void useSchema(std::string schema) { settings_.schema = std::move(schema); }
  [[nodiscard]] BindContext bindContext(const Catalog& catalog,
                                        std::vector<DataType> parameterTypes) const;

  // Throws ReadOnlyConnection if the database, the connection or the transaction is read-only.
  void requireWritable() const;
  [[nodiscard]] bool isReadOnly() const {
    return settings_.isReadOnly || engine_->isReadOnly() || block_.isReadOnly();
  }

 private:
  std::shared_ptr<Engine> engine_;
  SessionSettings settings_;
  std::unique_ptr<CurrentValues> currentValues_ = std::make_unique<CurrentValues>();
  Activity activity_;
  Transaction transaction_;
  TransactionBlock block_;
};

}  // namespace bennu
