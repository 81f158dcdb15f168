#include "storage/txn/table_commit.h"

#include <absl/container/inlined_vector.h>
#include <algorithm>

#include "base/common/hash.h"
#include "storage/codec/row_value.h"
#include "storage/scan/store_view.h"
#include "storage/write_set/upsert_rule.h"

namespace bennu {
namespace {

// A group is small enough for its rows to stay in the CPU cache.
constexpr std::size_t groupRows = 256;

bool hasEveryColumn(std::string_view value, std::span<const ColumnId> columns) {
  std::string_view fields = fieldsOf(value);
  return std::ranges::all_of(columns, [&](ColumnId column) {
    if (column == writeTimeColumn) return true;
    return column != dynamicValuesColumn && !fields.empty() && takeField(fields).column == column;
  });
}

}  // namespace

void failConflict(const Table& table, std::string_view key) {
  fail(ErrorCode::Conflict,
       "Another transaction changed {} of {} after this one read it. This one is rolled back, and "
       "can be run again.",
       table.hasRowId() ? "a row" : "the row " + describeKey(table, key), table.name.toSql());
}

bool replayOn(const Table& table, PendingRow& row, std::string_view live,
              std::string_view tombstone, TtlCheck& ttlCheck, const CommitOptions& options,
              std::string& scratch) {
  Replay outcome = replay(table, row, live, tombstone, ttlCheck);
  if ((options.wereCountsObserved && !outcome.didEveryStepWrite) ||
      (options.wereValuesObserved && outcome.hasOnDuplicate))
    failConflict(table, row.key);
  scratch = std::move(outcome.value);
  row.kind = outcome.kind;
  row.value = scratch;
  return !scratch.empty();
}

TableCommit::TableCommit(const CatalogVersion& version, const Table& table,
                         const CommitOptions& options, RowSink& sink)
    : table_(table),
      store_(version.store(table.layout)),
      state_(version.state(table)),
      deletedUntil_(state_.deletedUntil),
      options_(options),
      sink_(sink),
      ttlCheck_(table, options.time),
      tombstones_(table, store_.keySpace(), nullptr, options.time),
      indexes_(version, table, ttlCheck_, sink),
      constraints_(table, version.state(table)) {
  if (table.history || table.streamId != 0) recorder_.emplace(version, table, sink);
}

void TableCommit::removeLapsedTombstones(std::span<const PendingRow> rows) {
  for (const PendingRow& row : rows) {
    if (row.precondition == Precondition::Expired &&
        tombstones_.hasLapsed(tombstones_.findStored(row.key)))
      sink_.write(store_, tombstoneKeyOf(row.key), {});
  }
}

void TableCommit::expireArchived(std::span<const RowImage> rows) {
  images_.assign(2 * rows.size(), {});
  std::vector<PendingRow> deletions;
  for (const RowImage& row : rows) {
    images_[2 * deletions.size()] = row;
    deletions.push_back(
        {.key = row.key, .kind = WriteKind::Delete, .precondition = Precondition::Expired});
    record(deletions.back(), row.value, {}, {}, options_.time);
  }
  indexes_.select(deletions);
  indexes_.update(images_);
  indexes_.recordForBuilds(deletions);
}

void TableCommit::add(std::span<const PendingRow> rows) {
  if (table_.rowTsColumn != 0) removeLapsedTombstones(rows);
  for (std::size_t first = 0; first < rows.size(); first += groupRows) {
    addGroup(rows.subspan(first, std::min(groupRows, rows.size() - first)));
  }
}

bool TableCommit::needsStoredRow(const PendingRow& row) const {
  return options_.baseline || options_.isBackdated || recorder_ || indexes_.writesEntries() ||
         row.precondition != Precondition::None || !options_.defaulted.empty() ||
         (row.kind == WriteKind::Upsert && !hasEveryColumn(row.value, table_.layout.values));
}

// Removing an expired row is optional, so it is never an error.
bool TableCommit::isSkippedInClosedRange(const PendingRow& row) const {
  return row.precondition == Precondition::Expired ||
         (options_.skipsDroppedRanges && !table_.layout.ranges->find(rangeIdOf(row.key)));
}

void TableCommit::addGroup(std::span<const PendingRow> rows) {
  for (std::size_t i = 0; table_.layout.ranges && i < rows.size(); ++i) {
    if (constraints_.isInOpenRange(rows[i].key)) continue;

    std::vector<PendingRow> others;
    std::ranges::copy_if(rows, std::back_inserter(others), [&](const PendingRow& row) {
      if (constraints_.isInOpenRange(row.key)) return true;
      if (!isSkippedInClosedRange(row)) constraints_.failClosedRange(row.key);
      return false;
    });
    return addGroup(others);
  }
  if (table_.layout.ranges) noteTiers(rows);
  indexes_.select(rows);
  while (!rows.empty()) {
    const std::size_t count = readStoredRows(rows);
    writeRows(rows.first(count));
    rows = rows.subspan(count);
  }
}

void TableCommit::noteTiers(std::span<const PendingRow> rows) {
  archived_.clear();
  while (!rows.empty()) {
    const RangeId range = rangeIdOf(rows.front().key);
    const std::span its(rows.begin(),
                        std::ranges::partition_point(rows, [&](const PendingRow& row) {
                          return rangeIdOf(row.key) == range;
                        }));
    rows = rows.subspan(its.size());
    if (table_.layout.ranges->find(range)->isArchived) {
      archived_.push_back(range);
      store_.files().noteArchived(range);
    }
    const std::scoped_lock lock(state_.movingRangesMutex);
    const auto moving = std::ranges::find(state_.movingRanges, range, &TableState::MovingRange::id);
    if (moving == state_.movingRanges.end() || !moving->record) continue;
    for (const PendingRow& row : its) moving->record(row.key);
  }
}

void TableCommit::put(std::string_view key, std::string_view value) {
  if (archived_.empty() || std::ranges::count(archived_, rangeIdOf(key)) == 0)
    return sink_.write(store_, key, value);
  sink_.write(store_, std::string{lateSpace}.append(key), value.empty() ? lateDeletion : value);
}

void TableCommit::writeRows(std::span<const PendingRow> rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    PendingRow row = rows[i];
    const std::string_view stored = images_[2 * i].value;
    // A row that a statement has read was live at that time, and stays live for that statement's
    // write.
    const std::string_view live =
        row.precondition == Precondition::Unchanged && row.kind != WriteKind::Replace
            ? stored
            : ttlCheck_.ifLive(row.key, stored);
    if (!applyPrecondition(row, stored, live)) {
      images_[2 * i] = {};
      continue;
    }
    if (!options_.defaulted.empty() && row.kind == WriteKind::Upsert && !live.empty()) {
      removeFields(row.value, options_.defaulted, withoutDefaults_);
      row.value = withoutDefaults_;
    }
    if (row.kind == WriteKind::Delete && !row.value.empty())
      sink_.write(store_, tombstoneKeyOf(row.key), std::exchange(row.value, {}));
    const std::int64_t time = timeOf(row, stored);
    const std::string_view written = write(row, live, time);
    if (recorder_ || written.empty()) record(row, stored, live, written, time);
    if (indexes_.writesEntries()) images_[2 * i + 1] = {row.key, bytes_.copy(written)};
  }
  indexes_.update(images_);
  indexes_.recordForBuilds(rows);
}

