// The parts of option handling that databases, connections and statements share.
#pragma once

#include <string>
#include <string_view>

#include "interfaces/adbc/status.h"

namespace bennu::adbc {

[[noreturn]] inline void failUnknownOption(AdbcStatusCode status, std::string_view key) {
  throw DriverError(status, "There is no option " + std::string(key) + " of this type.");
}

[[noreturn]] inline void failOptionValue(std::string_view key, std::string_view value) {
  throw DriverError(ADBC_STATUS_INVALID_ARGUMENT,
                    "The option " + std::string(key) + " cannot be '" + std::string(value) + "'.");
}

[[nodiscard]] inline bool parseFlag(std::string_view key, std::string_view value) {
  if (value != ADBC_OPTION_VALUE_ENABLED && value != ADBC_OPTION_VALUE_DISABLED)
    failOptionValue(key, value);
  return value == ADBC_OPTION_VALUE_ENABLED;
}

[[nodiscard]] inline std::string formatFlag(bool isOn) {
  return isOn ? ADBC_OPTION_VALUE_ENABLED : ADBC_OPTION_VALUE_DISABLED;
}

}  // namespace bennu::adbc
