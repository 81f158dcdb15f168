#include "interfaces/adbc/connection.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>

#include "interfaces/adbc/options.h"

namespace bennu::adbc {
namespace {

struct NamedLevel {
  std::string_view name;
  Isolation level;
};

// The first name of a level is the one that is reported.
constexpr auto levels = std::to_array<NamedLevel>({
    {ADBC_OPTION_ISOLATION_LEVEL_READ_COMMITTED, Isolation::ReadCommitted},
    {ADBC_OPTION_ISOLATION_LEVEL_READ_UNCOMMITTED, Isolation::ReadCommitted},
    {ADBC_OPTION_ISOLATION_LEVEL_DEFAULT, Isolation::ReadCommitted},
    {ADBC_OPTION_ISOLATION_LEVEL_REPEATABLE_READ, Isolation::RepeatableRead},
    {ADBC_OPTION_ISOLATION_LEVEL_SNAPSHOT, Isolation::RepeatableRead},
    {ADBC_OPTION_ISOLATION_LEVEL_SERIALIZABLE, Isolation::Serializable},
});

void useSchema(Connection& connection, std::string_view schema) {
  const std::string quoted = '"' + absl::StrReplaceAll(schema, {{"\"", "\"\""}}) + '"';
  connection.execute(schema.empty() ? "USE DEFAULT" : "USE " + quoted);
}

}  // namespace

void DriverConnection::setOption(std::string_view key, std::string_view value) {
  if (!connection_) {
    earlyOptions_.emplace_back(key, value);
  } else if (key == ADBC_CONNECTION_OPTION_AUTOCOMMIT) {
    connection_->setAutoCommit(parseFlag(key, value));
  } else if (key == ADBC_CONNECTION_OPTION_READ_ONLY) {
    connection_->setReadOnly(parseFlag(key, value));
  } else if (key == ADBC_CONNECTION_OPTION_CURRENT_DB_SCHEMA) {
    useSchema(*connection_, value);
  } else if (key == ADBC_CONNECTION_OPTION_ISOLATION_LEVEL) {
    const auto* named = std::ranges::find(levels, value, &NamedLevel::name);
    if (named == levels.end()) failOptionValue(key, value);
    connection_->setTransactionIsolation(named->level);
  } else {
    failUnknownOption(ADBC_STATUS_NOT_IMPLEMENTED, key);
  }
}

std::string DriverConnection::getOption(std::string_view key) {
  const Connection& open = connection();
  if (key == ADBC_CONNECTION_OPTION_AUTOCOMMIT) return formatFlag(open.getAutoCommit());
  if (key == ADBC_CONNECTION_OPTION_READ_ONLY) return formatFlag(open.isReadOnly());
  if (key == ADBC_CONNECTION_OPTION_CURRENT_CATALOG) return "";
  if (key == ADBC_CONNECTION_OPTION_CURRENT_DB_SCHEMA) return open.getSchema();
  if (key != ADBC_CONNECTION_OPTION_ISOLATION_LEVEL) failUnknownOption(ADBC_STATUS_NOT_FOUND, key);
  return std::string(
      std::ranges::find(levels, open.getTransactionIsolation(), &NamedLevel::level)->name);
}

void DriverConnection::open(const DriverDatabase& database) {
  if (connection_) throw DriverError(ADBC_STATUS_INVALID_STATE, "The connection is already open.");
  connection_ = database.connect();
  try {
    for (const auto& [key, value] : earlyOptions_) setOption(key, value);
  } catch (...) {
    connection_.reset();
    throw;
  }
}

void DriverConnection::close() noexcept { connection_.reset(); }

Connection& DriverConnection::connection() {
  if (!connection_) throw DriverError(ADBC_STATUS_INVALID_STATE, "The connection is not open.");
  return *connection_;
}

void DriverConnection::beginIfDue() {
  Connection& open = connection();
  if (!open.getAutoCommit() && open.getTransactionStatus() == TransactionStatus::Idle)
    open.execute("BEGIN");
}

void DriverConnection::commit() {
  Connection& open = inManualMode();
  const bool hasFailed = open.getTransactionStatus() == TransactionStatus::Failed;
  open.commit();
  if (hasFailed)
    throw DriverError(ADBC_STATUS_INVALID_STATE,
                      "An error had ended the transaction, so it was rolled back.");
}

void DriverConnection::rollback() { inManualMode().rollback(); }

Connection& DriverConnection::inManualMode() {
  if (connection().getAutoCommit())
    throw DriverError(ADBC_STATUS_INVALID_STATE, "Autocommit is on, so there is no transaction.");
  return *connection_;
}

}  // namespace bennu::adbc
