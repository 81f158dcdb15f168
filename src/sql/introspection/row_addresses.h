// Gives rows the addresses that PostgreSQL calls ctid, which postgres_fdw and some editors update
// rows by. An address has 48 bits. A key that is one small number is its own address. Any other key
// gets a number when it is first seen, which is valid until its transaction ends. The class is
// thread-safe.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "base/types/value.h"

namespace bennu {

class RowAddresses {
 public:
  [[nodiscard]] std::int64_t addressOf(std::uint32_t table, std::span<const Value> key,
                                       TypeList types);
  // Returns one column of the key, or NULL if no row of this table can have the address. Throws if
  // the address is from an earlier transaction.
  [[nodiscard]] Value keyAt(std::uint32_t table, std::int64_t address, TypeList types,
                            std::size_t column);

  void forget();
  void forgetIfMany() {
    constexpr std::size_t keptBytes = std::size_t{8} << 20;
    if (bytes_.load(std::memory_order_relaxed) > keptBytes) forget();
  }

 private:
  struct Row {
    std::uint32_t table = 0;
    std::vector<Value> key;
  };

  std::mutex mutex_;
  absl::flat_hash_map<std::pair<std::uint32_t, std::string>, std::int64_t> numbers_;
  std::vector<Row> rows_;
  std::atomic<std::size_t> bytes_ = 0;  // An estimate of the memory that both containers hold.
  std::int64_t firstNumber_ = 0;        // The number of rows_[0]. No number is given twice.
};

}  // namespace bennu
