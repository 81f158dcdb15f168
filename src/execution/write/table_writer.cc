#include "execution/write/table_writer.h"

#include <algorithm>

#include "execution/pipeline/steps.h"
#include "execution/write/conflict_writer.h"
#include "execution/write/returning_rows.h"
#include "storage/codec/row_value.h"
#include "storage/dml/foreign_key_enforcer.h"
#include "storage/table/ttl_check.h"

namespace bennu {
namespace {

bool readsTable(const ExecutionContext& context, TableId table) {
  return std::ranges::any_of(context.readStores,
                             [&](const auto& each) { return each.second.table->id == table; });
}

}  // namespace

std::vector<SlotId> slotsOf(const WriteTarget& target) {
  std::vector<SlotId> slots = target.oldKey;
  slots.insert(slots.end(), target.newKey.begin(), target.newKey.end());
  for (const ColumnSlot& value : target.values) slots.push_back(value.slot);
  if (target.writeTime) slots.push_back(*target.writeTime);
  return slots;
}

TableWriter::TableWriter(const Catalog& catalog, const WriteTarget& target,
                         const plan::Node& source, ExecutionContext& context)
    : target_(target),
      table_(*target.table),
      context_(context),
      strategy_(catalog, target, readsTable(context, table_.id), context.tenant) {
  const SlotLayout layout = layoutOf(source);
  const auto keyInputs = [&](std::span<const SlotId> slots) {
    std::vector<Input> inputs;
    for (std::size_t i = 0; i < slots.size(); ++i) {
      inputs.push_back({layout.positionOf(slots[i]), &table_.column(table_.layout.key[i].column)});
    }
    return inputs;
  };
  oldKey_ = keyInputs(target.oldKey);
  newKey_ = keyInputs(target.newKey);
  for (const auto& [slot, column] : target.values) {
    values_.push_back({layout.positionOf(slot), &table_.column(column)});
  }
  if (target.writeTime) writeTime_ = layout.positionOf(*target.writeTime);
}

std::int64_t TableWriter::write(Operator& source, const ReadPoint& point, RowBuffer& returned) {
  Transaction& transaction = context_.transaction;
  // If the transaction is this one statement, its commit makes the same index checks with the same
  // outcome, so they are skipped here.
  StatementWrites::Options options{strategy_.access, context_.run.statementTime,
                                   strategy_.checksIndexes && !transaction.isOneStatement()};
  if (options.checksIndexes)
    options.access = std::max(options.access, StatementWrites::Access::Reads);

  std::optional<ReturningRows> rows;
  std::optional<ForeignKeyEnforcer> foreignKeys;
  if (target_.returning) {
    rows.emplace(table_, *target_.returning, context_);
    options.onUnchanged = [&](const RowImage& row) { rows->add(row.key, row.value); };
  }
  if (strategy_.enforcesForeignKeys) foreignKeys.emplace(transaction, options.now);
  if (rows || foreignKeys) {
    options.onChange = [&](const RowChange& change) {
      const RowImage& row = change.after.value.empty() ? change.before : change.after;
      if (rows) rows->add(row.key, row.value);
      if (foreignKeys) foreignKeys->note(table_, change);
    };
  }

  StatementWrites writes(transaction, target_.table, point, std::move(options));
  const std::int64_t count = target_.onConflict ? writeOneByOne(source, writes, point)
                                                : writeInGroups(source, writes, point);
  writes.finish();
  if (foreignKeys) foreignKeys->finish();
  if (rows) returned = rows->finish();
  return count;
}

std::int64_t TableWriter::writeInGroups(Operator& source, StatementWrites& writes,
                                        const ReadPoint& point) {
  const bool mayCommitInBulk = strategy_.mayCommitInBulk && context_.transaction.isOneStatement();
  const bool rechecksRows = target_.choosesRowsAlone && context_.transaction.firstAttempt();
  std::int64_t count = 0;
  while (const Batch* batch = source.next()) {
    checkValues(*batch);
    for (std::size_t row = 0; row < batch->size; ++row) {
      if (rechecksRows && wasNotChosenAtFirst(*batch, row, *point.version)) continue;
      stageRow(writes, *batch, row, *point.version);
      ++count;
    }
    if (!mayCommitInBulk) {
      if (writes.isGroupFull()) count -= addGroup(writes);
    } else if (count > 1 && writes.shouldUseBulkCommit()) {
      count -= addBulkGroup(writes);
    }
  }
  return count - addGroup(writes);
}

std::int64_t TableWriter::writeOneByOne(Operator& source, StatementWrites& writes,
                                        const ReadPoint& point) {
  ConflictWriter writer(target_, context_.run, context_.transaction, point, writes);
  std::int64_t count = 0;
  while (const Batch* batch = source.next()) {
    checkValues(*batch);
    for (std::size_t row = 0; row < batch->size; ++row)
      count += writer.write(encodeRow(*batch, row, *point.version));
  }
  return count;
}

std::int64_t TableWriter::addGroup(StatementWrites& writes) const {
  if (strategy_.rule) return writes.addUpserts(strategy_.rule, context_.run);
  switch (target_.verb) {
    case WriteVerb::Upsert: writes.addUpserts(); break;
    case WriteVerb::Insert: writes.addInserts(/*areCopies=*/writeTime_.has_value()); break;
    case WriteVerb::Update:
    case WriteVerb::Delete: newKey_.empty() ? writes.addChanges() : writes.addMoves();
  }
  return 0;
}

std::int64_t TableWriter::addBulkGroup(StatementWrites& writes) const {
  switch (target_.verb) {
    case WriteVerb::Upsert: return writes.addBulkUpserts(strategy_.rule, target_.defaulted);
    case WriteVerb::Insert: writes.addBulkInserts(/*areCopies=*/writeTime_.has_value()); break;
    case WriteVerb::Update:
    case WriteVerb::Delete: newKey_.empty() ? writes.addBulkChanges() : writes.addBulkMoves();
  }
  return 0;
}

void TableWriter::checkValues(const Batch& batch) const {
  const RowConstraints constraints(table_);
  for (const auto& [position, column] : newKey_)
    constraints.checkValues(*column, batch.columns[position], batch.size);
  for (const auto& [position, column] : values_) {
    // An existing row may never take these values. If they are stored, the whole row is checked
    // then.
    const bool allowsNull = (target_.onDuplicate && isRequired(*column)) ||
                            std::ranges::binary_search(target_.defaulted, column->id);
    constraints.checkValues(*column, batch.columns[position], batch.size, allowsNull);
  }
}

// As in PostgreSQL, a statement that has waited tests its condition again only on the rows that it
// had chosen, all of which it has locked. A row that did not exist then may be one of those under a
// new key.
bool TableWriter::wasNotChosenAtFirst(const Batch& batch, std::size_t row,
                                      const CatalogVersion& version) {
  Transaction& transaction = context_.transaction;
  const std::string_view key = encodeKey(oldKey_, batch, row, version);
  if (transaction.locks().holds(lock_keys::ofRow(table_.id, key), LockMode::Exclusive))
    return false;
  return !StoreView{&table_.layout, &version.store(table_.layout), transaction.firstAttempt()}
              .find(key, value_)
              .empty();
}

void TableWriter::stageRow(StatementWrites& writes, const Batch& batch, std::size_t row,
                           const CatalogVersion& version) {
  const bool moves = !oldKey_.empty() && !newKey_.empty();
  if (target_.verb == WriteVerb::Delete || moves) {
    writes.stage(WriteKind::Delete, encodeKey(oldKey_, batch, row, version), {});
    if (!moves) return;
  }
  const auto [key, value] = encodeRow(batch, row, version);
  writes.stage(target_.verb == WriteVerb::Insert ? WriteKind::Replace : WriteKind::Upsert, key,
               value);
}

RowImage TableWriter::encodeRow(const Batch& batch, std::size_t row,
                                const CatalogVersion& version) {
  const std::string_view key = encodeKey(newKey_.empty() ? oldKey_ : newKey_, batch, row, version);
  startRowValue(value_, writeTime_ ? batch.columns[*writeTime_].at<std::int64_t>(row)
                                   : writeTimeFor(table_, key, context_.run.statementTime));
  for (const auto& [position, column] : values_) {
    // A copied row that has no dynamic columns has no field for them.
    if (column->id == dynamicValuesColumn && batch.columns[position].isNull(row)) continue;
    appendField(value_, column->id, batch.columns[position], row);
  }
  return {key, value_};
}

std::string_view TableWriter::encodeKey(std::span<const Input> inputs, const Batch& batch,
                                        std::size_t row, const CatalogVersion& version) {
  key_.start(table_.layout);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    key_.add(table_.layout.key[i], batch.columns[inputs[i].position], row);
  }
  if (inputs.size() < table_.layout.key.size())
    key_.add(table_.layout.key.back(), Value(++version.state(table_).lastRowId));
  return key_.finish();
}

}  // namespace bennu
