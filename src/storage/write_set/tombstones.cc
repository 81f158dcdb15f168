#include "storage/write_set/tombstones.h"

#include "base/types/calendar.h"
#include "storage/codec/row_key.h"
#include "storage/codec/row_value.h"
#include "storage/kv/cursor.h"

namespace bennu {

std::int64_t tombstoneLifetimeOf(const Table& table) {
  const std::int64_t seconds =
      table.options.rowTsRetention.value_or(TableOptions::defaultRowTsRetention);
  return table.rowTsColumn == 0 ? 0 : seconds * calendar::millisPerSecond;
}

std::string tombstoneKeyOf(std::string_view rowKey) {
  return std::string(1, tombstoneSpace).append(rowKey);
}

std::string tombstoneOf(const Table& table, std::string_view row, std::int64_t now) {
  std::string tombstone;
  if (row.empty() || tombstoneLifetimeOf(table) == 0) return tombstone;
  startRowValue(tombstone, now);
  appendMergedFields(tombstone, "", fieldsOf(row), {&table.rowTsColumn, 1});
  return tombstone;
}

bool Tombstones::hasLapsed(std::string_view tombstone) const {
  return !tombstone.empty() && writeTimeOf(tombstone) < oldestKept_;
}

std::string_view Tombstones::find(std::string_view rowKey) {
  const std::string_view tombstone = findStored(rowKey);
  return hasLapsed(tombstone) ? std::string_view() : tombstone;
}

std::string_view Tombstones::findStored(std::string_view rowKey) {
  // One seek costs about as much as this many lookups, and saves all later ones in a table with no
  // deletes.
  constexpr std::size_t lookupsBeforeSeek = 8;
  if (mayHaveAny_ && ++lookups_ == lookupsBeforeSeek)
    mayHaveAny_ =
        Cursor(rows_, snapshot_, Direction::Forward).start(KeySpan().under({tombstoneSpace}));
  return mayHaveAny_ && rows_.get(tombstoneKeyOf(rowKey), snapshot_, found_) ? found_
                                                                             : std::string_view();
}

}  // namespace bennu
