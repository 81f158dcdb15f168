// The web-metrics table in raw RocksDB.
#pragma once

#include "web_metrics/row_store.h"

#include <filesystem>
#include <memory>
#include <string>

namespace rocksdb {
class DB;
}  // namespace rocksdb

namespace bench::web_metrics {

class RawTable final : public RowStore {
 public:
  // Creates the database if it is absent.
  explicit RawTable(const std::filesystem::path& directory);
  ~RawTable() override;

  [[nodiscard]] rocksdb::DB& database() { return *database_; }
  // Flushes the memtable and waits for compactions.
  void flush();

  void commit(std::span<const Row> rows) override;
  void lookUp(const Key& key, Digest& digest) override;
  void readRange(const Key& from, Digest& digest) override;
  [[nodiscard]] Answer totals() override;

 private:
  std::unique_ptr<rocksdb::DB> database_;
  // These buffers are kept between calls, so that encoding a key allocates nothing.
  std::string key_;
  std::string endKey_;
};

}  // namespace bench::web_metrics
