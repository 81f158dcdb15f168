#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "storage/kv/key_space.h"

namespace bennu {

class Storage;

// A column family that many key spaces share, each under a prefix of four bytes that is never used
// again. Creating a column family costs time in proportion to the number that exist, so only a few
// key spaces can have one of their own. The family lists its key spaces in a directory under the
// prefix zero, which docs/internals/storage-format.md describes. It is thread-safe.
class SharedFamily : public std::enable_shared_from_this<SharedFamily> {
 public:
  // `isDerived` says that the family holds segments. `storage` must outlive this object.
  SharedFamily(Storage& storage, ColumnFamilyPtr family, bool isDerived);

  [[nodiscard]] const ColumnFamily& family() const { return *family_; }

  // Reads the directory, and returns the key spaces by name. Unless the database is read-only, it
  // also deletes the keys of any that were dropped just before a crash.
  [[nodiscard]] std::map<std::string, KeySpacePtr> load();
  [[nodiscard]] KeySpacePtr create(const std::string& name);
  // Removes a key space from the directory. Its keys are deleted when its last reader has gone.
  void drop(const KeySpace& space);
  // Drops the whole column family if it has no key spaces left, and returns whether it has done so.
  bool dropFamilyIfEmpty();

 private:
  [[nodiscard]] KeySpacePtr open(const std::string& name, const std::string& prefix);
  void deleteKeysIfDropped(const std::string& prefix) noexcept;

  Storage& storage_;
  ColumnFamilyPtr family_;
  bool isDerived_;
  KeySpace directory_;
  std::mutex mutex_;
  std::uint32_t nextPrefix_ = 1;
  std::size_t spaceCount_ = 0;
  std::set<std::string> droppedPrefixes_;
  bool isFamilyDropped_ = false;
};

}  // namespace bennu
