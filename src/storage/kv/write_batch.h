#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "storage/codec/key_span.h"
#include "storage/kv/column_family.h"

namespace rocksdb {
class WriteBatch;
}  // namespace rocksdb

namespace bennu {

// Changes to any families, which Storage::write applies together. Of two to one key the later wins.
class WriteBatch {
 public:
  WriteBatch();
  WriteBatch(const WriteBatch&) = delete;
  WriteBatch& operator=(const WriteBatch&) = delete;
  ~WriteBatch();

  void put(const ColumnFamily& family, std::string_view key, std::string_view value);
  void remove(const ColumnFamily& family, std::string_view key);
  // Frees the space of keys that nothing reads again, except at an older snapshot. Until a
  // compaction they may still show, unless the family hides them.
  void deleteRange(const ColumnFamily& family, const KeySpan& span);
  // Keeps its memory, unless that is large.
  void clear();

  [[nodiscard]] bool empty() const;
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] rocksdb::WriteBatch& handle() { return *batch_; }
  // Those that it changes, each once.
  [[nodiscard]] const std::vector<const ColumnFamily*>& families() const { return families_; }

 private:
  [[nodiscard]] rocksdb::ColumnFamilyHandle* use(const ColumnFamily& family);

  std::unique_ptr<rocksdb::WriteBatch> batch_;
  std::vector<const ColumnFamily*> families_;
};

}  // namespace bennu
