#pragma once

#include <bennu/arrow.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "interfaces/adbc/connection.h"

namespace bennu::adbc {

// The state behind an AdbcStatement, which either runs SQL or ingests the bound rows into a table.
class DriverStatement {
 public:
  explicit DriverStatement(std::shared_ptr<DriverConnection> connection);
  DriverStatement(const DriverStatement&) = delete;
  DriverStatement& operator=(const DriverStatement&) = delete;
  ~DriverStatement();

  void setOption(std::string_view key, std::string_view value);
  [[nodiscard]] std::string getOption(std::string_view key) const;

  void setSql(std::string_view sql);
  PreparedStatement& prepared();
  // Takes over the stream, which the next execution uses up.
  void bind(ArrowArrayStream* rows);
  // Returns the number of rows that were changed, or -1 for a query. `out` may be null.
  std::int64_t execute(ArrowArrayStream* out);
  // Any thread may call this.
  void cancel();

 private:
  std::int64_t ingest();
  std::int64_t run(ArrowArrayStream* out);
  void forgetSql();
  void releaseBoundRows();

  std::shared_ptr<DriverConnection> connection_;
  std::optional<std::string> sql_;
  std::optional<std::string> table_;
  ArrowLoadOptions load_{.mode = ArrowLoadOptions::Mode::Create};
  ArrowArrayStream boundRows_{};

  std::mutex cancelMutex_;  // Guards changes to the two members below against cancel().
  std::optional<PreparedStatement> prepared_;
  Statement* ingestion_ = nullptr;
};

}  // namespace bennu::adbc
