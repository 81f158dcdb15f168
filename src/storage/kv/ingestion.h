// Adds sorted (SST) files to any number of column families in one atomic, durable step, bypassing
// the write-ahead log and the memtables.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "storage/kv/cached_write.h"
#include "storage/kv/storage.h"

namespace rocksdb {
class SstFileWriter;
}  // namespace rocksdb

namespace bennu {

// An ingestion leaves nothing behind unless commit() succeeds. Any files that a crash leaves are
// deleted when the database is next opened.
class Ingestion {
 public:
  // Writes sorted entries for one column family, and must be used by only one thread. The keys of
  // two writers to the same column family must not interleave.
  class Writer {
   public:
    Writer(Ingestion& ingestion, const KeySpace& space);
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    ~Writer();

    // Keys must be added in strictly ascending order. An empty value deletes its key.
    void add(std::string_view key, std::string_view value);
    // Completes the current file. This must be called before Ingestion::commit().
    void finish();

   private:
    Ingestion& ingestion_;
    const KeySpace& space_;
    std::unique_ptr<rocksdb::SstFileWriter> file_;
    std::uint64_t bytes_ = 0;
    std::string key_;
  };

  explicit Ingestion(Storage& storage) : storage_(storage) {}
  Ingestion(const Ingestion&) = delete;
  Ingestion& operator=(const Ingestion&) = delete;
  ~Ingestion();

  // Returns the total size of the keys and values in the files that the writers have finished.
  [[nodiscard]] std::uint64_t bytesAdded() const { return bytesAdded_; }

  // Adds the files to the database. A snapshot sees either all of them or none. Once the files are
  // durable, so is every earlier write.
  void commit();
  // Commits the files and `changes` in one atomic step. The keys of `changes` must not lie among
  // the keys of the files.
  void commit(WriteBatch& changes);

 private:
  [[nodiscard]] std::unique_ptr<rocksdb::SstFileWriter> addFile(const ColumnFamily& family);

  Storage& storage_;
  std::atomic<std::uint64_t> bytesAdded_ = 0;
  std::mutex mutex_;
  std::map<const ColumnFamily*, std::vector<std::string>> files_;
  CachedWrite cachedWrite_;
};

}  // namespace bennu
