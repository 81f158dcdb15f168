// A read-only opening is a secondary instance of RocksDB. That takes a missing or damaged file for
// one that the writer has finished with, and goes on without its rows.
#pragma once

#include <filesystem>
#include <memory>

namespace rocksdb {
class DB;
class Env;
}  // namespace rocksdb

namespace bennu {

// For one attempt to open RocksDB's `folder`. It must outlive what is opened through env().
class SecondaryWatch {
 public:
  explicit SecondaryWatch(std::filesystem::path folder);
  SecondaryWatch(const SecondaryWatch&) = delete;
  SecondaryWatch& operator=(const SecondaryWatch&) = delete;
  ~SecondaryWatch();

  [[nodiscard]] rocksdb::Env& env() const { return *env_; }
  // Throws 9004 if the opening has passed over a table file.
  void requireTables(rocksdb::DB& opened) const;
  // After the opening: whether a writer deleted a file before it could be opened, so that another
  // attempt is needed. Throws 9004 for a file that is lost.
  [[nodiscard]] bool lostRaceWithWriter() const;

 private:
  class Files;

  std::filesystem::path folder_;
  std::shared_ptr<Files> files_;
  std::unique_ptr<rocksdb::Env> env_;
};

}  // namespace bennu
