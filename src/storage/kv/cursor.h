#pragma once

#include <memory>
#include <string_view>

#include "storage/codec/key_span.h"
#include "storage/kv/key_space.h"

namespace rocksdb {
class Iterator;
}  // namespace rocksdb

namespace bennu {

// Iterates over a span of a key space in one direction. Each move returns whether it reached an
// entry. A failed read throws, so damage is never mistaken for the end of the data. The column
// space and the snapshot must outlive the cursor.
class Cursor {
 public:
  Cursor(const KeySpace& space, const Snapshot* snapshot, Direction direction,
         bool fillsCache = true);
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor();

  // Moves to the span's first entry in the cursor's direction. The span must have an upper bound.
  bool start(KeySpan span);
  // Skips ahead to `bound`, which must be within the span. A forward cursor moves to the first key
  // at or above the bound, and a backward cursor moves to the nearest key below it.
  bool skipTo(std::string_view bound);
  bool step();

  // The key and the value are valid until the next move.
  [[nodiscard]] std::string_view key() const { return key_; }
  [[nodiscard]] std::string_view value() const;

 private:
  struct Bounds;

  // Implements skipTo() for a bound that has the prefix of the key space.
  bool seek(std::string_view bound);

  bool arrive();

  const KeySpace& space_;
  std::size_t prefixSize_;
  Direction direction_;
  std::unique_ptr<Bounds> bounds_;
  std::unique_ptr<rocksdb::Iterator> iterator_;
  std::string_view key_;
};

}  // namespace bennu
