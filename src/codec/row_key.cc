#include "codec/row_key.h"

#include <fmt/ranges.h>

#include <vector>

#include "common/hash.h"
#include "types/key_codec.h"
#include "types/value_text.h"

namespace bennu {

std::string keyPrefix(const RowLayout& layout, int bucket) {
  std::string prefix(1, rowSpace);
  if (layout.saltBuckets > 0) prefix.push_back(static_cast<char>(bucket));
  return prefix;
}

void RowKeyBuilder::add(const KeyPart& part, const Vector& values, std::size_t row) {
  appendKeyPart(key_, part, values, row);
  endPart(values.isNull(row));
}

void RowKeyBuilder::add(const KeyPart& part, const Value& value) {
  appendKeyPart(key_, part, value);
  endPart(value.isNull());
}

void RowKeyBuilder::addEncoded(const KeyPart& part, std::string_view bytes) {
  key_.append(bytes);
  endPart(part.isNullable && bytes.front() == nullMarker);
}

std::string_view RowKeyBuilder::finish() {
  key_.resize(end_);
  if (saltBuckets_ > 0) {
    const std::uint64_t hash =
        hashBytes(std::string_view(key_).substr(0, saltedEnd_).substr(prefixSize_));
    key_[prefixSize_ - 1] = static_cast<char>(hash % saltBuckets_);
  }
  return key_;
}

std::string describeKey(const Table& table, std::string_view storedKey) {
  return describeKey(table, table.layout, table.layout.key.size(), storedKey);
}

std::string describeKey(const Table& table, const RowLayout& layout, std::size_t parts,
                        std::string_view storedKey) {
  storedKey.remove_prefix(keyPrefixSize(layout));
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (const KeyPart& part : std::span(layout.key).first(parts)) {
    const Column& column = table.column(part.column);
    const Value value = readKeyPart(storedKey, part);
    const bool isForOtherViews = column.isHidden && column.isKey() && value.isNull();
    if (isForOtherViews) continue;
    names.push_back(column.formula ? column.name : quoteIfNeeded(column.name));
    values.push_back(describeValue(value, part.type));
  }
  return fmt::format("({}) = ({})", fmt::join(names, ", "), fmt::join(values, ", "));
}

}  // namespace bennu
