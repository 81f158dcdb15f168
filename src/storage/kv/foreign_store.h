// Reads other programs' RocksDB databases, even while they run, and never writes to them.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "storage/codec/key_span.h"

namespace rocksdb {
class Iterator;
}

namespace bennu {

class ForeignColumnFamily;

// Iterates forwards over one column family, as it was when the cursor was created. A failed read
// throws Io or Corruption, with a message that names the directory.
class ForeignCursor {
 public:
  explicit ForeignCursor(std::shared_ptr<ForeignColumnFamily> family);
  ForeignCursor(const ForeignCursor&) = delete;
  ForeignCursor& operator=(const ForeignCursor&) = delete;
  ~ForeignCursor();

  // These functions work like those of Cursor, except that the span needs no upper bound.
  bool start(const KeySpan& span);
  bool step();
  [[nodiscard]] std::string_view key() const;
  [[nodiscard]] std::string_view value() const;

 private:
  bool arrive();

  std::shared_ptr<ForeignColumnFamily> family_;
  std::unique_ptr<rocksdb::Iterator> iterator_;
  std::string high_;
};

// A thread-safe cache that keeps other programs' column families open once they have been read.
class ForeignStores {
 public:
  // Returns the column family, including everything that its owner has written to the write-ahead
  // log so far. Throws CannotOpen if it cannot be opened.
  [[nodiscard]] std::shared_ptr<ForeignColumnFamily> open(const std::string& directory,
                                                          const std::string& family);
  // Empties the cache. Each column family closes once its last cursor has been destroyed.
  void closeAll();

 private:
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, std::shared_ptr<ForeignColumnFamily>> opened_;
};

}  // namespace bennu
