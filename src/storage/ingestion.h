// Adds sorted files to any families in one atomic, durable step, with no log and no memtable.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "storage/storage.h"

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
    Writer(Ingestion& ingestion, const Family& family);
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    ~Writer();

    // Keys must rise. An empty value deletes its key.
    void add(std::string_view key, std::string_view value);
    // Required before commit().
    void finish();

   private:
    Ingestion& ingestion_;
    const Family& family_;
    std::unique_ptr<rocksdb::SstFileWriter> file_;
  };

  explicit Ingestion(Storage& storage) : storage_(storage) {}
  Ingestion(const Ingestion&) = delete;
  Ingestion& operator=(const Ingestion&) = delete;
  ~Ingestion();

  // A snapshot sees all of the files or none. Every write before this is durable once they are.
  void commit();

 private:
  [[nodiscard]] std::string addFile(const Family& family);

  Storage& storage_;
  std::mutex mutex_;
  std::map<const Family*, std::vector<std::string>> files_;
};

}  // namespace bennu
