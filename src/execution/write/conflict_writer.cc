#include "execution/write/conflict_writer.h"

#include <ranges>

#include "base/common/error.h"
#include "storage/codec/row_value.h"

namespace bennu {
namespace {

std::vector<ColumnId> columnsIn(std::span<const ColumnSlot> slots) {
  std::vector<ColumnId> columns;
  for (const ColumnSlot& each : slots) columns.push_back(each.column);
  return columns;
}

}  // namespace

ConflictWriter::ConflictWriter(const WriteTarget& target, const RunValues& run,
                               Transaction& transaction, const ReadPoint& point,
                               StatementWrites& writes)
    : table_(*target.table),
      clause_(*target.onConflict),
      run_(run),
      transaction_(transaction),
      point_(point),
      writes_(writes),
      constraints_(table_),
      finder_(transaction, table_, clause_.arbiters, /*locksRow=*/!clause_.values.empty()),
      pendingAtStart_(transaction.viewOfLatest(table_, table_.layout, point).pending),
      existing_(table_, table_.layout, columnsIn(clause_.existing)),
      proposed_(table_, table_.layout, columnsIn(clause_.proposed)) {}

bool ConflictWriter::write(const RowImage& proposed) {
  const std::optional<ConflictFinder::Row> existing = finder_.find(proposed, point_);
  if (existing) {
    // As in PostgreSQL, the proposed row must be valid even though it is not stored.
    constraints_.checkRow(proposed.key, proposed.value);
    return !clause_.values.empty() && update({existing->key, existing->value}, proposed);
  }
  writes_.stage(WriteKind::Replace, proposed.key, proposed.value);
  writes_.addInserts();
  return true;
}

// If a statement could change a row twice, its result would depend on the order of its rows.
void ConflictWriter::requireNotYetWritten(std::string_view key) const {
  const PendingView pending = transaction_.viewOfLatest(table_, table_.layout, point_).pending;
  std::string bytesNow;
  std::string bytesThen;
  const std::optional<PendingRow> now = pending.find(key, bytesNow);
  const std::optional<PendingRow> then = pendingAtStart_.find(key, bytesThen);
  if (!now || (then && then->value == now->value)) return;
  fail(ErrorCode::SeveralRows, "ON CONFLICT DO UPDATE would change {} of {} a second time.",
       table_.hasRowId() ? "a row" : "the row " + describeKey(table_, key), table_.name.toSql());
}

bool ConflictWriter::update(const RowImage& existing, const RowImage& proposed) {
  requireNotYetWritten(existing.key);
  if (!values_) {
    std::vector<SlotId> slots;
    for (const auto* side : {&clause_.existing, &clause_.proposed})
      std::ranges::transform(*side, std::back_inserter(slots), &ColumnSlot::slot);
    const SlotLayout layout(slots);
    const auto expressions = std::views::values(clause_.values);
    values_.emplace(std::vector(expressions.begin(), expressions.end()), layout, run_);
    if (clause_.condition) condition_ = Evaluator::compile(clause_.condition, layout, run_);
  }
  Batch row{.size = 1};
  for (const auto& [decoder, image] :
       {std::pair(&existing_, existing), std::pair(&proposed_, proposed)}) {
    Batch side;
    decoder->clear();
    decoder->add(image.key, image.value);
    decoder->decode(side);
    row.columns.insert(row.columns.end(), side.columns.begin(), side.columns.end());
  }
  if (condition_ && condition_->filter(row, allRows(1)).empty()) return false;

  const std::span<const Vector> results = values_->evaluateAll(row);
  const auto resultFor = [&](ColumnId column) -> const Vector& {
    return results[std::distance(clause_.values.begin(), clause_.values.find(column))];
  };

  for (const auto& [column, expression] : clause_.values)
    constraints_.checkValues(table_.column(column), resultFor(column), 1);
  std::string_view key = existing.key;
  if (clause_.values.contains(table_.layout.key.front().column)) {
    key_.start(table_.layout);
    for (const KeyPart& part : table_.layout.key) key_.add(part, resultFor(part.column), 0);
    key = key_.finish();
  }
  startRowValue(value_, writeTimeFor(table_, key, run_.statementTime));
  for (const auto& [column, expression] : clause_.values) {
    if (!table_.column(column).isKey()) appendField(value_, column, resultFor(column), 0);
  }

  if (key != existing.key) writes_.stage(WriteKind::Delete, existing.key, {});
  writes_.stage(WriteKind::Upsert, key, value_);
  key == existing.key ? writes_.addChanges() : writes_.addMoves();
  writes_.finishMoves();
  return true;
}

}  // namespace bennu
