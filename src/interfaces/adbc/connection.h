#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "interfaces/adbc/database.h"

namespace bennu::adbc {

// The state behind an AdbcConnection.
class DriverConnection {
 public:
  // An option that is set before open() takes effect there.
  void setOption(std::string_view key, std::string_view value);
  [[nodiscard]] std::string getOption(std::string_view key);

  void open(const DriverDatabase& database);
  void close() noexcept;
  [[nodiscard]] Connection& connection();

  // With autocommit off, this runs BEGIN unless a transaction has begun. Without it, a CREATE at
  // the start of a transaction would be committed at once.
  void beginIfDue();
  void commit();
  void rollback();

 private:
  [[nodiscard]] Connection& inManualMode();

  std::optional<Connection> connection_;
  std::vector<std::pair<std::string, std::string>> earlyOptions_;
};

}  // namespace bennu::adbc
