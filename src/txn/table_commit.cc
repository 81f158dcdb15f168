#include "txn/table_commit.h"

#include <algorithm>

#include "codec/row_value.h"
#include "common/hash.h"
#include "table/store_view.h"
#include "txn/constraints.h"

namespace bennu {
namespace {

// Small enough that a group's rows stay in the processor's cache.
constexpr std::size_t groupRows = 256;

bool hasEveryColumn(std::string_view value, std::span<const ColumnId> columns) {
  std::string_view fields = fieldsOf(value);
  return std::ranges::all_of(columns, [&](ColumnId column) {
    return !fields.empty() && takeField(fields).column == column;
  });
}

}  // namespace

BuildState::Phase upkeepOf(const Edition& edition, const Index& index) {
  return index.isComplete() ? BuildState::Phase::Enforcing
                            : edition.store(index.layout).build().phase;
}

TableCommit::TableCommit(const Edition& edition, const Table& table, const Snapshot* baseline,
                         std::int64_t writeTime, RowSink& sink)
    : table_(table),
      store_(edition.store(table.layout)),
      baseline_(baseline),
      writeTime_(writeTime),
      sink_(sink) {
  makers_.reserve(table.indexes.size());
  for (const Index& index : table.indexes) {
    Store& store = edition.store(index.layout);
    const BuildState::Phase upkeep = upkeepOf(edition, index);
    if (upkeep == BuildState::Phase::Recording) recorders_.push_back(&store.build());
    if (upkeep > BuildState::Phase::Recording)
      makers_.emplace_back(&store, IndexEntryMaker(table, index));
  }
}

void TableCommit::add(std::span<const PendingRow> rows) {
  for (std::size_t first = 0; first < rows.size(); first += groupRows) {
    addGroup(rows.subspan(first, std::min(groupRows, rows.size() - first)));
  }
}

bool TableCommit::needsStoredRow(const PendingRow& row) const {
  return baseline_ || !makers_.empty() || row.precondition != Precondition::None ||
         (row.kind == WriteKind::Upsert && !hasEveryColumn(row.value, table_.layout.values));
}

void TableCommit::addGroup(std::span<const PendingRow> rows) {
  readStoredRows(rows);

  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::string_view stored = images_[2 * i].value;
    checkPrecondition(rows[i], stored);
    const std::string_view written = write(rows[i], stored);
    if (!makers_.empty()) images_[2 * i + 1] = {rows[i].key, bytes_.copy(written)};
  }

  for (auto& [store, maker] : makers_) updateIndex(*store, maker);
  for (BuildState* build : recorders_) {
    const std::scoped_lock lock(build->recordMutex);
    for (const PendingRow& row : rows) build->record(row.key);
  }
}

void TableCommit::readStoredRows(std::span<const PendingRow> rows) {
  bytes_.clear();
  images_.assign(2 * rows.size(), {});
  std::vector<std::string_view> keys;
  std::vector<RowImage*> places;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!needsStoredRow(rows[i])) continue;
    keys.push_back(rows[i].key);
    places.push_back(&images_[2 * i]);
  }
  if (keys.empty()) return;

  if (!stored_ || stored_->start({std::string(keys.front()), std::string(keys.back()) + '\0'})) {
    store_.family().getMany(keys, nullptr, [&](std::size_t index, std::string_view value) {
      *places[index] = {keys[index], bytes_.copy(value)};
    });
  }
  if (!baseline_) return;
  const StoreView earlier{&table_.layout, &store_, baseline_};
  earlier.findAll(keys, [&](std::size_t index, std::string_view then, std::string_view) {
    if (then != places[index]->value) failConflict(keys[index]);
  });
}

void TableCommit::checkPrecondition(const PendingRow& row, std::string_view stored) const {
  if (row.precondition == Precondition::Absent && !stored.empty()) failDuplicate(table_, row.key);
  if (row.precondition == Precondition::Unchanged &&
      fingerprintOf(stored) != loadLittleEndian<Fingerprint>(row.readFingerprint)) {
    failConflict(row.key);
  }
}

// Returns the value that was written, or nothing for a delete.
std::string_view TableCommit::write(const PendingRow& row, std::string_view stored) {
  if (row.kind == WriteKind::Delete) {
    sink_.write(store_, row.key, {});
    return {};
  }
  startRowValue(value_, writeTime_);
  if (row.kind == WriteKind::Upsert && !stored.empty()) {
    appendMergedFields(value_, fieldsOf(stored), fieldsOf(row.value), table_.layout.values);
  } else {
    value_.append(fieldsOf(row.value));
  }
  checkRequiredColumns(table_, value_);
  sink_.write(store_, row.key, value_);
  return value_;
}

void TableCommit::updateIndex(Store& store, IndexEntryMaker& maker) {
  const std::span<const RowImage> entries = maker.make(images_);
  for (std::size_t i = 0; i < entries.size(); i += 2) {
    const RowImage& before = entries[i];
    const RowImage& after = entries[i + 1];
    const bool moves = before.key != after.key;
    if (moves && !before.key.empty()) sink_.write(store, before.key, {});
    if (!after.key.empty() && (moves || fieldsOf(before.value) != fieldsOf(after.value))) {
      sink_.write(store, after.key, after.value);
    }
  }
}

void TableCommit::failConflict(std::string_view key) const {
  fail(ErrorCode::Conflict,
       "Another transaction changed {} of {} after this one read it. This one is rolled back, and "
       "can be run again.",
       table_.hasRowId() ? "a row" : "the row " + describeKey(table_, key), table_.name.toSql());
}

}  // namespace bennu
