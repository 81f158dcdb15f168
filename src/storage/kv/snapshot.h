#pragma once

#include <cstdint>
#include <memory>

namespace rocksdb {
class DB;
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

}  // namespace bennu
