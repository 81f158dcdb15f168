#pragma once

#include <absl/functional/function_ref.h>
#include <vector>

#include "storage/kv/cached_rows.h"
#include "storage/kv/key_space.h"

namespace bennu {

// Collects what one write means for the row cache, and keeps the cache right while RocksDB stores
// it.
class CachedWrite {
 public:
  // Both functions do nothing for a key space that does not use the row cache. The second says that
  // any of its keys may change.
  void add(const KeySpace& space, KeyChange change);
  void addUnlisted(const KeySpace& space);
  // Adds each key space that `other` changes, as addUnlisted() does.
  void addUnlisted(const CachedWrite& other);
  void clear();

  // Calls `write`, which must store the changes in `db` or throw.
  void run(rocksdb::DB& db, absl::FunctionRef<void()> write);

 private:
  struct Target {
    CachedRows* rows = nullptr;
    bool isListed = false;
    std::vector<KeyChange> list;
    CachedRows::Changes changes;
  };

  [[nodiscard]] Target& targetOf(CachedRows& rows);

  std::vector<Target> targets_;
  Arena bytes_;
};

}  // namespace bennu
