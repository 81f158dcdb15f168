#include "storage/index/row_finder.h"

#include <absl/strings/str_join.h>
#include <algorithm>
#include <set>

#include "base/types/key_codec.h"
#include "storage/codec/row_key.h"
#include "storage/constraints/reference_values.h"
#include "storage/index/index_entries.h"
#include "storage/scan/view_cursor.h"

namespace bennu {

RowFinder::RowFinder(const Table& table, std::span<const ColumnId> columns, const ViewMaker& viewOf,
                     const Cancellation& cancellation)
    : table_(table),
      columns_(columns),
      cancellation_(cancellation),
      ttlCheck_(table, viewOf(table, table.layout).store->clock().now()),
      parts_(usablePartsOf(table.layout)),
      rows_(viewOf(table, table.layout)) {
  for (const Index& index : table.indexes) {
    if (parts_ == table.layout.key.size() && !index_) break;
    if (!index.isComplete() || index.hasPostings() || index.condition ||
        usablePartsOf(index.layout) <= parts_)
      continue;
    index_ = &index;
    parts_ = usablePartsOf(index.layout);
  }
  entries_ = index_ ? viewOf(table, index_->layout) : rows_;
}

std::size_t RowFinder::usablePartsOf(const RowLayout& layout) const {
  const auto isOther = [&](const KeyPart& part) {
    return std::ranges::count(columns_, part.column) == 0;
  };
  return std::ranges::find_if(layout.key, isOther) - layout.key.begin();
}

std::optional<std::vector<std::string>> RowFinder::encodeParts(std::string_view bytes) const {
  const std::vector<Value> values = decodeReferenceValues(table_, columns_, bytes);
  std::vector<std::string> encoded;
  for (const KeyPart& part : std::span(entries_.layout->key).first(parts_)) {
    const Value& value = values[std::ranges::find(columns_, part.column) - columns_.begin()];
    if (part.type.physical() == Physical::Int64 && (value.as<std::int64_t>() < part.type.lowest() ||
                                                    value.as<std::int64_t>() > part.type.highest()))
      return std::nullopt;
    appendKeyPart(encoded.emplace_back(), part, value);
  }
  return encoded;
}

std::optional<std::size_t> RowFinder::positionOf(std::span<const std::string> wanted,
                                                 std::string_view key, std::string_view value) {
  if (ttlCheck_.ifLive(key, value).empty()) return std::nullopt;
  const std::string bytes = referenceValuesOf(table_, columns_, key, value).bytes;
  const auto found = std::ranges::lower_bound(wanted, bytes);
  return found != wanted.end() && *found == bytes
             ? std::optional<std::size_t>(found - wanted.begin())
             : std::nullopt;
}

void RowFinder::find(std::span<const std::string> wanted, Visitor visit) {
  if (wanted.empty()) return;
  if (!index_ && parts_ == table_.layout.key.size()) return lookUp(wanted, visit);
  if (parts_ > 0) return seek(wanted, visit);
  forEachRow(rows_, cancellation_, [&](std::string_view key, std::string_view value) {
    const std::optional<std::size_t> position = positionOf(wanted, key, value);
    return !position || visit(*position, key, value);
  });
}

void RowFinder::lookUp(std::span<const std::string> wanted, Visitor visit) {
  RowKeyBuilder builder;
  std::string scratch;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (i % batchRows == 0) cancellation_.check();
    const std::optional<std::vector<std::string>> parts = encodeParts(wanted[i]);
    if (!parts) continue;
    builder.start(table_.layout);
    for (std::size_t part = 0; part < parts_; ++part)
      builder.addEncoded(table_.layout.key[part], (*parts)[part]);
    const std::string_view key = builder.finish();
    const std::string_view value = rows_.find(key, scratch);
    if (positionOf(wanted.subspan(i, 1), key, value) && !visit(i, key, value)) return;
  }
}

// If the key starts with only some of the columns, several of `wanted` can share one prefix, which
// is then read once.
void RowFinder::seek(std::span<const std::string> wanted, Visitor visit) {
  std::set<std::string> prefixes;
  for (const std::string& bytes : wanted) {
    if (const auto parts = encodeParts(bytes)) prefixes.insert(absl::StrJoin(*parts, ""));
  }
  const RowLayout& layout = *entries_.layout;
  ViewCursor cursor(entries_, Direction::Forward, /*fillsCache=*/true);
  std::string scratch;
  for (int bucket = 0; bucket < bucketCount(layout); ++bucket) {
    for (const std::string& prefix : prefixes) {
      for (bool more = cursor.start(KeySpan().under(keyPrefix(layout, bucket) + prefix)); more;
           more = cursor.step()) {
        cancellation_.check();
        const std::string key =
            index_ ? rowKeyOf(table_, *index_, cursor.key()) : std::string(cursor.key());
        const std::string_view value = index_ ? rows_.find(key, scratch) : cursor.value();
        const std::optional<std::size_t> position = positionOf(wanted, key, value);
        if (position && !visit(*position, key, value)) return;
      }
    }
  }
}

std::vector<std::string> RowFinder::findMissing(std::span<const std::string> wanted) {
  std::vector<bool> isFound(wanted.size());
  find(wanted, [&](std::size_t position, std::string_view, std::string_view) {
    return isFound[position] = true;
  });
  std::vector<std::string> missing;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (!isFound[i]) missing.push_back(wanted[i]);
  }
  return missing;
}

}  // namespace bennu
