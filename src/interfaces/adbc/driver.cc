// The driver's entry point, and the table of functions that it fills.
#include <bennu/export.h>

#include <cstring>

#include "interfaces/adbc/metadata.h"
#include "interfaces/adbc/options.h"
#include "interfaces/adbc/statement.h"
#include "interfaces/adbc/streams.h"

namespace bennu::adbc {
namespace {

// A handle's private data is a shared pointer, so that a statement can outlive its connection.
template <typename State, typename Handle>
std::shared_ptr<State>& pointerIn(Handle* handle) {
  if (!handle || !handle->private_data)
    throw DriverError(ADBC_STATUS_INVALID_STATE, "The handle is not allocated.");
  return *static_cast<std::shared_ptr<State>*>(handle->private_data);
}

DriverDatabase& stateOf(AdbcDatabase* handle) { return *pointerIn<DriverDatabase>(handle); }
DriverConnection& stateOf(AdbcConnection* handle) { return *pointerIn<DriverConnection>(handle); }
DriverStatement& stateOf(AdbcStatement* handle) { return *pointerIn<DriverStatement>(handle); }

template <typename State, typename Handle>
AdbcStatusCode allocate(Handle* handle, AdbcError* error) {
  return guarded(error,
                 [&] { handle->private_data = new std::shared_ptr(std::make_shared<State>()); });
}

template <typename State, typename Handle>
AdbcStatusCode release(Handle* handle, AdbcError* error) {
  return guarded(error, [&] {
    if constexpr (std::same_as<State, DriverConnection>) stateOf(handle).close();
    delete &pointerIn<State>(handle);
    handle->private_data = nullptr;
  });
}

template <typename Handle>
AdbcStatusCode setOption(Handle* handle, const char* key, const char* value, AdbcError* error) {
  return guarded(error, [&] { stateOf(handle).setOption(key, value ? value : ""); });
}

// A buffer that is too small is left alone, and `length` tells the caller how much is needed.
template <typename Handle>
AdbcStatusCode getOption(Handle* handle, const char* key, char* buffer, std::size_t* length,
                         AdbcError* error) {
  return guarded(error, [&] {
    const std::string value = stateOf(handle).getOption(key);
    if (*length > value.size()) std::memcpy(buffer, value.c_str(), value.size() + 1);
    *length = value.size() + 1;
  });
}

// Sets a function of the table to one that refuses any call. Its last parameter is the error.
template <AdbcStatusCode status, typename... Parameters>
void refuse(AdbcStatusCode (*&function)(Parameters...)) {
  function = [](Parameters... arguments) {
    return guarded(std::get<AdbcError*>(std::tuple(arguments...)), [] {
      throw DriverError(status, status == ADBC_STATUS_NOT_FOUND
                                    ? "Every option of this driver is text."
                                    : "This driver does not support the call.");
    });
  };
}

template <AdbcStatusCode status, typename... Functions>
void refuseAll(Functions&... functions) {
  (refuse<status>(functions), ...);
}

void addDatabaseFunctions(AdbcDriver& driver) {
  driver.DatabaseNew = allocate<DriverDatabase>;
  driver.DatabaseRelease = release<DriverDatabase>;
  driver.DatabaseSetOption = setOption;
  driver.DatabaseGetOption = getOption;
  driver.DatabaseInit = [](AdbcDatabase* self, AdbcError* error) {
    return guarded(error, [&] { stateOf(self).open(); });
  };
}

void addConnectionFunctions(AdbcDriver& driver) {
  driver.ConnectionNew = allocate<DriverConnection>;
  driver.ConnectionRelease = release<DriverConnection>;
  driver.ConnectionSetOption = setOption;
  driver.ConnectionGetOption = getOption;
  driver.ConnectionInit = [](AdbcConnection* self, AdbcDatabase* database, AdbcError* error) {
    return guarded(error, [&] { stateOf(self).open(stateOf(database)); });
  };
  driver.ConnectionCommit = [](AdbcConnection* self, AdbcError* error) {
    return guarded(error, [&] { stateOf(self).commit(); });
  };
  driver.ConnectionRollback = [](AdbcConnection* self, AdbcError* error) {
    return guarded(error, [&] { stateOf(self).rollback(); });
  };
  // The streams of a connection are complete when they are returned, so none has work to cancel.
  driver.ConnectionCancel = [](AdbcConnection* self, AdbcError* error) {
    return guarded(error, [&] { (void)stateOf(self); });
  };
}

void addMetadataFunctions(AdbcDriver& driver) {
  driver.ConnectionGetInfo = [](AdbcConnection* /*self*/, const std::uint32_t* codes,
                                std::size_t count, ArrowArrayStream* out, AdbcError* error) {
    return guarded(error, [&] {
      getInfo(codes ? std::optional(std::span(codes, count)) : std::nullopt, out);
    });
  };
  driver.ConnectionGetTableTypes = [](AdbcConnection* /*self*/, ArrowArrayStream* out,
                                      AdbcError* error) {
    return guarded(error, [&] { getTableTypes(out); });
  };
  driver.ConnectionGetObjects = [](AdbcConnection* self, int depth, const char* catalog,
                                   const char* schema, const char* table, const char** types,
                                   const char* column, ArrowArrayStream* out, AdbcError* error) {
    return guarded(error, [&] {
      getObjects(stateOf(self).connection(), {depth, catalog, schema, table, types, column}, out);
    });
  };
  driver.ConnectionGetTableSchema = [](AdbcConnection* self, const char* catalog,
                                       const char* schema, const char* table, ArrowSchema* out,
                                       AdbcError* error) {
    return guarded(error, [&] {
      if (catalog && *catalog) throw DriverError(ADBC_STATUS_NOT_FOUND, "Bennu has no catalogs.");
      if (!table) throw DriverError(ADBC_STATUS_INVALID_ARGUMENT, "The table's name is missing.");
      describeAsArrow(stateOf(self).connection(), schema ? schema : "", table, out);
    });
  };
}

void addStatementFunctions(AdbcDriver& driver) {
  driver.StatementNew = [](AdbcConnection* connection, AdbcStatement* self, AdbcError* error) {
    return guarded(error, [&] {
      self->private_data = new std::shared_ptr(
          std::make_shared<DriverStatement>(pointerIn<DriverConnection>(connection)));
    });
  };
  driver.StatementRelease = release<DriverStatement>;
  driver.StatementSetOption = setOption;
  driver.StatementGetOption = getOption;
  driver.StatementSetSqlQuery = [](AdbcStatement* self, const char* sql, AdbcError* error) {
    return guarded(error, [&] { stateOf(self).setSql(sql ? sql : ""); });
  };
  driver.StatementPrepare = [](AdbcStatement* self, AdbcError* error) {
    return guarded(error, [&] { stateOf(self).prepared(); });
  };
  driver.StatementGetParameterSchema = [](AdbcStatement* self, ArrowSchema* out, AdbcError* error) {
    return guarded(error, [&] { describeAsArrow(stateOf(self).prepared(), nullptr, out); });
  };
  driver.StatementExecuteSchema = [](AdbcStatement* self, ArrowSchema* out, AdbcError* error) {
    return guarded(error, [&] { describeAsArrow(stateOf(self).prepared(), out, nullptr); });
  };
  driver.StatementBind = [](AdbcStatement* self, ArrowArray* batch, ArrowSchema* schema,
                            AdbcError* error) {
    return guarded(error, [&] {
      DriverStatement& statement = stateOf(self);
      ArrowArrayStream rows{};
      streamOfBatch(batch, schema, &rows);
      statement.bind(&rows);
    });
  };
  driver.StatementBindStream = [](AdbcStatement* self, ArrowArrayStream* rows, AdbcError* error) {
    return guarded(error, [&] { stateOf(self).bind(rows); });
  };
  driver.StatementExecuteQuery = [](AdbcStatement* self, ArrowArrayStream* out,
                                    std::int64_t* changedRows, AdbcError* error) {
    return guarded(error, [&] {
      const std::int64_t count = stateOf(self).execute(out);
      if (changedRows) *changedRows = count;
    });
  };
  driver.StatementCancel = [](AdbcStatement* self, AdbcError* error) {
    return guarded(error, [&] { stateOf(self).cancel(); });
  };
}

AdbcDriver functionTable() {
  AdbcDriver driver{};
  driver.release = [](AdbcDriver*, AdbcError*) -> AdbcStatusCode { return ADBC_STATUS_OK; };
  driver.ErrorGetDetailCount = [](const AdbcError*) { return 0; };
  driver.ErrorGetDetail = [](const AdbcError*, int) { return AdbcErrorDetail{}; };
  driver.ErrorFromArrayStream = [](ArrowArrayStream*, AdbcStatusCode*) -> const AdbcError* {
    return nullptr;
  };
  addDatabaseFunctions(driver);
  addConnectionFunctions(driver);
  addMetadataFunctions(driver);
  addStatementFunctions(driver);
  refuseAll<ADBC_STATUS_NOT_FOUND>(driver.DatabaseGetOptionBytes, driver.DatabaseGetOptionDouble,
                                   driver.DatabaseGetOptionInt, driver.ConnectionGetOptionBytes,
                                   driver.ConnectionGetOptionDouble, driver.ConnectionGetOptionInt,
                                   driver.StatementGetOptionBytes, driver.StatementGetOptionDouble,
                                   driver.StatementGetOptionInt);
  refuseAll<ADBC_STATUS_NOT_IMPLEMENTED>(
      driver.DatabaseSetOptionBytes, driver.DatabaseSetOptionDouble, driver.DatabaseSetOptionInt,
      driver.ConnectionSetOptionBytes, driver.ConnectionSetOptionDouble,
      driver.ConnectionSetOptionInt, driver.StatementSetOptionBytes,
      driver.StatementSetOptionDouble, driver.StatementSetOptionInt, driver.ConnectionGetStatistics,
      driver.ConnectionGetStatisticNames, driver.ConnectionReadPartition,
      driver.StatementExecutePartitions, driver.StatementSetSubstraitPlan);
  return driver;
}

}  // namespace
}  // namespace bennu::adbc

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage): ADBC fixes these names.
extern "C" {

// A driver manager derives this name from the library's.
BENNU_API AdbcStatusCode AdbcDriverBennuInit(int version, void* driver, AdbcError* error) {
  return bennu::adbc::guarded(error, [&] {
    if (version != ADBC_VERSION_1_0_0 && version != ADBC_VERSION_1_1_0)
      throw bennu::adbc::DriverError(ADBC_STATUS_NOT_IMPLEMENTED,
                                     "The driver implements ADBC 1.0.0 and 1.1.0.");
    const AdbcDriver table = bennu::adbc::functionTable();
    std::memcpy(driver, &table,
                version == ADBC_VERSION_1_0_0 ? ADBC_DRIVER_1_0_0_SIZE : ADBC_DRIVER_1_1_0_SIZE);
  });
}

// Older managers know only this name.
BENNU_API AdbcStatusCode AdbcDriverInit(int version, void* driver, AdbcError* error) {
  return AdbcDriverBennuInit(version, driver, error);
}
}
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)
