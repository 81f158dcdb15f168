#include "storage/codec/row_key.h"

#include <fmt/ranges.h>

#include <utility>
#include <vector>

#include "base/common/bytes.h"
#include "base/common/hash.h"
#include "base/common/limits.h"
#include "base/types/key_codec.h"
#include "base/types/value_text.h"

namespace bennu {

std::string keyPrefix(const RowLayout& layout, int bucket) {
  std::string prefix =
      layout.ranges ? rangePrefix(rangeOf(layout, bucket).id) : std::string(1, rowSpace);
  if (layout.saltBuckets > 0) prefix.push_back(static_cast<char>(bucket % layout.saltBuckets));
  return prefix;
}

int bucketOf(const RowLayout& layout, std::string_view storedKey) {
  const std::ptrdiff_t place =
      layout.ranges ? layout.ranges->find(rangeIdOf(storedKey)) - layout.ranges->list.data() : 0;
  return static_cast<int>(place) * saltCount(layout) + saltOf(layout, storedKey);
}

RangeId rangeIdOf(std::string_view storedKey) {
  takeBytes(storedKey, 1);
  return static_cast<RangeId>(
      loadBigEndian(takeBytes(storedKey, sizeof(RangeId)).data(), sizeof(RangeId)));
}

std::string rangePrefix(RangeId range) {
  std::string prefix(1, rowSpace);
  appendBigEndian(prefix, range, sizeof range);
  return prefix;
}

KeySpan spanOfRange(RangeId range) { return KeySpan().under(rangePrefix(range)); }

std::string ascendingPartOf(const RowLayout& layout, ColumnId column, std::string_view storedKey) {
  takeBytes(storedKey, keyPrefixSize(layout));
  auto part = layout.key.begin();
  for (; part->column != column; ++part) takeKeyPart(storedKey, *part);
  std::string value;
  appendAscending(value, *part, takeKeyPart(storedKey, *part));
  return value;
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

void RowKeyBuilder::notePart() {
  const std::string_view bytes =
      std::string_view(key_).substr(std::exchange(partStart_, key_.size()));
  const std::size_t position = parts_++;
  if (position == 0) {
    salted_.clear();
    rangeValue_.clear();
  }
  if ((layout_->saltedParts >> (position % limits::keyColumns) & 1) != 0) salted_.append(bytes);
  const KeyPart& part = layout_->key[position];
  if (layout_->ranges && part.column == layout_->ranges->column)
    appendAscending(rangeValue_, part, bytes);
}

std::string_view RowKeyBuilder::finish() {
  key_.resize(end_);
  if (const Ranges* ranges = layout_->ranges.get()) {
    const auto range = ranges->firstEndingAbove(rangeValue_);
    const bool isInside = range != ranges->list.end() && range->low <= rangeValue_;
    const std::string prefix = rangePrefix(isInside ? range->id : noRange);
    prefix.copy(key_.data(), prefix.size());
  }
  if (layout_->saltBuckets > 0) {
    const std::uint64_t hash =
        hashBytes(layout_->saltedParts != 0 ? salted_ : std::string_view(key_).substr(prefixSize_));
    key_[prefixSize_ - 1] = static_cast<char>(hash % layout_->saltBuckets);
  }
  return key_;
}

std::string describeKey(const Table& table, std::string_view storedKey) {
  return describeKey(table, table.layout, table.layout.key.size(), storedKey);
}

std::string describeKey(const Table& table, const RowLayout& layout, std::size_t parts,
                        std::string_view storedKey) {
  return describeColumnValues(valuesOfKey(table, layout, parts, storedKey));
}

std::vector<ColumnValue> valuesOfKey(const Table& table, const RowLayout& layout, std::size_t parts,
                                     std::string_view storedKey) {
  storedKey.remove_prefix(keyPrefixSize(layout));
  std::vector<ColumnValue> values;
  for (const KeyPart& part : std::span(layout.key).first(parts)) {
    const Column& column = table.column(part.column);
    Value value = readKeyPart(storedKey, part);
    const bool isForOtherViews = column.isHidden && column.isKey() && value.isNull();
    if (!isForOtherViews) values.push_back({&column, std::move(value)});
  }
  return values;
}

}  // namespace bennu
