#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string_view>

#include "base/common/cancellation.h"
#include "storage/codec/key_span.h"

namespace rocksdb {
class ColumnFamilyHandle;
class DB;
}  // namespace rocksdb

namespace bennu {

// The RocksDB files that one check has found to be sound.
struct VerifiedFiles {
  // The writer may delete a file that a read-only process still has open, which is no damage.
  bool mayBeDeleted = false;
  std::set<std::uint64_t> numbers;
};

// A RocksDB column family, with the operations on its files. Keys are read and written through a
// KeySpace. It is thread-safe, and must be destroyed before its Storage is.
class ColumnFamily {
 public:
  ColumnFamily(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* handle) : db_(db), handle_(handle) {}
  ColumnFamily(const ColumnFamily&) = delete;
  ColumnFamily& operator=(const ColumnFamily&) = delete;
  ~ColumnFamily();

  // Estimates the uncompressed size of the column family, including overwritten entries.
  [[nodiscard]] std::uint64_t estimateBytes() const;
  // Estimates the bytes that a span takes on disk and in memtables.
  [[nodiscard]] std::uint64_t approximateSize(const KeySpan& span) const;
  [[nodiscard]] std::uint64_t unflushedBytes() const;

  // Flushes the memtables to files, and waits for the flush to finish.
  void flush() const;
  // Compacts the files that `span` overlaps, or all files if it is null, and waits for that.
  void compact(const Cancellation& cancellation, const KeySpan* span) const;
  // Merges the level 0 files, which overlap, into a lower level, so that each read looks in fewer
  // files. Does nothing if that level holds more than a gigabyte.
  void compactLevel0(const Cancellation& cancellation) const;
  // Reads from disk each file that `span` overlaps and that is not yet in `verified`, bypassing the
  // block cache. Throws Corruption if a checksum is wrong or a file is missing.
  void verifyFiles(const KeySpan& span, VerifiedFiles& verified,
                   const Cancellation& cancellation) const;
  // Sets the compression of the files that are written from now on. Requires
  // isKnownCompression(name).
  void setCompression(std::string_view name) const;
  // Gives the last level the compression of the others, in place of ZSTD, until the database
  // closes.
  void compressLevelsAlike() const;
  // Drops the column family, durably. It stays readable until this object is destroyed. Nothing may
  // write to it again, because that would stop all writes until the database is reopened.
  void drop() const;

  [[nodiscard]] rocksdb::DB& db() const { return db_; }
  [[nodiscard]] rocksdb::ColumnFamilyHandle* handle() const { return handle_; }

 private:
  // Returns false if RocksDB aborted the merge, which should then be tried again.
  [[nodiscard]] bool tryToCompactLevel0(const Cancellation& cancellation) const;

  rocksdb::DB& db_;
  rocksdb::ColumnFamilyHandle* handle_;
};

using ColumnFamilyPtr = std::shared_ptr<const ColumnFamily>;

// Returns whether `name` is NONE, LZ4, SNAPPY, GZ or ZSTD.
[[nodiscard]] bool isKnownCompression(std::string_view name);

}  // namespace bennu
