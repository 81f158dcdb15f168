#include "storage/txn/statement_writes.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/common/hash.h"
#include "base/common/limits.h"
#include "base/types/vector.h"

namespace bennu {

StatementWrites::StatementWrites(Transaction& transaction, const TablePtr& table, StoreView before,
                                 std::int64_t now, const Cancellation& cancellation)
    : transaction_(transaction),
      table_(*table),
      before_(std::move(before)),
      ttlCheck_(*table, now),
      constraints_(*table),
      cancellation_(cancellation),
      writes_(transaction.writesTo(table).rows()),
      start_(writes_.savepoint()) {}

StatementWrites::~StatementWrites() {
  if (isKept_) return;
  writes_.rollBackTo(start_);
  transaction_.releaseUnusedMemory();
}

void StatementWrites::stage(WriteKind kind, std::string_view key, std::string_view value) {
  constraints_.checkWrite(key, value);
  Arena& bytes = writes_.bytes();
  writes_.log().push_back({.key = bytes.copy(key), .value = bytes.copy(value), .kind = kind});
}

std::span<PendingRow> StatementWrites::staged() const {
  return std::span(writes_.log()).subspan(start_.rows);
}

void StatementWrites::findEach(std::span<PendingRow> rows, const Finder& found) {
  std::vector<std::string_view> keys;
  for (; !rows.empty(); rows = rows.subspan(keys.size())) {
    cancellation_.check();
    keys.resize(std::min(rows.size(), batchRows));
    std::ranges::transform(rows.first(keys.size()), keys.begin(), &PendingRow::key);
    before_.findAll(keys, [&](std::size_t index, std::string_view stored, std::string_view seen) {
      found(rows[index], stored, ttlCheck_.ifLive(keys[index], seen));
    });
    transaction_.accountForWrites();
  }
}

void StatementWrites::requireUnchanged(PendingRow& row, std::string_view stored) {
  const Fingerprint fingerprint = fingerprintOf(stored);
  row.precondition = Precondition::Unchanged;
  row.basis = writes_.bytes()
                  .copy({reinterpret_cast<const char*>(&fingerprint), sizeof fingerprint})
                  .data();
}

void StatementWrites::checkUpserts(const RowVisitor& visit) {
  // All rows of a statement write the same columns, so only the last row for a key matters.
  absl::flat_hash_map<std::string_view, const PendingRow*> lastForKey;
  for (const PendingRow& row : staged()) lastForKey[row.key] = &row;
  std::string scratch;
  findEach(staged(), [&](const PendingRow& row, std::string_view, std::string_view seen) {
    if (lastForKey[row.key] != &row) return;
    const std::string_view value = resolveValue(row, seen, table_.layout.values, scratch);
    constraints_.checkRow(value);
    if (visit) visit(row.key, value);
  });
}

std::int64_t StatementWrites::applyRule(const RuleUse& use, const RowVisitor& visit,
                                        const RowVisitor& visitUnwritten) {
  // The state of a row after the statement's upserts so far.
  struct Outcome {
    std::string value;
    bool isWritten = false;
  };
  absl::flat_hash_map<std::string_view, Outcome> outcomes;
  std::vector<std::string_view> keys;
  std::string scratch;
  findEach(staged(), [&](PendingRow& row, std::string_view stored, std::string_view seen) {
    const auto [position, isFirst] = outcomes.try_emplace(row.key, std::string(seen));
    if (isFirst) keys.push_back(row.key);
    Outcome& outcome = position->second;
    const std::string_view present = ttlCheck_.ifLive(row.key, outcome.value);
    const std::string_view offered = row.value;
    row.value = use.rule->apply(row.key, present, offered, use.run);
    if (row.value.empty()) return;

    if (row.value.data() != offered.data()) row.value = writes_.bytes().copy(row.value);
    if (present.empty()) row.kind = WriteKind::Replace;
    row.precondition = visitUnwritten ? Precondition::Unchanged : Precondition::Replayed;
    row.basis = UpsertStep{fingerprintOf(stored), nullptr, &use, offered}.keepIn(writes_.bytes());
    outcome = {std::string(resolveValue(row, present, table_.layout.values, scratch)), true};
    constraints_.checkRow(outcome.value);
  });

  for (const std::string_view key : keys) {
    const Outcome& outcome = outcomes.at(key);
    const RowVisitor& visitor = outcome.isWritten ? visit : visitUnwritten;
    if (visitor && !outcome.value.empty()) visitor(key, outcome.value);
  }
  const auto dropped =
      std::ranges::remove_if(staged(), [](const PendingRow& row) { return row.value.empty(); });
  writes_.log().resize(writes_.log().size() - dropped.size());
  return std::ssize(dropped);
}

void StatementWrites::checkInserts(const RowVisitor& visit) {
  for (const PendingRow& row : staged()) constraints_.checkRow(row.value);
  if (!table_.hasRowId()) {
    absl::flat_hash_set<std::string_view> taken;
    findEach(staged(), [&](PendingRow& row, std::string_view, std::string_view seen) {
      if (!seen.empty() || !taken.insert(row.key).second) constraints_.failDuplicateKey(row.key);
      row.precondition = Precondition::Absent;
    });
  }
  if (!visit) return;
  for (const PendingRow& row : staged()) visit(row.key, row.value);
}

void StatementWrites::checkChanges(const RowVisitor& visit) {
  std::string scratch;
  findEach(staged(), [&](PendingRow& row, std::string_view stored, std::string_view seen) {
    requireUnchanged(row, stored);
    if (!visit) return;
    const bool isDelete = row.kind == WriteKind::Delete;
    visit(row.key, isDelete ? seen : resolveValue(row, seen, table_.layout.values, scratch));
  });
}

// Puts the Deletes first, so that none of them removes a row that has moved to its key. Returns the
// other rows, each turned into a whole row that requires its key to be free.
std::span<PendingRow> StatementWrites::completeMoves() {
  std::ranges::stable_partition(
      staged(), [](const PendingRow& row) { return row.kind == WriteKind::Delete; });
  const std::span<PendingRow> leaving = staged().first(staged().size() / 2);
  const std::span<PendingRow> arriving = staged().last(leaving.size());
  std::string scratch;
  findEach(leaving, [&](PendingRow& row, std::string_view stored, std::string_view seen) {
    requireUnchanged(row, stored);
    PendingRow& moved = arriving[&row - leaving.data()];
    moved.value = writes_.bytes().copy(resolveValue(moved, seen, table_.layout.values, scratch));
    moved.kind = WriteKind::Replace;
    moved.precondition = Precondition::Absent;
  });
  return arriving;
}

void StatementWrites::checkMoves(const RowVisitor& visit) {
  const std::span<PendingRow> arriving = completeMoves();
  absl::flat_hash_set<std::string_view> freed;
  for (const PendingRow& row : staged().first(arriving.size())) freed.insert(row.key);

  absl::flat_hash_set<std::string_view> taken;
  findEach(arriving, [&](const PendingRow& row, std::string_view, std::string_view seen) {
    const bool isFree = seen.empty() || freed.contains(row.key);
    if (!isFree || !taken.insert(row.key).second) constraints_.failDuplicateKey(row.key);
    if (visit) visit(row.key, row.value);
  });
}

void StatementWrites::prepareBulkInserts() {
  if (table_.hasRowId()) return;
  for (PendingRow& row : staged()) row.precondition = Precondition::Absent;
}

void StatementWrites::prepareBulkMoves() { completeMoves(); }

std::int64_t StatementWrites::prepareBulkRowTsUpserts(const RuleUse& use) {
  const std::int64_t dropped = applyRule(use, nullptr, nullptr);
  for (PendingRow& row : staged()) {
    row.kind = WriteKind::Upsert;
    row.precondition = Precondition::NotNewer;
  }
  return dropped;
}

void StatementWrites::moveTo(BulkCommit& bulk) {
  bulk.add(staged());
  writes_.rollBackTo(start_);
  transaction_.releaseUnusedMemory();
}

}  // namespace bennu
