// Turns exceptions into ADBC's status codes and error structures.
#pragma once

#include <arrow-adbc/adbc.h>

#include <stdexcept>
#include <string>

namespace bennu::adbc {

// A misuse of the driver itself, as opposed to an error of the database.
class DriverError : public std::runtime_error {
 public:
  DriverError(AdbcStatusCode status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  [[nodiscard]] AdbcStatusCode status() const { return status_; }

 private:
  AdbcStatusCode status_;
};

// Describes the exception that is being handled in `error`, which may be null, and returns its
// status.
AdbcStatusCode reportCurrentError(AdbcError* error) noexcept;

template <typename Work>
AdbcStatusCode guarded(AdbcError* error, const Work& work) noexcept {
  try {
    work();
    return ADBC_STATUS_OK;
  } catch (...) {
    return reportCurrentError(error);
  }
}

}  // namespace bennu::adbc
