#pragma once

#include <bennu/database.h>

#include <optional>
#include <string>
#include <string_view>

namespace bennu::adbc {

// The state behind an AdbcDatabase.
class DriverDatabase {
 public:
  void setOption(std::string_view key, std::string_view value);
  [[nodiscard]] std::string getOption(std::string_view key) const;

  void open();
  [[nodiscard]] Connection connect() const;

 private:
  std::optional<std::string> url_;
  std::optional<Database> database_;
};

}  // namespace bennu::adbc
