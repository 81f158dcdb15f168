// Builds and parses stored keys. A stored key is [space byte][range id][salt byte][key columns], in
// which the range id and the salt are present only if the layout has them. The key columns alone
// are the row's logical key.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "base/schema/error_details.h"
#include "base/schema/table.h"
#include "base/types/vector.h"
#include "storage/codec/key_span.h"

namespace bennu {

// The first byte of a stored key says what kind of entry it is.
inline constexpr char rowSpace = '\1';
inline constexpr char fileSpace = '\2';  // The records of the Parquet files that hold rows.
// The ROW_TS of each row that has lately been deleted.
inline constexpr char tombstoneSpace = '\3';

// The rows that have been written to archived ranges, and are not yet merged into their files. Each
// is under this byte and its stored key, and overrides the files.
inline constexpr char lateSpace = '\4';
// The value of a late row that is deleted. Every real value is longer.
inline constexpr std::string_view lateDeletion = "-";

// A bucket is the set of keys that have the same range partition and the same salt. Buckets are
// numbered in order of range, and then of salt.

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

// The following functions require a layout that is partitioned by range.

// Returns the span of the stored keys of one range.
[[nodiscard]] KeySpan spanOfRange(RangeId range);

[[nodiscard]] inline const Range& rangeOf(const RowLayout& layout, int bucket) {
  return layout.ranges->list[bucket / saltCount(layout)];
}
[[nodiscard]] RangeId rangeIdOf(std::string_view storedKey);
// Returns the prefix that all the stored keys of a range share.
[[nodiscard]] std::string rangePrefix(RangeId range);
// Extracts a column from a stored key, and encodes it like the bounds of a Range.
[[nodiscard]] std::string ascendingPartOf(const RowLayout& layout, ColumnId column,
                                          std::string_view storedKey);

// Builds stored keys one column at a time. Trailing NULLs are left out before the salt is computed,
// so that adding a column to a primary key leaves every stored key unchanged.
class RowKeyBuilder {
 public:
  // Starts a new key. `layout` must stay alive until finish() has been called.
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

  // Returns the stored key, which is valid until the next call to start().
  std::string_view finish();

  // Works like finish(), but copies the range id and the salt from `neighbour` instead of computing
  // them. Requires that the two keys are in the same bucket.
  [[nodiscard]] std::string_view finishInBucketOf(std::string_view neighbour) {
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
  bool notesParts_ = false;  // Whether the key's bucket depends on individual key parts.
  std::size_t parts_ = 0;
  std::size_t partStart_ = 0;
  std::string salted_;
  std::string rangeValue_;
  std::size_t prefixSize_ = 0;
  std::size_t end_ = 0;
};

// Formats a row's key for a message, as in "(A, B) = (1, 'x')".
[[nodiscard]] std::string describeKey(const Table& table, std::string_view storedKey);
// Formats the first `parts` columns of a key in the same way, for any of the table's layouts.
[[nodiscard]] std::string describeKey(const Table& table, const RowLayout& layout,
                                      std::size_t parts, std::string_view storedKey);

// Decodes the first `parts` columns of a key that has this layout.
[[nodiscard]] std::vector<ColumnValue> valuesOfKey(const Table& table, const RowLayout& layout,
                                                   std::size_t parts, std::string_view storedKey);

}  // namespace bennu
