#include "storage/index/statement_index_check.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "base/common/clock.h"
#include "storage/index/unique_check.h"
#include "storage/kv/cursor.h"

namespace bennu {
namespace {

bool canRefuse(const Table& table, const Index& index) {
  const auto isComputed = [&](const KeyPart& part) {
    return table.column(part.column).storedExpression.has_value();
  };
  return index.isComplete() &&
         (index.isUnique || index.condition || std::ranges::any_of(index.layout.key, isComputed));
}

}  // namespace

bool StatementIndexCheck::isNeededFor(const Table& table) {
  return std::ranges::any_of(table.indexes,
                             [&](const Index& index) { return canRefuse(table, index); });
}

void StatementIndexCheck::add(std::string_view key, std::string_view value) {
  rows_.push_back({bytes_.copy(key), bytes_.copy(value)});
}

// Derives the entries of the statement's rows, and maps each unique value to the key of the row
// that takes it. Throws if an expression of the index fails, or if two rows take the same value.
StatementIndexCheck::Owners StatementIndexCheck::findValuesTaken(const Index& index,
                                                                 IndexEntryMaker& maker) const {
  Owners owners;
  for (std::size_t first = 0; first < rows_.size(); first += batchRows) {
    const auto rows = std::span(rows_).subspan(first, std::min(batchRows, rows_.size() - first));
    const std::span<const RowImage> entries = maker.make(rows);
    for (std::size_t i = 0; index.isUnique && i < rows.size(); ++i) {
      const std::string_view value =
          entries[i].key.empty() ? "" : uniquePartOf(index, entries[i].key);
      if (!value.empty() && !owners.emplace(value, rows[i].key).second)
        failUniqueViolation(table_, index, value);
    }
  }
  return owners;
}

void StatementIndexCheck::finish(std::span<const PendingRow> staged, UniqueOwners& uniqueOwners) {
  absl::flat_hash_set<std::string_view> written;
  for (const PendingRow& row : staged) written.insert(row.key);

  TtlCheck ttlCheck(table_, currentTimeMillis());
  std::vector<std::pair<StoreId, Owners>> taken;
  for (const Index& index : table_.indexes) {
    if (!canRefuse(table_, index)) continue;
    IndexEntryMaker maker(table_, index);
    const Owners& owners =
        taken.emplace_back(index.layout.store, findValuesTaken(index, maker)).second;
    if (owners.empty()) continue;

    // A row that once had the value conflicts only if it still has it.
    const auto requireGivenUp = [&](std::string_view value, std::string_view key) {
      std::string scratch;
      const RowImage row{
          key, written.contains(key) ? "" : ttlCheck.ifLive(key, before_.find(key, scratch))};
      if (maker.make({&row, 1}).front().key.starts_with(value))
        failUniqueViolation(table_, index, value);
    };
    const Owners& earlier = uniqueOwners.of(index.layout.store);
    Cursor stored(point_.version->store(index.layout).family(), point_.snapshot.get(),
                  Direction::Forward);
    for (const auto& [value, key] : owners) {
      if (const auto owner = earlier.find(value); owner != earlier.end())
        requireGivenUp(value, owner->second);
      for (bool more = stored.start(KeySpan().under(value)); more; more = stored.step()) {
        requireGivenUp(value, rowKeyOf(table_, index, stored.key()));
      }
    }
  }
  for (const auto& [store, owners] : taken) {
    for (const auto& [value, key] : owners) uniqueOwners.set(store, value, key);
  }
}

}  // namespace bennu
