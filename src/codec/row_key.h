// A stored key: [space][salt] columns. The columns alone are the row's logical key.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "schema/table.h"
#include "types/vector.h"

namespace bennu {

// The first byte of a stored key says what kind of entry it is.
inline constexpr char rowSpace = '\1';

// An unsalted store has one bucket.
[[nodiscard]] inline int bucketCount(const RowLayout& layout) {
  return layout.saltBuckets > 0 ? layout.saltBuckets : 1;
}
[[nodiscard]] inline std::size_t keyPrefixSize(const RowLayout& layout) {
  return layout.saltBuckets > 0 ? 2 : 1;
}
[[nodiscard]] std::string keyPrefix(const RowLayout& layout, int bucket);
[[nodiscard]] inline int bucketOf(const RowLayout& layout, std::string_view storedKey) {
  return layout.saltBuckets > 0 ? static_cast<unsigned char>(storedKey[1]) : 0;
}

// Builds stored keys a column at a time. Trailing NULLs are left out, before the salt is taken, so
// that adding a column to a key leaves every stored key as it was.
class RowKeyBuilder {
 public:
  void start(const RowLayout& layout) {
    saltBuckets_ = layout.saltBuckets;
    saltedPartsLeft_ = layout.saltedParts;
    saltedEnd_ = std::string::npos;
    key_.assign(keyPrefixSize(layout), rowSpace);
    prefixSize_ = end_ = key_.size();
  }

  void add(const KeyPart& part, const Vector& values, std::size_t row);
  void add(const KeyPart& part, const Value& value);
  // Adds a column that is already encoded for `part`.
  void addEncoded(const KeyPart& part, std::string_view bytes);

  [[nodiscard]] bool isAllNull() const { return end_ == prefixSize_; }
  // Valid until the next start().
  std::string_view finish();

 private:
  void endPart(bool isNull) {
    if (!isNull) end_ = key_.size();
    if (--saltedPartsLeft_ == 0) saltedEnd_ = end_;
  }

  std::string key_;
  int saltBuckets_ = 0;
  std::size_t saltedPartsLeft_ = 0;  // From zero it wraps round, and so never comes back to it.
  std::size_t saltedEnd_ = 0;
  std::size_t prefixSize_ = 0;
  std::size_t end_ = 0;
};

// "(A, B) = (1, 'x')", for a message.
[[nodiscard]] std::string describeKey(const Table& table, std::string_view storedKey);
// The same for the first `parts` of a key of any of the table's layouts.
[[nodiscard]] std::string describeKey(const Table& table, const RowLayout& layout,
                                      std::size_t parts, std::string_view storedKey);

}  // namespace bennu
