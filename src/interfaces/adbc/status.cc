#include "interfaces/adbc/status.h"

#include <bennu/sql_exception.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace bennu::adbc {
namespace {

struct StatusOfState {
  std::string_view prefix;
  AdbcStatusCode status;
};

// The prefixes are of PostgreSQL's SQLSTATEs, whose classes follow the standard. The first match
// counts.
constexpr auto statuses = std::to_array<StatusOfState>({
    {"42P01", ADBC_STATUS_NOT_FOUND},
    {"42704", ADBC_STATUS_NOT_FOUND},
    {"3F", ADBC_STATUS_NOT_FOUND},
    {"42P06", ADBC_STATUS_ALREADY_EXISTS},
    {"42P07", ADBC_STATUS_ALREADY_EXISTS},
    {"42710", ADBC_STATUS_ALREADY_EXISTS},
    {"42501", ADBC_STATUS_UNAUTHORIZED},
    {"42", ADBC_STATUS_INVALID_ARGUMENT},
    {"08P01", ADBC_STATUS_INVALID_ARGUMENT},
    {"54", ADBC_STATUS_INVALID_ARGUMENT},
    {"21", ADBC_STATUS_INVALID_DATA},
    {"22", ADBC_STATUS_INVALID_DATA},
    {"23", ADBC_STATUS_INTEGRITY},
    {"0A", ADBC_STATUS_NOT_IMPLEMENTED},
    {"57014", ADBC_STATUS_CANCELLED},
    {"55P03", ADBC_STATUS_TIMEOUT},
    {"08003", ADBC_STATUS_INVALID_STATE},
    {"2", ADBC_STATUS_INVALID_STATE},
    {"3B", ADBC_STATUS_INVALID_STATE},
    {"40", ADBC_STATUS_INVALID_STATE},
    {"55", ADBC_STATUS_INVALID_STATE},
    {"08", ADBC_STATUS_IO},
    {"5", ADBC_STATUS_IO},
    {"XX", ADBC_STATUS_INTERNAL},
});

AdbcStatusCode statusOf(const SQLException& error) {
  constexpr int timedOut = 6000;
  if (error.getErrorCode() == timedOut) return ADBC_STATUS_TIMEOUT;
  const auto* match = std::ranges::find_if(statuses, [&](const StatusOfState& each) {
    return error.getDetails().postgresState.starts_with(each.prefix);
  });
  return match == statuses.end() ? ADBC_STATUS_UNKNOWN : match->status;
}

// Touches only the fields of ADBC 1.0, because the caller's structure may have no others.
void fill(AdbcError* error, const char* message, int code = 0, std::string_view state = {}) {
  if (!error) return;
  if (error->release) error->release(error);
  error->message = strdup(message);
  error->vendor_code = code;
  std::ranges::fill(error->sqlstate, '\0');
  state.copy(error->sqlstate, sizeof error->sqlstate);
  error->release = [](AdbcError* self) {
    std::free(self->message);
    self->message = nullptr;
    self->release = nullptr;
  };
}

}  // namespace

AdbcStatusCode reportCurrentError(AdbcError* error) noexcept {
  try {
    throw;
  } catch (const SQLException& thrown) {
    fill(error, thrown.what(), thrown.getErrorCode(), thrown.getSQLState());
    return statusOf(thrown);
  } catch (const DriverError& thrown) {
    fill(error, thrown.what());
    return thrown.status();
  } catch (const std::exception& thrown) {
    fill(error, thrown.what());
    return ADBC_STATUS_INTERNAL;
  }
}

}  // namespace bennu::adbc
