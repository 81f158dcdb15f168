#include "order_history/orders.h"

#include <fmt/format.h>

#include <array>

#include "harness/timing.h"

namespace bench::order_history {
namespace {

using std::filesystem::path;

// Describes a generated table. Row N is computed from N and from H, which is a hash of N.
struct TableShape {
  std::string_view name;
  std::string_view columns;
  std::string_view key;
  std::int64_t itemsForRow;
  std::string_view values;  // The expressions for a row. {0} is the number of customers.
};

constexpr auto shapes = std::to_array<TableShape>({
    {"customers", "customer_id BIGINT NOT NULL, name VARCHAR, region VARCHAR", "customer_id", 50,
     "n, 'customer ' || n, 'region ' || (h % 25)"},
    {"orders", "order_id BIGINT NOT NULL, customer_id BIGINT, placed INTEGER, status VARCHAR",
     "order_id", 5, "n, h % {0}, h % 1009, CASE WHEN h % 11 = 0 THEN 'open' ELSE 'shipped' END"},
    {"items",
     "order_id BIGINT NOT NULL, line INTEGER NOT NULL, product INTEGER, quantity INTEGER, cents "
     "INTEGER",
     "order_id, line", 1, "(n - n % 5) / 5, n % 5, h % 20011, h % 7 + 1, h % 9973"},
    {"payments", "order_id BIGINT NOT NULL, method VARCHAR, cents INTEGER", "order_id", 5,
     "n, 'method ' || (h % 4), h % 99991"},
});

constexpr std::string_view indexSql = "CREATE INDEX by_customer ON orders (customer_id)";

// Creates and fills the tables. `suffix` follows the columns in each CREATE TABLE, and {0} in it
// stands for the key.
template <typename Run>
void load(std::int64_t items, std::string_view suffix, const Run& run) {
  for (const char* sql : digitsSql) run(sql);
  for (const TableShape& table : shapes) {
    run(fmt::format("CREATE TABLE {} ({}{}", table.name, table.columns,
                    fmt::format(fmt::runtime(suffix), table.key)));
    run(fmt::format("INSERT INTO {} SELECT {} FROM ({}) x ORDER BY n", table.name,
                    fmt::format(fmt::runtime(table.values), items / 50),
                    numbersSql(items / table.itemsForRow)));
  }
}

}  // namespace

path Orders::stored(std::string_view engine, const DataDirectory::Loader& load) {
  return data_.stored(fmt::format("order-history-{}/{}", items_, engine), load);
}

path Orders::bennuFiles() {
  bennu_.reset();
  return stored("bennu", [this](const path& directory) {
    bennu::Connection connection = connect(directory);
    load(items_, ", PRIMARY KEY ({0}))", [&](const std::string& sql) { connection.execute(sql); });
    connection.execute(indexSql);
    for (const TableShape& table : shapes)
      connection.execute(fmt::format("UPDATE STATISTICS {}", table.name));
    settle();
  });
}

bennu::Connection& Orders::bennu() {
  if (!bennu_) bennu_ = connect(bennuFiles());
  return *bennu_;
}

Sqlite& Orders::sqlite() {
  if (sqlite_) return *sqlite_;
  return sqlite_.emplace(stored("sqlite", [this](const path& directory) {
    Sqlite database(directory);
    load(items_, ", PRIMARY KEY ({0})) WITHOUT ROWID",
         [&](const std::string& sql) { database.run(sql); });
    database.run(indexSql);
    database.run("ANALYZE");
    database.run("PRAGMA wal_checkpoint(TRUNCATE)");
  }));
}

DuckDb& Orders::duckDb() {
  if (duckDb_) return *duckDb_;
  return duckDb_.emplace(stored("duckdb", [this](const path& directory) {
    DuckDb database(directory);
    load(items_, ")", [&](const std::string& sql) { database.run(sql); });
    database.run("CHECKPOINT");
  }));
}

}  // namespace bench::order_history
