// A stored key: [space][range][salt] columns. The columns alone are the row's logical key.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "base/schema/table.h"
#include "base/types/vector.h"
#include "storage/codec/key_span.h"

namespace bennu {

// The first byte of a stored key says what kind of entry it is.
inline constexpr char rowSpace = '\1';
inline constexpr char fileSpace = '\2';  // The records of the Parquet files that hold rows.

// The keys of one range that have one salt are a bucket. They are numbered in that order.

[[nodiscard]] inline int saltCount(const RowLayout& layout) {
  return std::max(layout.saltBuckets, 1);
}
[[nodiscard]] inline int bucketCount(const RowLayout& layout) {
  return saltCount(layout) * (layout.ranges ? static_cast<int>(layout.ranges->list.size()) : 1);
}
[[nodiscard]] inline std::size_t keyPrefixSize(const RowLayout& layout) {
  return 1 + (layout.ranges ? sizeof(RangeId) : 0) + (layout.saltBuckets > 0 ? 1 : 0);
}
[[nodiscard]] std::string keyPrefix(const RowLayout& layout, int bucket);
[[nodiscard]] inline int saltOf(const RowLayout& layout, std::string_view storedKey) {
  return layout.saltBuckets > 0 ? static_cast<unsigned char>(storedKey[keyPrefixSize(layout) - 1])
                                : 0;
}
// Requires that the key's range is one of the layout's.
[[nodiscard]] int bucketOf(const RowLayout& layout, std::string_view storedKey);

// These require a layout that has ranges.

// The stored keys of one range.
[[nodiscard]] KeySpan spanOfRange(RangeId range);

[[nodiscard]] inline const Range& rangeOf(const RowLayout& layout, int bucket) {
  return layout.ranges->list[bucket / saltCount(layout)];
}
[[nodiscard]] RangeId rangeIdOf(std::string_view storedKey);
// What the stored keys of a range start with.
[[nodiscard]] std::string rangePrefix(RangeId range);
// A column of a stored key, encoded as the bounds of ranges are.
[[nodiscard]] std::string ascendingPartOf(const RowLayout& layout, ColumnId column,
                                          std::string_view storedKey);

// Builds stored keys a column at a time. Trailing NULLs are left out, before the salt is taken, so
// that adding a column to a key leaves every stored key as it was.
class RowKeyBuilder {
 public:
  // `layout` must last until finish().
  void start(const RowLayout& layout) {
    layout_ = &layout;
    notesParts_ = layout.saltedParts != 0 || layout.ranges;
    key_.assign(keyPrefixSize(layout), rowSpace);
    prefixSize_ = partStart_ = end_ = key_.size();
    parts_ = 0;
  }

  void add(const KeyPart& part, const Vector& values, std::size_t row);
  void add(const KeyPart& part, const Value& value);
  // Adds a column that is already encoded for `part`.
  void addEncoded(const KeyPart& part, std::string_view bytes);

  // Valid until the next start().
  std::string_view finish();

  // The same, for a key that is known to be in the bucket of `neighbour`.
  [[nodiscard]] std::string_view finishIn(std::string_view neighbour) {
    key_.resize(end_);
    neighbour.copy(key_.data(), prefixSize_);
    return key_;
  }

 private:
  void endPart(bool isNull) {
    if (!isNull) end_ = key_.size();
    if (notesParts_) notePart();
  }
  void notePart();

  const RowLayout* layout_ = nullptr;
  std::string key_;
  bool notesParts_ = false;  // Whether single parts decide the key's bucket.
  std::size_t parts_ = 0;
  std::size_t partStart_ = 0;
  std::string salted_;
  std::string rangeValue_;
  std::size_t prefixSize_ = 0;
  std::size_t end_ = 0;
};

// "(A, B) = (1, 'x')", for a message.
[[nodiscard]] std::string describeKey(const Table& table, std::string_view storedKey);
// The same for the first `parts` of a key of any of the table's layouts.
[[nodiscard]] std::string describeKey(const Table& table, const RowLayout& layout,
                                      std::size_t parts, std::string_view storedKey);

}  // namespace bennu
