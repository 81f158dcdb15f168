#include "interfaces/adbc/statement.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <array>

#include "interfaces/adbc/options.h"
#include "interfaces/adbc/streams.h"

namespace bennu::adbc {
namespace {

struct NamedMode {
  std::string_view name;
  ArrowLoadOptions::Mode mode;
};

constexpr auto modes = std::to_array<NamedMode>({
    {ADBC_INGEST_OPTION_MODE_CREATE, ArrowLoadOptions::Mode::Create},
    {ADBC_INGEST_OPTION_MODE_APPEND, ArrowLoadOptions::Mode::Append},
    {ADBC_INGEST_OPTION_MODE_REPLACE, ArrowLoadOptions::Mode::Replace},
    {ADBC_INGEST_OPTION_MODE_CREATE_APPEND, ArrowLoadOptions::Mode::CreateOrAppend},
});

// Reads a stream to its end, for a caller who wants only the effects of a query.
void drain(ArrowArrayStream& rows) {
  const absl::Cleanup release = [&] { rows.release(&rows); };
  while (true) {
    ArrowArray batch{};
    if (rows.get_next(&rows, &batch) != 0) throwArrowError(&rows);
    if (!batch.release) return;
    batch.release(&batch);
  }
}

}  // namespace

DriverStatement::DriverStatement(std::shared_ptr<DriverConnection> connection)
    : connection_(std::move(connection)) {
  (void)connection_->connection();
}

DriverStatement::~DriverStatement() { releaseBoundRows(); }

void DriverStatement::setOption(std::string_view key, std::string_view value) {
  if (key == ADBC_INGEST_OPTION_TARGET_TABLE) {
    forgetSql();
    table_ = value;
  } else if (key == ADBC_INGEST_OPTION_TARGET_DB_SCHEMA) {
    load_.schema = value;
  } else if (key == ADBC_INGEST_OPTION_TARGET_CATALOG) {
    if (!value.empty()) throw DriverError(ADBC_STATUS_NOT_IMPLEMENTED, "Bennu has no catalogs.");
  } else if (key == ADBC_INGEST_OPTION_TEMPORARY) {
    load_.isTemporary = parseFlag(key, value);
  } else if (key == ADBC_INGEST_OPTION_MODE) {
    const auto* named = std::ranges::find(modes, value, &NamedMode::name);
    if (named == modes.end()) failOptionValue(key, value);
    load_.mode = named->mode;
  } else {
    failUnknownOption(ADBC_STATUS_NOT_IMPLEMENTED, key);
  }
}

std::string DriverStatement::getOption(std::string_view key) const {
  if (key == ADBC_INGEST_OPTION_TARGET_TABLE && table_) return *table_;
  if (key == ADBC_INGEST_OPTION_TARGET_DB_SCHEMA) return load_.schema;
  if (key == ADBC_INGEST_OPTION_TEMPORARY) return formatFlag(load_.isTemporary);
  if (key != ADBC_INGEST_OPTION_MODE) failUnknownOption(ADBC_STATUS_NOT_FOUND, key);
  return std::string(std::ranges::find(modes, load_.mode, &NamedMode::mode)->name);
}

void DriverStatement::setSql(std::string_view sql) {
  table_.reset();
  if (sql_ == sql) return;
  forgetSql();
  sql_ = sql;
}

PreparedStatement& DriverStatement::prepared() {
  if (!sql_) throw DriverError(ADBC_STATUS_INVALID_STATE, "The statement has no SQL.");
  if (!prepared_) {
    PreparedStatement statement = connection_->connection().prepareStatement(*sql_);
    const std::scoped_lock lock(cancelMutex_);
    prepared_ = std::move(statement);
  }
  return *prepared_;
}

void DriverStatement::bind(ArrowArrayStream* rows) {
  if (!rows || !rows->release)
    throw DriverError(ADBC_STATUS_INVALID_ARGUMENT, "The stream is missing or has been released.");
  releaseBoundRows();
  boundRows_ = std::exchange(*rows, {});
}

std::int64_t DriverStatement::execute(ArrowArrayStream* out) {
  if (!table_) return run(out);
  const std::int64_t count = ingest();
  if (out) emptyStream(out);
  return count;
}

void DriverStatement::cancel() {
  const std::scoped_lock lock(cancelMutex_);
  if (prepared_) prepared_->cancel();
  if (ingestion_) ingestion_->cancel();
}

std::int64_t DriverStatement::ingest() {
  if (!boundRows_.release)
    throw DriverError(ADBC_STATUS_INVALID_STATE, "Bind the rows before ingesting them.");
  if (load_.isTemporary && !load_.schema.empty())
    throw DriverError(ADBC_STATUS_INVALID_STATE, "A temporary table cannot be given a schema.");
  connection_->beginIfDue();
  Statement statement = connection_->connection().createStatement();
  const auto publish = [&](Statement* running) {
    const std::scoped_lock lock(cancelMutex_);
    ingestion_ = running;
  };
  publish(&statement);
  const absl::Cleanup withdraw = [&] { publish(nullptr); };
  // With no schema, a temporary table of the same name would hide the permanent one.
  ArrowLoadOptions options = load_;
  if (!options.isTemporary && options.schema.empty())
    options.schema = connection_->connection().getSchema();
  return loadArrow(statement, *table_, &boundRows_, options);
}

std::int64_t DriverStatement::run(ArrowArrayStream* out) {
  PreparedStatement& statement = prepared();
  connection_->beginIfDue();
  ArrowArrayStream rows{};
  std::int64_t count = -1;
  if (boundRows_.release) {
    const absl::Cleanup unbind = [&] { releaseBoundRows(); };
    count = executeWithArrow(statement, &boundRows_, &rows);
  } else {
    statement.clearParameters();
    if (statement.execute()) {
      exportToArrow(statement.getResultSet(), &rows);
    } else {
      count = statement.getUpdateCount();
    }
  }
  if (out && rows.release) {
    *out = rows;
  } else if (out) {
    emptyStream(out);
  } else if (rows.release) {
    drain(rows);
  }
  return count;
}

void DriverStatement::forgetSql() {
  sql_.reset();
  const std::scoped_lock lock(cancelMutex_);
  prepared_.reset();
}

void DriverStatement::releaseBoundRows() {
  if (boundRows_.release) boundRows_.release(&boundRows_);
  boundRows_ = {};
}

}  // namespace bennu::adbc
