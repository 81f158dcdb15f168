#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/common/cancellation.h"
#include "storage/codec/key_span.h"

namespace rocksdb {
class ColumnFamilyHandle;
class DB;
class PinnableSlice;
class Snapshot;
}  // namespace rocksdb

namespace bennu {

// A consistent view of the whole database at one moment.
class Snapshot {
 public:
  // `isStatic` says that the data never changes, in which case no RocksDB snapshot is taken.
  Snapshot(rocksdb::DB& db, bool isStatic);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  // Two snapshots with the same sequence number see the same data.
  [[nodiscard]] std::uint64_t sequence() const { return sequence_; }
  [[nodiscard]] const rocksdb::Snapshot* handle() const { return handle_; }

 private:
  rocksdb::DB& db_;
  const rocksdb::Snapshot* handle_;
  std::uint64_t sequence_;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

// Holds a value that has been read. If the value is in the block cache, it is pinned there rather
// than copied. A PinnedValue must be destroyed before its Storage.
class PinnedValue {
 public:
  PinnedValue();
  PinnedValue(const PinnedValue&) = delete;
  PinnedValue& operator=(const PinnedValue&) = delete;
  ~PinnedValue();

  [[nodiscard]] std::string_view view() const;

 private:
  friend class ColumnFamily;
  std::unique_ptr<rocksdb::PinnableSlice> slice_;
};

// A RocksDB column family, which is a sorted map from bytes to bytes. It is thread-safe. After it
// is dropped it stays readable until this object is destroyed, which must happen before the Storage
// is destroyed.
//
// A read with a null snapshot sees the latest commits. A failed read throws Corruption if the data
// is damaged, and Io otherwise.
class ColumnFamily {
 public:
  using Visitor = std::function<void(std::size_t index, std::string_view value)>;

  ColumnFamily(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* handle) : db_(db), handle_(handle) {}
  ColumnFamily(const ColumnFamily&) = delete;
  ColumnFamily& operator=(const ColumnFamily&) = delete;
  ~ColumnFamily();

  // Both overloads return false if the key is absent.
  bool get(std::string_view key, const Snapshot* snapshot, std::string& value) const;
  bool get(std::string_view key, const Snapshot* snapshot, PinnedValue& value,
           bool fillsCache) const;
  // Calls `visit` for each key that is present, in the order given. This is much faster than
  // calling get() for each key.
  void getMany(std::span<const std::string_view> keys, const Snapshot* snapshot,
               const Visitor& visit) const;

  // Estimates the uncompressed size of the column family, including overwritten entries.
  [[nodiscard]] std::uint64_t estimateBytes() const;
  // Estimates the bytes that a span takes on disk and in memtables.
  [[nodiscard]] std::uint64_t approximateSize(const KeySpan& span) const;
  [[nodiscard]] std::uint64_t unflushedBytes() const;

  // Flushes the memtables to files, and waits for the flush to finish.
  void flush() const;
  // Compacts all the files, or only those that `span` overlaps, to remove deleted data. Waits for
  // the compaction to finish.
  void compact(const Cancellation& cancellation, const KeySpan* span = nullptr) const;
  // Merges the level 0 files, which overlap, into a lower level, so that each read looks in fewer
  // files. Does nothing if the column family is small, or if that level holds more than a gigabyte.
  void compactLevel0(const Cancellation& cancellation) const;
  // Reads every file from disk, bypassing the block cache. Throws Corruption if a checksum is wrong
  // or a file is missing.
  void verifyFiles(const Cancellation& cancellation) const;
  // Sets the compression of the files that are written from now on. Requires
  // isKnownCompression(name).
  void setCompression(std::string_view name) const;

  // Makes later reads respect range tombstones, at a small cost to each read. By default reads
  // ignore them, and may still see the keys of a deleted range.
  void honourRangeDeletions() const { honoursRangeDeletions_ = true; }
  [[nodiscard]] bool honoursRangeDeletions() const { return honoursRangeDeletions_; }

  [[nodiscard]] rocksdb::DB& db() const { return db_; }
  [[nodiscard]] rocksdb::ColumnFamilyHandle* handle() const { return handle_; }

 private:
  // Returns false if RocksDB aborted the merge, which should then be tried again.
  [[nodiscard]] bool tryToCompactLevel0(const Cancellation& cancellation) const;

  rocksdb::DB& db_;
  rocksdb::ColumnFamilyHandle* handle_;
  mutable std::atomic<bool> honoursRangeDeletions_ = false;
};

using ColumnFamilyPtr = std::shared_ptr<const ColumnFamily>;

// Returns whether `name` is NONE, LZ4, SNAPPY, GZ or ZSTD.
[[nodiscard]] bool isKnownCompression(std::string_view name);

}  // namespace bennu
