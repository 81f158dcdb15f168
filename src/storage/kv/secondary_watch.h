// A read-only database is opened as a RocksDB secondary instance. A secondary assumes that a
// missing or damaged file is one that the writer has finished with, and carries on without its
// rows. SecondaryWatch detects when that has happened. A secondary also reads the manifest before
// the logs, and would see a commit without the bulk load that came just before it. So
// SecondaryWatch shows it those files as they were at one moment.
#pragma once

#include <filesystem>
#include <memory>

#include "storage/kv/log_sizes.h"

namespace rocksdb {
class DB;
class Env;
}  // namespace rocksdb

namespace bennu {

// Watches one attempt to open RocksDB's `folder`. It must outlive the database that is opened
// through env().
class SecondaryWatch {
 public:
  explicit SecondaryWatch(std::filesystem::path folder);
  SecondaryWatch(const SecondaryWatch&) = delete;
  SecondaryWatch& operator=(const SecondaryWatch&) = delete;
  ~SecondaryWatch();

  [[nodiscard]] rocksdb::Env& env() const { return *env_; }
  [[nodiscard]] const LogSizes& shownSizes() const;
  // Shows more of the logs. Nothing may be reading the database at the time.
  void show(LogSizes sizes);

  // Throws Corruption if RocksDB skipped a live SST file while opening the database.
  void requireSstFiles(rocksdb::DB& opened) const;
  // Returns whether the writer deleted a file before the attempt could open it, in which case
  // another attempt is needed. Call it after the attempt. Throws Corruption if a file is lost.
  [[nodiscard]] bool lostRaceWithWriter() const;

 private:
  class Files;

  std::filesystem::path folder_;
  std::shared_ptr<Files> files_;
  std::unique_ptr<rocksdb::Env> env_;
};

}  // namespace bennu
