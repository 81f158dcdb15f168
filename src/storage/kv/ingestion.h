// Adds sorted files to any families in one atomic, durable step, with no log and no memtable.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "storage/kv/storage.h"

namespace rocksdb {
class SstFileWriter;
}  // namespace rocksdb

namespace bennu {

// Unless commit() succeeds, it leaves nothing. What a crash leaves, the next opening deletes.
class Ingestion {
 public:
  // For one thread. The keys of two writers to one family must not interleave.
  class Writer {
   public:
    Writer(Ingestion& ingestion, const ColumnFamily& family);
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    ~Writer();

    // Keys must rise. An empty value deletes its key.
    void add(std::string_view key, std::string_view value);
    // Required before commit().
    void finish();

   private:
    Ingestion& ingestion_;
    const ColumnFamily& family_;
    std::unique_ptr<rocksdb::SstFileWriter> file_;
    std::uint64_t bytes_ = 0;
  };

  explicit Ingestion(Storage& storage) : storage_(storage) {}
  Ingestion(const Ingestion&) = delete;
  Ingestion& operator=(const Ingestion&) = delete;
  ~Ingestion();

  // Those of the keys and values of the writers that have finished.
  [[nodiscard]] std::uint64_t bytesAdded() const { return bytesAdded_; }

  // A snapshot sees all of the files or none. Every write before this is durable once they are.
  void commit();
  // The same, in one step with `changes`, whose keys must not lie among those of the files.
  void commit(WriteBatch& changes);

 private:
  [[nodiscard]] std::unique_ptr<rocksdb::SstFileWriter> addFile(const ColumnFamily& family);

  Storage& storage_;
  std::atomic<std::uint64_t> bytesAdded_ = 0;
  std::mutex mutex_;
  std::map<const ColumnFamily*, std::vector<std::string>> files_;
};

}  // namespace bennu
