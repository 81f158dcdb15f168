#pragma once

#include <memory>
#include <string_view>

#include "storage/codec/key_span.h"
#include "storage/kv/column_family.h"

namespace rocksdb {
class Iterator;
}  // namespace rocksdb

namespace bennu {

// Walks a span of a family in one direction. A move returns whether it reached an entry, and throws
// on a failed read, so damage can never pass for the end. The family and the snapshot must outlive
// the cursor.
class Cursor {
 public:
  Cursor(const ColumnFamily& family, const Snapshot* snapshot, Direction direction,
         bool fillsCache = true);
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor();

  // Moves to the first entry, in its direction, of a span. Requires an upper bound.
  bool start(KeySpan span);
  // Moves on to the far side of `bound`, which is within the span: going forward, to the first key
  // at or above it, and going backward, to the first below it.
  bool skipTo(std::string_view bound);
  bool step();

  // Valid until the next move.
  [[nodiscard]] std::string_view key() const { return key_; }
  [[nodiscard]] std::string_view value() const;

 private:
  struct Bounds;

  bool arrive();

  Direction direction_;
  std::unique_ptr<Bounds> bounds_;
  std::unique_ptr<rocksdb::Iterator> iterator_;
  std::string_view key_;
};

}  // namespace bennu