// Reads the stored images of as many leading rows as fit in a group's memory, and returns how many.
std::size_t TableCommit::readStoredRows(std::span<const PendingRow> rows) {
  // Each lookup in an archive reads a row group, which then serves all of its keys.
  const std::size_t rowsAtOnce = archived_.empty() ? 32 : groupRows;
  constexpr std::size_t maxBytes = std::size_t{1} << 20;
  bytes_.clear();
  images_.clear();
  const bool mayBeStored =
      !stored_ ||
      (std::ranges::any_of(rows, [&](const PendingRow& row) { return needsStoredRow(row); }) &&
       stored_->start({std::string(rows.front().key), std::string(rows.back().key) + '\0'}));
  std::size_t count = 0;
  while (count < rows.size() && bytes_.bytesHeld() < maxBytes) {
    const auto some = rows.subspan(count, std::min(rowsAtOnce, rows.size() - count));
    count += some.size();
    images_.resize(2 * count);
    readImages(some, std::span(images_).last(2 * some.size()), mayBeStored);
  }
  return count;
}

void TableCommit::readImages(std::span<const PendingRow> rows, std::span<RowImage> images,
                             bool mayBeStored) {
  absl::InlinedVector<std::string_view, 32> keys;
  absl::InlinedVector<RowImage*, 32> positions;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!needsStoredRow(rows[i])) continue;
    keys.push_back(rows[i].key);
    positions.push_back(&images[2 * i]);
  }
  if (keys.empty()) return;
  if (!archived_.empty()) {
    StoreView{&table_.layout, &store_}.findAll(
        keys, [&](std::size_t index, std::string_view value, std::string_view /*seen*/) {
          if (!value.empty()) *positions[index] = {keys[index], bytes_.copy(value)};
        });
  } else if (mayBeStored) {
    store_.keySpace().getMany(keys, nullptr, [&](std::size_t index, std::string_view value) {
      *positions[index] = {keys[index], bytes_.copy(value)};
    });
  }
  if (!options_.baseline) return;
  const StoreView earlier{&table_.layout, &store_, options_.baseline};
  earlier.findAll(keys, [&](std::size_t index, std::string_view then, std::string_view) {
    if (then != positions[index]->value) failConflict(table_, keys[index]);
  });
}

