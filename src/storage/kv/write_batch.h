#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "storage/codec/key_span.h"
#include "storage/kv/key_space.h"

namespace rocksdb {
class WriteBatch;
}  // namespace rocksdb

namespace bennu {

class CachedWrite;

// A set of changes to any key spaces, which Storage::write() applies atomically. If two
// changes have the same key, the later one wins.
class WriteBatch {
 public:
  WriteBatch();
  WriteBatch(const WriteBatch&) = delete;
  WriteBatch& operator=(const WriteBatch&) = delete;
  ~WriteBatch();

  void put(const KeySpace& space, std::string_view key, std::string_view value);
  void remove(const KeySpace& space, std::string_view key);
  // Writes a range tombstone, to free the space of keys that will never be read again except at an
  // older snapshot. Until a compaction removes the keys, reads may still see them, unless
  // KeySpace::honourRangeDeletions() has been called.
  void deleteRange(const KeySpace& space, const KeySpan& span);
  // Empties the batch. Its buffer is kept for reuse, unless the buffer is large.
  void clear();

  [[nodiscard]] bool empty() const;
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] rocksdb::WriteBatch& handle() { return *batch_; }
  [[nodiscard]] CachedWrite& cachedWrite() { return *cachedWrite_; }
  // Returns the column families that the batch changes, without duplicates.
  [[nodiscard]] const std::vector<const ColumnFamily*>& families() const { return families_; }

 private:
  [[nodiscard]] rocksdb::ColumnFamilyHandle* use(const KeySpace& space);

  std::unique_ptr<rocksdb::WriteBatch> batch_;
  std::unique_ptr<CachedWrite> cachedWrite_;
  std::vector<const ColumnFamily*> families_;
  std::string key_;
};

}  // namespace bennu
