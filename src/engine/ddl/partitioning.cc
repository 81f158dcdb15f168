#include "engine/ddl/partitioning.h"

#include <algorithm>
#include <utility>

#include "base/common/limits.h"
#include "base/types/value_text.h"
#include "sql/binder/name_resolution.h"
#include "storage/codec/key_navigation.h"
#include "storage/columnar/chunk_header.h"
#include "storage/parquet/hive_layout.h"

namespace bennu {
namespace {

// Returns the position in the key of each named column. An empty list means the whole key.
std::vector<std::size_t> keyPositionsOf(const Table& table, std::span<const ast::Name> names,
                                        Position at) {
  if (table.hasRowId())
    failAt(at, ErrorCode::BadKeyColumn, "PARTITION BY needs a PRIMARY KEY that has its columns.");
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; names.empty() && i < table.layout.key.size(); ++i) positions.push_back(i);
  for (const ast::Name& name : names) {
    const std::optional<std::size_t> position =
        table.layout.keyPosition(resolveColumn(table, {.name = name}).id);
    if (!position) {
      failAt(name.position, ErrorCode::BadKeyColumn,
             "{} must be in the PRIMARY KEY for the table to be partitioned by it.",
             quoteIfNeeded(name.text));
    }
    positions.push_back(*position);
  }
  return positions;
}

// Several HASH levels are merged into one, which hashes all of their columns.
void defineHashing(const CommandContext& context, std::span<const ast::Storage::HashLevel> levels,
                   Table& table) {
  RowLayout& layout = table.layout;
  std::int64_t buckets = 1;
  for (const auto& [columns, written] : levels) {
    const Position at = written.position;
    if (layout.saltBuckets > 0)
      failAt(at, ErrorCode::BadProperty,
             "A table takes SALT_BUCKETS or PARTITION BY HASH, not both.");
    for (const std::size_t position : keyPositionsOf(table, columns, at))
      layout.saltedParts |= std::uint64_t{1} << position;
    const Value count =
        context.evaluateNow(written, "PARTITIONS", {.name = "PARTITIONS", .type = TypeId::Integer});
    buckets *= count.isNull() ? 0 : count.as<std::int64_t>();
    if (buckets < 1 || buckets > limits::saltBuckets)
      failAt(at, ErrorCode::SaltOutOfRange, "A table has from 1 to {} hash partitions in all.",
             limits::saltBuckets);
  }
  if (!levels.empty()) layout.saltBuckets = static_cast<int>(buckets);
}

void defineRanges(const CommandContext& context, const ast::Storage::RangeLevel& level,
                  Table& table) {
  const std::vector<std::size_t> positions = keyPositionsOf(table, level.columns, level.position);
  if (positions.size() != 1)
    failAt(level.position, ErrorCode::NotSupported, "RANGE takes one column, as in RANGE (month).");
  Ranges ranges{.column = table.layout.key[positions.front()].column};
  for (const ast::Range& range : level.ranges)
    addRange(table, ranges, evaluateRange(context, table.column(ranges.column), range),
             range.position);
  table.setRanges(std::move(ranges));
  table.folder.path = folderNameOf(table);
}

}  // namespace

void definePartitions(const CommandContext& context, const ast::Storage& storage, Table& table) {
  defineHashing(context, storage.hashLevels, table);
  if (storage.rangeLevel) defineRanges(context, *storage.rangeLevel, table);
}

Range evaluateRange(const CommandContext& context, const Column& column, const ast::Range& range) {
  const KeyPart part = boundsPartOf(column.type);
  const auto valueOf = [&](const ast::Expression& expression) {
    Value value = context.evaluateNow(expression, "A range's bound", column);
    if (value.isNull())
      failAt(expression.position, ErrorCode::IllegalData, "A range's bound cannot be NULL.");
    return value;
  };
  std::vector<KeySet> limits{KeySet::isNotNull(0, part)};
  std::string text = range.only ? "VALUE" : "VALUES";
  if (range.only) {
    const Value value = valueOf(*range.only);
    limits.push_back(KeySet::equalTo(0, part, value));
    text += " = " + sqlLiteral(value, column.type);
  }
  if (range.lower) {
    const Value value = valueOf(range.lower->value);
    limits.push_back(KeySet::above(0, part, value, range.lower->isIncluded));
    text = sqlLiteral(value, column.type) + (range.lower->isIncluded ? " <= " : " < ") + text;
  }
  if (range.upper) {
    const Value value = valueOf(range.upper->value);
    limits.push_back(KeySet::below(0, part, value, range.upper->isIncluded));
    text += (range.upper->isIncluded ? " <= " : " < ") + sqlLiteral(value, column.type);
  }
  const KeySet values = KeySet::intersectionOf(limits);
  if (values.isEmpty())
    failAt(range.position, ErrorCode::IllegalData, "The range {} holds no value.", text);
  KeySpan bounds = boundsOf(values);
  return {.text = std::move(text), .low = std::move(bounds.low), .high = std::move(bounds.high)};
}

void addRange(const Table& table, Ranges& ranges, Range range, Position at) {
  const auto next = ranges.firstEndingAbove(range.low);
  if (next != ranges.list.end() && isBelow(next->low, range.high)) {
    failAt(at, ErrorCode::ChangeNotAllowed, "The range {} overlaps {}, which {} has already.",
           range.text, next->text, table.name.toSql());
  }
  if (ranges.list.size() >= limits::ranges)
    failAt(at, ErrorCode::LimitExceeded, "A table has at most {} ranges.", limits::ranges);
  range.id = ++ranges.lastId;
  ranges.list.insert(next, std::move(range));
}

}  // namespace bennu
