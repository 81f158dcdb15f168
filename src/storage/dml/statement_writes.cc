#include "storage/dml/statement_writes.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <algorithm>

#include "base/common/bytes.h"
#include "base/common/hash.h"

namespace bennu {

StatementWrites::StatementWrites(Transaction& transaction, const TablePtr& table,
                                 const ReadPoint& point, Options options)
    : transaction_(transaction),
      table_(table),
      point_(point),
      options_(std::move(options)),
      ttlCheck_(*table, options_.now),
      constraints_(*table) {
  const bool locks = options_.access >= Access::Locks;
  if (locks) transaction.lockForWriting(*table, point);
  if (options_.checksIndexes) indexCheck_.emplace(transaction, *table, locks);
}

void StatementWrites::beginGroup() {
  transaction_.spillIfLarge();
  if (options_.access != Access::Blind) before_ = transaction_.viewOfTarget(*table_, point_);
  if (laterSnapshot_) before_.snapshot = laterSnapshot_.get();
  writes_ = &transaction_.writesTo(table_);
  firstRow_ = writes_->rows().log().size();
  firstByte_ = writes_->rows().bytes().mark();
  groupBytes_ = 0;
}

void StatementWrites::stage(WriteKind kind, std::string_view key, std::string_view value) {
  constraints_.checkWrite(key, value);
  if (!writes_) beginGroup();
  PendingWrites& rows = writes_->rows();
  rows.log().push_back(
      {.key = rows.bytes().copy(key), .value = rows.bytes().copy(value), .kind = kind});
  groupBytes_ += key.size() + value.size() + sizeof(PendingRow);
}

std::span<PendingRow> StatementWrites::staged() const {
  return writes_ ? std::span(writes_->rows().log()).subspan(firstRow_) : std::span<PendingRow>();
}

bool StatementWrites::isGroupFull() const {
  return writes_ && groupBytes_ >= std::clamp(transaction_.spillSpace().budget.limit() / 32,
                                              std::size_t{128} << 10, std::size_t{64} << 20);
}

// Every chunk that a bulk commit touches must be sealed again. That only pays off if the write is a
// sizeable fraction of the table.
bool StatementWrites::shouldUseBulkCommit() const {
  constexpr std::uint64_t minBytes = std::uint64_t{16} << 20;
  if (isBulk_ || !writes_) return isBulk_;
  const std::uint64_t bytes = writes_->bytesHeld();
  return bytes > transaction_.spillSpace().budget.limit() / 8 ||
         (bytes > minBytes &&
          bytes > point_.version->store(table_->layout).guideposts()->summary().total.bytes / 8);
}

bool StatementWrites::lock(std::span<const PendingRow> rows, bool isBulk) {
  if (rows.empty()) return false;
  // No other transaction can know of a new row id.
  if (table_->temporary || (table_->hasRowId() && rows.front().kind == WriteKind::Replace))
    return true;
  if (options_.access < (isBulk ? Access::LocksAndRestarts : Access::Locks)) {
    writes_->noteUnlockedRows();
    return true;
  }
  std::vector<std::string_view> keys;
  std::vector<LockKey> locks;
  for (const PendingRow& row : rows)
    locks.push_back(lock_keys::ofRow(table_->id, keys.emplace_back(row.key)));
  transaction_.locks().acquireAll(locks, LockMode::Exclusive, {"a row of", table_->name});

  if (options_.access == Access::Locks && !transaction_.baselineOf(*table_)) {
    if (!point_.version->state(*table_).commits.hasChangedSince(*before_.snapshot)) return true;
    laterSnapshot_ = transaction_.catalogManager().storage().snapshot();
    before_.snapshot = laterSnapshot_.get();
    return true;
  }
  // The rest of the rows are locked before the restart, so that they cannot cause another.
  mustRestart_ = mustRestart_ ||
                 !transaction_.areRowsUnchanged(*table_, *point_.version, *before_.snapshot, keys);
  if (mustRestart_) dropGroup();
  return !mustRestart_;
}

void StatementWrites::dropGroup() {
  std::exchange(writes_, nullptr)->rows().truncateLog(firstRow_, firstByte_);
}

void StatementWrites::endGroup() {
  writes_->overlays().noteWritten(staged());
  writes_ = nullptr;
  if (indexCheck_) indexCheck_->checkGroup();
}

BulkRows& StatementWrites::moveToBulk() {
  const SpillSpace& space = transaction_.spillSpace();
  BulkRows& bulk = writes_->startBulk({space.directory, space.budget, transaction_.cancellation()});
  for (const PendingRow& row : staged()) bulk.add(row);
  dropGroup();
  isBulk_ = true;
  transaction_.accountForWrites();
  return bulk;
}

void StatementWrites::findEach(std::span<PendingRow> rows, Finder found) {
  std::vector<std::string_view> keys;
  for (; !rows.empty(); rows = rows.subspan(keys.size())) {
    transaction_.cancellation().check();
    keys.resize(std::min(rows.size(), batchRows));
    std::ranges::transform(rows.first(keys.size()), keys.begin(), &PendingRow::key);
    before_.findAll(keys, [&](std::size_t index, std::string_view stored, std::string_view seen) {
      found(rows[index], stored, ttlCheck_.ifLive(keys[index], seen));
    });
  }
}

// The row is locked, so this is a safeguard. It also tells the commit that the row was live.
void StatementWrites::requireUnchanged(PendingRow& row, std::string_view stored) {
  const Fingerprint fingerprint = fingerprintOf(stored);
  row.precondition = Precondition::Unchanged;
  row.basis = writes_->rows()
                  .bytes()
                  .copy({reinterpret_cast<const char*>(&fingerprint), sizeof fingerprint})
                  .data();
}

void StatementWrites::leaveTombstone(PendingRow& deletion, std::string_view deleted) {
  if (table_->rowTsColumn != 0)
    deletion.value = writes_->rows().bytes().copy(tombstoneOf(*table_, deleted, options_.now));
}

bool StatementWrites::isOlderThanDeletedRow(const PendingRow& row, Tombstones& stored) const {
  if (table_->rowTsColumn == 0) return false;
  std::string scratch;
  const std::optional<PendingRow> pending = before_.pending.find(row.key, scratch);
  const bool isDeletedHere = pending && pending->kind == WriteKind::Delete;
  return hasOlderRowTs(*table_, row.value, isDeletedHere ? pending->value : stored.find(row.key));
}

void StatementWrites::report(const RowChange& change) {
  if (indexCheck_) indexCheck_->add(change);
  if (options_.onChange) options_.onChange(change);
}

void StatementWrites::addUpserts() {
  if (!lock(staged())) return;
  if (options_.access == Access::Blind) return endGroup();
  // All rows of a statement write the same columns, so only the last row for a key matters.
  absl::flat_hash_map<std::string_view, const PendingRow*> lastForKey;
  for (const PendingRow& row : staged()) lastForKey[row.key] = &row;
  std::string scratch;
  findEach(staged(), [&](const PendingRow& row, std::string_view, std::string_view seen) {
    if (lastForKey[row.key] != &row) return;
    const std::string_view value = resolveValue(row, seen, table_->layout.values, scratch);
    constraints_.checkRow(row.key, value);
    report({{row.key, seen}, {row.key, value}});
  });
  endGroup();
}

std::int64_t StatementWrites::addUpserts(const std::shared_ptr<UpsertRule>& rule,
                                         const RunValues& run) {
  if (!lock(staged())) return 0;
  const std::int64_t dropped = applyRule(writes_->keep(rule, run));
  endGroup();
  return dropped;
}

std::int64_t StatementWrites::applyRule(const RuleUse& use) {
  // The state of a row before the group, and after its upserts so far.
  struct Outcome {
    std::string before;
    std::string after;  // This is empty until something has been written.
  };
  absl::flat_hash_map<std::string_view, Outcome> outcomes;
  std::vector<std::string_view> keys;
  Arena& bytes = writes_->rows().bytes();
  std::string scratch;
  Tombstones tombstones(*table_, before_.store->keySpace(), before_.snapshot, options_.now);
  findEach(staged(), [&](PendingRow& row, std::string_view stored, std::string_view seen) {
    const auto [position, isFirst] = outcomes.try_emplace(row.key, std::string(seen));
    if (isFirst) keys.push_back(row.key);
    auto& [before, after] = position->second;
    const std::string_view present = ttlCheck_.ifLive(row.key, after.empty() ? before : after);
    const std::string_view offered = row.value;
    const bool isLate = present.empty() && isOlderThanDeletedRow(row, tombstones);
    row.value = isLate ? std::string_view() : use.rule->apply(row.key, present, offered, use.run);
    if (row.value.empty()) return;
    if (row.value.data() != offered.data()) row.value = bytes.copy(row.value);
    if (present.empty()) row.kind = WriteKind::Replace;
    row.precondition =
        options_.access >= Access::Locks ? Precondition::Unchanged : Precondition::Replayed;
    row.basis = UpsertStep{fingerprintOf(stored), nullptr, &use, offered}.keepIn(bytes);
    after = std::string(resolveValue(row, present, table_->layout.values, scratch));
    constraints_.checkRow(row.key, after);
  });
  for (const std::string_view key : keys) {
    const auto& [before, after] = outcomes.at(key);
    if (!after.empty()) report({{key, before}, {key, after}});
    if (after.empty() && !before.empty() && options_.onUnchanged)
      options_.onUnchanged({key, before});
  }
  const auto dropped =
      std::ranges::remove_if(staged(), [](const PendingRow& row) { return row.value.empty(); });
  std::vector<PendingRow>& log = writes_->rows().log();
  log.resize(log.size() - dropped.size());
  return std::ssize(dropped);
}

void StatementWrites::requireFreeKeys() {
  for (const PendingRow& row : staged()) constraints_.checkRow(row.key, row.value);
  if (table_->hasRowId()) return;
  absl::flat_hash_set<std::string_view> taken;
  findEach(staged(), [&](PendingRow& row, std::string_view, std::string_view seen) {
    if (!seen.empty() || !taken.insert(row.key).second) constraints_.failDuplicateKey(row.key);
    row.precondition = Precondition::Absent;
  });
}

void StatementWrites::addInserts(bool areCopies) {
  // The transaction that copies a table excludes all of its other writers.
  if (areCopies ? staged().empty() : !lock(staged())) return;
  requireFreeKeys();
  for (PendingRow& row : staged()) {
    if (areCopies) row.precondition = Precondition::Copied;
    report({.after = {row.key, row.value}});
  }
  endGroup();
}

void StatementWrites::addChanges() {
  if (!lock(staged())) return;
  const bool needsRows = indexCheck_ || options_.onChange || !table_->checks.empty();
  std::string scratch;
  findEach(staged(), [&](PendingRow& row, std::string_view stored, std::string_view seen) {
    requireUnchanged(row, stored);
    if (row.kind == WriteKind::Delete) leaveTombstone(row, seen);
    if (!needsRows) return;
    if (row.kind == WriteKind::Delete) return report({.before = {row.key, seen}});
    const std::string_view value = resolveValue(row, seen, table_->layout.values, scratch);
    constraints_.checkRow(row.key, value);
    report({{row.key, seen}, {row.key, value}});
  });
  endGroup();
}

// Puts the Deletes first, so that none of them removes a row that has moved to its key.
bool StatementWrites::completeMoves(bool isBulk, absl::FunctionRef<void(const RowChange&)> visit) {
  std::ranges::stable_partition(
      staged(), [](const PendingRow& row) { return row.kind == WriteKind::Delete; });
  const std::span<PendingRow> leaving = staged().first(staged().size() / 2);
  const std::span<PendingRow> arriving = staged().last(leaving.size());
  if (!lock(leaving, isBulk)) return false;
  std::string scratch;
  findEach(leaving, [&](PendingRow& row, std::string_view stored, std::string_view seen) {
    requireUnchanged(row, stored);
    leaveTombstone(row, seen);
    PendingRow& moved = arriving[&row - leaving.data()];
    moved.value =
        writes_->rows().bytes().copy(resolveValue(moved, seen, table_->layout.values, scratch));
    moved.kind = WriteKind::Replace;
    moved.precondition = Precondition::Absent;
    visit({{row.key, seen}, {moved.key, moved.value}});
  });
  return true;
}

void StatementWrites::addMoves() {
  const auto keep = [&](const RowChange& move) {
    std::string number;
    appendBigEndian(number, moveCount_++, sizeof moveCount_);
    std::string record;
    for (const std::string_view part :
         {move.before.key, move.before.value, move.after.key, move.after.value})
      appendSized(record, part);
    if (!moves_) moves_.emplace(transaction_.spillSpace());
    moves_->put(number, record);
    if (indexCheck_) indexCheck_->add({.before = move.before});
  };
  if (!completeMoves(/*isBulk=*/false, keep)) return;
  writes_->rows().log().resize(firstRow_ + staged().size() / 2);
  endGroup();
}

void StatementWrites::finishMoves() {
  if (!moves_ || mustRestart_) return;
  const PendingView moves = moves_->view();
  moves_.reset();
  PendingCursor cursor(moves, Direction::Forward);
  Arena bytes;
  std::vector<RowImage> departed;
  for (const PendingRow* move = cursor.start(); move; departed.clear(), bytes.clear()) {
    for (; move && !isGroupFull(); move = cursor.step()) {
      std::string_view record = move->value;
      const std::string_view oldKey = bytes.copy(takeSized(record));
      departed.push_back({oldKey, bytes.copy(takeSized(record))});
      const std::string_view newKey = takeSized(record);
      stage(WriteKind::Replace, newKey, takeSized(record));
    }
    if (!lock(staged())) return;
    requireFreeKeys();
    for (std::size_t i = 0; i < departed.size(); ++i) {
      const RowImage arrived{staged()[i].key, staged()[i].value};
      if (indexCheck_) indexCheck_->add({.after = arrived});
      if (options_.onChange) options_.onChange({departed[i], arrived});
    }
    endGroup();
  }
}

std::int64_t StatementWrites::addBulkUpserts(const std::shared_ptr<UpsertRule>& rule,
                                             std::span<const ColumnId> defaulted) {
  if (!lock(staged(), /*isBulk=*/true)) return 0;
  std::int64_t dropped = 0;
  if (table_->rowTsColumn != 0) {
    dropped = applyRule({rule});
    for (PendingRow& row : staged()) {
      row.kind = WriteKind::Upsert;
      row.precondition = Precondition::NotNewer;
    }
  }
  moveToBulk().defaulted.assign(defaulted.begin(), defaulted.end());
  return dropped;
}

void StatementWrites::addBulkInserts(bool areCopies) {
  if (areCopies ? staged().empty() : !lock(staged(), /*isBulk=*/true)) return;
  for (PendingRow& row : staged()) {
    if (areCopies || !table_->hasRowId())
      row.precondition = areCopies ? Precondition::Copied : Precondition::Absent;
  }
  moveToBulk();
}

void StatementWrites::addBulkChanges() {
  if (!lock(staged(), /*isBulk=*/true)) return;
  findEach(staged(), [&](PendingRow& row, std::string_view stored, std::string_view seen) {
    requireUnchanged(row, stored);
    if (row.kind == WriteKind::Delete) leaveTombstone(row, seen);
  });
  moveToBulk();
}

void StatementWrites::addBulkMoves() {
  if (!completeMoves(/*isBulk=*/true, [](const RowChange&) {})) return;
  writes_->noteUnlockedRows();
  moveToBulk();
}

void StatementWrites::finish() {
  finishMoves();
  if (mustRestart_) transaction_.restartStatement(point_.snapshot);
  if (indexCheck_) indexCheck_->finish();
  transaction_.accountForWrites();
}

}  // namespace bennu
