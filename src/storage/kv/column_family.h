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

// The whole database as it was at one moment.
class Snapshot {
 public:
  Snapshot(rocksdb::DB& db, bool isStatic);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  // Two snapshots with one sequence number see the same data.
  [[nodiscard]] std::uint64_t sequence() const { return sequence_; }
  [[nodiscard]] const rocksdb::Snapshot* handle() const { return handle_; }

 private:
  rocksdb::DB& db_;
  const rocksdb::Snapshot* handle_;
  std::uint64_t sequence_;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

// A value that was read, left where it lies in the block cache if it is there. It must go before
// its Storage does.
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

// One sorted map of bytes to bytes. It stays readable after it is dropped, until it is destroyed,
// which must happen before its Storage is. Thread-safe.
//
// A read with no snapshot sees the latest commits. A failed read throws 101, or 9004 for damage.
class ColumnFamily {
 public:
  using Visitor = std::function<void(std::size_t index, std::string_view value)>;

  ColumnFamily(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* handle) : db_(db), handle_(handle) {}
  ColumnFamily(const ColumnFamily&) = delete;
  ColumnFamily& operator=(const ColumnFamily&) = delete;
  ~ColumnFamily();

  // False if the key is absent.
  bool get(std::string_view key, const Snapshot* snapshot, std::string& value) const;
  bool get(std::string_view key, const Snapshot* snapshot, PinnedValue& value,
           bool fillsCache) const;
  // Visits, in the order given, the keys that are present. Much faster than one get() for each.
  void getMany(std::span<const std::string_view> keys, const Snapshot* snapshot,
               const Visitor& visit) const;

  // The uncompressed bytes that it holds, overwritten entries included. A guess.
  [[nodiscard]] std::uint64_t estimateBytes() const;
  // What a span takes on the disk and in memory. A guess.
  [[nodiscard]] std::uint64_t spaceTakenBy(const KeySpan& span) const;
  [[nodiscard]] std::uint64_t unflushedBytes() const;

  // Moves what is in memory to files, and waits for that.
  void flush() const;
  // Rewrites its files, or those that a span touches, without what has been deleted, and waits for
  // that.
  void compact(const Cancellation& cancellation, const KeySpan* span = nullptr) const;
  // Merges its newest files, which overlap, into the level below, so that each read looks in fewer.
  // It does nothing for a small family, or where that level has more than a gigabyte.
  void mergeNewestFiles(const Cancellation& cancellation) const;
  // Reads its files from the disk, past the cache. Throws 9004 if a checksum fails.
  void verifyFiles(const Cancellation& cancellation) const;
  // For the files that are written from now on. Requires isKnownCompression(name).
  void setCompression(std::string_view name) const;

  // From now on its readers see nothing of an abandoned range, at a small cost to each read.
  void honourRangeDeletions() const { honoursRangeDeletions_ = true; }
  [[nodiscard]] bool honoursRangeDeletions() const { return honoursRangeDeletions_; }

  [[nodiscard]] rocksdb::DB& db() const { return db_; }
  [[nodiscard]] rocksdb::ColumnFamilyHandle* handle() const { return handle_; }

 private:
  [[nodiscard]] bool tryToMergeNewestFiles(const Cancellation& cancellation) const;

  rocksdb::DB& db_;
  rocksdb::ColumnFamilyHandle* handle_;
  mutable std::atomic<bool> honoursRangeDeletions_ = false;
};

using ColumnFamilyPtr = std::shared_ptr<const ColumnFamily>;

// NONE, LZ4, SNAPPY, GZ or ZSTD.
[[nodiscard]] bool isKnownCompression(std::string_view name);

}  // namespace bennu
