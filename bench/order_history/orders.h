// The order-history data in all three engines. Each customer has ten orders, and each order has
// five items and a payment.
#pragma once

#include <bennu/bennu.h>

#include <optional>

#include "harness/data_directory.h"
#include "peers/bennu_sql.h"
#include "peers/duckdb.h"
#include "peers/sqlite.h"

namespace bench::order_history {

// Each engine's database is loaded and opened on first use.
class Orders {
 public:
  Orders(DataDirectory& data, std::int64_t items) : data_(data), items_(items) {}

  [[nodiscard]] std::int64_t items() const { return items_; }
  [[nodiscard]] std::int64_t customers() const { return items_ / 50; }

  // Closes Bennu's database, and returns its directory.
  [[nodiscard]] std::filesystem::path bennuFiles();
  [[nodiscard]] bennu::Connection& bennu();
  [[nodiscard]] Sqlite& sqlite();
  [[nodiscard]] DuckDb& duckDb();

 private:
  std::filesystem::path stored(std::string_view engine, const DataDirectory::Loader& load);

  DataDirectory& data_;
  std::int64_t items_;
  std::optional<bennu::Connection> bennu_;
  std::optional<Sqlite> sqlite_;
  std::optional<DuckDb> duckDb_;
};

}  // namespace bench::order_history
