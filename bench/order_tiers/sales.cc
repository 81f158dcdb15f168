#include "order_tiers/sales.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "harness/timing.h"
#include "peers/bennu_sql.h"

namespace bench::order_tiers {
namespace {

using std::filesystem::path;

constexpr std::string_view columns =
    "id BIGINT, buyer VARCHAR, region VARCHAR, quantity INTEGER, total DECIMAL(9,2), placed_at "
    "TIMESTAMP";

std::string keyedTableSql() {
  return fmt::format("CREATE TABLE sale ({}, month VARCHAR, PRIMARY KEY (id, month))", columns);
}

// Returns the INSERT for one month. An order is placed every 4.32 seconds, and its other values are
// pseudo-random.
std::string insertSql(int month, std::int64_t rows) {
  return fmt::format(
      "INSERT INTO sale (id, buyer, region, quantity, total, placed_at, month) "
      "SELECT n + {0}, 'buyer ' || (s % 200003), 'region ' || (s % 25), s % 7 + 1, s % 99991 * "
      "0.01, "
      "TIMESTAMP '{1}-01 00:00:00' + n * 0.00005, '{1}' "
      "FROM (SELECT n, (h + {0}) * 48271 % 2147483647 AS s FROM ({2}) x) y",
      month * rows, monthName(month), numbersSql(rows));
}

}  // namespace

std::string monthName(int month) {
  return fmt::format("{}-{:02}", 2023 + month / 12, month % 12 + 1);
}

std::string archiveSql(int month) {
  return fmt::format("ALTER TABLE sale ARCHIVE RANGE PARTITION VALUE = '{}'", monthName(month));
}

path Sales::unpartitioned() { return loaded("unpartitioned", keyedTableSql(), monthCount); }

path Sales::hot(int months) {
  std::vector<std::string> ranges;
  ranges.reserve(months);
  for (int month = 0; month < months; ++month)
    ranges.push_back(fmt::format("PARTITION VALUE = '{}'", monthName(month)));
  return loaded(
      fmt::format("hot-{}", months),
      fmt::format("{} PARTITION BY RANGE (month) ({})", keyedTableSql(), fmt::join(ranges, ", ")),
      months);
}

path Sales::tiered() {
  const path allHot = hot();
  return stored("tiered", [&](const path& directory) {
    bennu::Connection connection = connect(copyDatabase(allHot, directory));
    for (int month = 0; month < monthCount - hotMonthCount; ++month)
      connection.execute(archiveSql(month));
    settle();
  });
}

path Sales::parquet(int months) {
  return loaded(
      fmt::format("parquet-{}", months),
      fmt::format("CREATE TABLE sale ({}) PARTITIONED BY (month VARCHAR) STORED AS PARQUET",
                  columns),
      months);
}

path Sales::stored(const std::string& name, const DataDirectory::Loader& load) {
  return data_.stored(fmt::format("order-tiers-{}/{}", rowsInMonth_, name), load);
}

path Sales::loaded(const std::string& name, const std::string& createSql, int months) {
  return stored(name, [&](const path& directory) {
    bennu::Connection connection = connect(directory);
    for (const char* sql : digitsSql) connection.execute(sql);
    connection.execute(createSql);
    for (int month = 0; month < months; ++month) connection.execute(insertSql(month, rowsInMonth_));
    connection.execute("UPDATE STATISTICS sale");
    settle();
  });
}

}  // namespace bench::order_tiers
