#pragma once

#include <absl/functional/function_ref.h>

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "engine/database/engine.h"
#include "engine/database/session_variables.h"
#include "engine/database/transaction_block.h"
#include "sql/binder/bind_context.h"
#include "sql/introspection/row_addresses.h"
#include "sql/parser/syntax.h"
#include "storage/catalog/current_values.h"
#include "storage/txn/transaction.h"

namespace bennu {

// The engine's state for one connection. Only one thread at a time may use it.
class Session final : public SessionAccess {
 public:
  // A statement that PREPARE has named.
  struct NamedStatement {
    std::string sql;
    std::vector<DataType> parameters;
  };

  Session(std::shared_ptr<Engine> engine, SessionSettings settings);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() override;

  [[nodiscard]] Engine& engine() const { return *engine_; }
  [[nodiscard]] Transaction& transaction() { return transaction_; }
  [[nodiscard]] TransactionBlock& block() { return block_; }
  [[nodiscard]] Activity& activity() { return activity_; }
  [[nodiscard]] SessionVariables& variables() { return variables_; }
  [[nodiscard]] std::map<std::string, NamedStatement>& namedStatements() {
    return namedStatements_;
  }
  [[nodiscard]] std::map<std::string, RowSupplierPtr>& suppliers() { return suppliers_; }
  [[nodiscard]] const SessionSettings& settings() const { return settings_; }
  [[nodiscard]] bool isPostgres() const { return settings_.dialect == Dialect::Postgres; }
  [[nodiscard]] Syntax syntax() const { return {settings_.dialect, settings_.isPostgresClient}; }
  [[nodiscard]] TextOrigin textOrigin() const;

  // Returns the schema in which unqualified names are created.
  [[nodiscard]] std::string schemaIn(const Catalog& catalog) const;
  void useSchema(const std::string& schema);

  [[nodiscard]] BindContext bindContext(const Catalog& catalog,
                                        std::vector<DataType> parameterTypes);

  // Throws ReadOnlyConnection if the database, the connection or the transaction is read-only.
  void requireWritable() const;
  [[nodiscard]] bool isReadOnly() const {
    return settings_.isReadOnly || engine_->isReadOnly() || block_.isReadOnly();
  }

  void beginStatement();

  // Says which cancellation ends a sleep or a wait for an advisory lock. It must be forgotten
  // before it is destroyed.
  void waitUnder(const Cancellation& cancellation) {
    cancellation_.store(&cancellation, std::memory_order_release);
  }
  void stopWaiting() { cancellation_ = nullptr; }
  void forget(const Cancellation& cancellation) {
    if (cancellation_ == &cancellation) cancellation_ = nullptr;
  }

  // Works like changeSetting(), and also makes the value the one that RESET returns to.
  void setInitial(std::string_view name, const std::string& value);
  void resetSettings();

  [[nodiscard]] std::int64_t id() const override { return processId.value_or(activity_.id()); }
  [[nodiscard]] std::string databaseName() const override { return settings_.databaseName; }
  [[nodiscard]] std::vector<Setting> listSettings() const override;
  [[nodiscard]] std::optional<std::string> findSetting(std::string_view name) const override;
  void changeSetting(std::string_view name, std::optional<std::string> value,
                     bool isLocal) override;
  [[nodiscard]] std::vector<Prepared> listPrepared() const override;
  [[nodiscard]] std::uint64_t estimateRows(std::uint32_t table) const override;
  [[nodiscard]] std::uint64_t estimateBytes(std::uint32_t table,
                                            std::string_view index) const override;
  [[nodiscard]] RowAddresses& rowAddresses() override;
  [[nodiscard]] RowSupplierPtr findSupplier(const std::string& name) const override;
  [[nodiscard]] RowSupplierPtr openFiles(const ast::FileSource& source) override;
  void promote() override;
  bool lock(const AdvisoryLock& lock, bool waits) override;
  bool unlock(const AdvisoryLock& lock) override;
  void unlockAll() override;
  void sleep(std::chrono::microseconds time) override;

  // Implements openFiles(), which needs the layers above this one.
  std::function<RowSupplierPtr(const ast::FileSource&, const Cancellation&)> fileOpener;

  // A server sets these three. DEALLOCATE calls the first, with a name or with nothing for ALL. It
  // returns whether it knew the name.
  std::function<bool(const std::optional<std::string>& name)> deallocate;
  std::function<void()> promoteServer;  // This is set only for a standby.
  std::optional<std::int64_t> processId;

 private:
  void checkCancellation() const;
  // Frees what the session holds only for a transaction.
  void endTransaction();

  std::shared_ptr<Engine> engine_;
  SessionSettings settings_;
  SessionVariables variables_;
  CurrentValues currentValues_;
  RowAddresses rowAddresses_;
  std::map<std::string, RowSupplierPtr> suppliers_;

  std::map<std::string, NamedStatement> namedStatements_;
  std::atomic<const Cancellation*> cancellation_ = nullptr;
  Activity activity_;
  Transaction transaction_;
  TransactionBlock block_;
};

}  // namespace bennu
