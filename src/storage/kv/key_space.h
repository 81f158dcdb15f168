#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "storage/kv/column_family.h"
#include "storage/kv/snapshot.h"

namespace rocksdb {
class PinnableSlice;
}

namespace bennu {

class CachedRows;
class RowCache;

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
  friend class KeySpace;
  std::unique_ptr<rocksdb::PinnableSlice> slice_;
};

// A sorted map from bytes to bytes. It is either a whole column family, or the keys under one
// prefix of a column family that several key spaces share. Its users see no difference. It is
// thread-safe. After it is dropped it stays readable until this object is destroyed, which must
// happen before the Storage is destroyed.
//
// A read with a null snapshot sees the latest commits. A failed read throws Corruption if the data
// is damaged, and Io otherwise.
class KeySpace {
 public:
  using Visitor = std::function<void(std::size_t index, std::string_view value)>;

  // An empty prefix stands for the whole column family. `rowCache` is null if the rows are not to
  // be cached.
  KeySpace(ColumnFamilyPtr family, std::string name, std::string prefix = "",
           RowCache* rowCache = nullptr);
  KeySpace(const KeySpace&) = delete;
  KeySpace& operator=(const KeySpace&) = delete;
  ~KeySpace();

  // Both overloads return false if the key is absent.
  bool get(std::string_view key, const Snapshot* snapshot, std::string& value) const;
  bool get(std::string_view key, const Snapshot* snapshot, PinnedValue& value,
           bool fillsCache) const;
  // Calls `visit` for each key that is present, in the order given. This is much faster than
  // calling get() for each key. With `fillsRowCache`, rows that the row cache lacks are loaded into
  // it.
  void getMany(std::span<const std::string_view> keys, const Snapshot* snapshot,
               const Visitor& visit, bool fillsRowCache = false) const;

  // Estimates the size of the key space, including overwritten entries.
  [[nodiscard]] std::uint64_t estimateBytes() const;
  // Estimates the bytes that a span takes on disk and in memtables.
  [[nodiscard]] std::uint64_t approximateSize(const KeySpan& span) const;

  // Compacts all its keys, or only those of `span`, to remove deleted data, and waits for that.
  void compact(const Cancellation& cancellation, const KeySpan* span = nullptr) const;
  // Merges overlapping files so that each read looks in fewer, unless the key space is small.
  void compactLevel0(const Cancellation& cancellation) const;
  // Verifies the files that may hold its keys, as ColumnFamily::verifyFiles() does.
  void verifyFiles(VerifiedFiles& verified, const Cancellation& cancellation) const;

  // Makes later reads respect range tombstones, at a small cost to each read. By default reads
  // ignore them, and may still see the keys of a deleted range.
  void honourRangeDeletions() const { honoursRangeDeletions_ = true; }
  [[nodiscard]] bool honoursRangeDeletions() const { return honoursRangeDeletions_; }

  [[nodiscard]] const ColumnFamily& family() const { return *family_; }
  // Returns null if the key space does not use the row cache.
  [[nodiscard]] CachedRows* cachedRows() const { return cachedRows_.get(); }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& prefix() const { return prefix_; }
  [[nodiscard]] bool isShared() const { return !prefix_.empty(); }
  // Returns the key as the column family has it. The result may point into `scratch`.
  [[nodiscard]] std::string_view fullKey(std::string_view key, std::string& scratch) const {
    return isShared() ? scratch.assign(prefix_).append(key) : key;
  }
  [[nodiscard]] KeySpan fullSpan(KeySpan span) const {
    return isShared() ? span.under(prefix_) : std::move(span);
  }

 private:
  bool getStored(std::string_view key, const Snapshot* snapshot, std::string& value) const;
  void getManyStored(std::span<const std::string_view> keys, const Snapshot* snapshot,
                     const Visitor& visit) const;

  ColumnFamilyPtr family_;
  std::string name_;
  std::string prefix_;
  mutable std::atomic<bool> honoursRangeDeletions_ = false;
  // This comes last, because the thread of the row cache uses the other members until it is
  // destroyed.
  std::unique_ptr<CachedRows> cachedRows_;
};

using KeySpacePtr = std::shared_ptr<const KeySpace>;

}  // namespace bennu