// Checks the row's precondition, and returns false if the write is to be skipped. `live` equals
// `stored`, or is empty if the stored row has expired.
bool TableCommit::applyPrecondition(PendingRow& row, std::string_view stored,
                                    std::string_view live) {
  const auto isAsRead = [&] {
    return fingerprintOf(stored) == loadLittleEndian<Fingerprint>(row.basis);
  };
  switch (row.precondition) {
    case Precondition::None:
    case Precondition::Copied: break;
    case Precondition::Absent:
      if (!live.empty()) constraints_.failDuplicateKey(row.key);
      break;
    case Precondition::Unchanged:
      if (!isAsRead()) failConflict(table_, row.key);
      break;
    case Precondition::Replayed: {
      const bool hasExpiredSince = live.size() != stored.size() && row.kind == WriteKind::Upsert;
      const std::string_view tombstone =
          live.empty() ? tombstones_.find(row.key) : std::string_view();
      return (isAsRead() && !hasExpiredSince && !hasStepOlderThan(table_, row, tombstone)) ||
             replayOn(table_, row, live, tombstone, ttlCheck_, options_, replayed_);
    }
    case Precondition::NotNewer:
      if (!hasOlderRowTs(table_, row.value, live.empty() ? tombstones_.find(row.key) : live)) break;
      ++staleRows_;
      return false;
    case Precondition::Expired: return table_.ttl && live.empty();
  }
  return true;
}

// Returns the write time for a row. Unless a ROW_TIMESTAMP sets them, the times of one row's
// changes never decrease, even if the clock goes back.
std::int64_t TableCommit::timeOf(const PendingRow& row, std::string_view stored) const {
  if (row.precondition == Precondition::Copied && row.kind != WriteKind::Delete)
    return writeTimeOf(row.value);
  if (table_.rowTimestampColumn != 0)
    return row.kind == WriteKind::Delete ? options_.time
                                         : writeTimeFor(table_, row.key, options_.time);
  std::int64_t latest = stored.empty() ? 0 : writeTimeOf(stored);
  if (recorder_ && stored.empty())
    latest = recorder_->headOf(row.key).value_or(HistoryHead()).lastUntil;
  // A row that does not exist may have been deleted without leaving any history.
  const std::int64_t goneUntil = stored.empty() && options_.isBackdated
                                     ? std::max(deletedUntil_.value(), table_.purgedUntil)
                                     : 0;
  if (options_.isBackdated && std::max(latest, goneUntil) > options_.time) {
    fail(ErrorCode::Conflict,
         "The row {} of {} may have changed since CurrentSCN, and a write cannot go before that "
         "change.",
         describeKey(table_, row.key), table_.name.toSql());
  }
  return std::max(latest, options_.time);
}

void TableCommit::recordExpiry(std::string_view key, std::string_view stored) {
  if (!stored.empty()) deletedUntil_.raiseTo(ttlCheck_.expiryTimeOf(stored));
  const std::optional<HistoryHead> head = recorder_ ? recorder_->headOf(key) : std::nullopt;
  if (!head) return;
  deletedUntil_.raiseTo(head->lastUntil);
  recorder_->forgetVersions(key);
}

// Records what reads as of an earlier time, and readers of the change stream, need to know about a
// write.
void TableCommit::record(const PendingRow& row, std::string_view stored, std::string_view live,
                         std::string_view written, std::int64_t time) {
  using enum ChangeRecord::Event;
  if (row.precondition == Precondition::Expired) {
    recordExpiry(row.key, stored);
  } else if (!stored.empty() && table_.history) {
    recorder_->keepVersion(row.key, stored, time);
  } else if (!stored.empty() && written.empty()) {
    deletedUntil_.raiseTo(time);
  }
  if (!recorder_) return;
  if (live.size() != stored.size())
    recorder_->appendChange(Expiry, {row.key, stored}, options_.time);
  if (!written.empty() || !live.empty())
    recorder_->appendChange(written.empty() ? Delete : Upsert, {row.key, live, row.value, written},
                            options_.time);
}

// Returns the value that was written, or an empty view for a Delete.
std::string_view TableCommit::write(const PendingRow& row, std::string_view live,
                                    std::int64_t time) {
  if (row.kind == WriteKind::Delete) {
    put(row.key, {});
    return {};
  }
  startRowValue(value_, time);
  if (row.kind == WriteKind::Upsert && !live.empty()) {
    appendMergedFields(value_, fieldsOf(live), fieldsOf(row.value), table_.layout.values);
  } else {
    value_.append(fieldsOf(row.value));
  }
  constraints_.checkRow(row.key, value_);
  put(row.key, value_);
  return value_;
}

}  // namespace bennu
