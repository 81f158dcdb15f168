// Generates 24 months of a shop's orders, in each of the ways that Bennu can store them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "harness/data_directory.h"

namespace bench::order_tiers {

inline constexpr int monthCount = 24;
inline constexpr int hotMonthCount = 6;

// Month 0 is 2023-01.
[[nodiscard]] std::string monthName(int month);
[[nodiscard]] std::string archiveSql(int month);

// Provides the directories of closed databases, each of which is loaded on first use and has one
// table, SALE. Order N is in month N / rowsInMonth().
class Sales {
 public:
  Sales(DataDirectory& data, std::int64_t rows) : data_(data), rowsInMonth_(rows / monthCount) {}

  [[nodiscard]] std::int64_t rowsInMonth() const { return rowsInMonth_; }
  [[nodiscard]] ScratchDirectory scratch() const { return data_.scratch(); }

  [[nodiscard]] std::filesystem::path unpartitioned();
  // The table has a range partition for each of the first `months` months, and none is archived.
  [[nodiscard]] std::filesystem::path hot(int months = monthCount);
  // All but the last hotMonthCount ranges are archived.
  [[nodiscard]] std::filesystem::path tiered();
  // The table is STORED AS PARQUET, with a folder for each of the first `months` months.
  [[nodiscard]] std::filesystem::path parquet(int months = monthCount);

 private:
  std::filesystem::path stored(const std::string& name, const DataDirectory::Loader& load);
  std::filesystem::path loaded(const std::string& name, const std::string& createSql, int months);

  DataDirectory& data_;
  std::int64_t rowsInMonth_;
};

}  // namespace bench::order_tiers
