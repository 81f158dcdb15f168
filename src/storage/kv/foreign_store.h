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

// Walks one family forwards, as it was when the cursor was made. A failed read throws 101 or 9004,
// and names the directory.
class ForeignCursor {
 public:
  explicit ForeignCursor(std::shared_ptr<ForeignColumnFamily> family);
  ForeignCursor(const ForeignCursor&) = delete;
  ForeignCursor& operator=(const ForeignCursor&) = delete;
  ~ForeignCursor();

  // As for Cursor, but the span needs no upper bound.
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

// Keeps the families that have been read open. Thread-safe.
class ForeignStores {
 public:
  // The family with all that its owner has written to its log so far. Throws 103 if it cannot be
  // opened.
  [[nodiscard]] std::shared_ptr<ForeignColumnFamily> open(const std::string& directory,
                                                          const std::string& family);
  // Each closes once its last cursor has gone.
  void closeAll();

 private:
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, std::shared_ptr<ForeignColumnFamily>> opened_;
};

}  // namespace bennu
