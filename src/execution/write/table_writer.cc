#include "execution/write/table_writer.h"

#include <algorithm>
#include <optional>

#include "execution/pipeline/steps.h"
#include "execution/write/returning_rows.h"
#include "storage/codec/row_value.h"
#include "storage/constraints/row_constraints.h"
#include "storage/index/statement_index_check.h"
#include "storage/table/ttl_check.h"

namespace bennu {
namespace {

bool omitsRequiredColumn(const WriteTarget& target) {
  return std::ranges::any_of(target.table->columns, [&](const Column& column) {
    return isRequired(column) &&
           std::ranges::count(target.values, column.id, &ColumnSlot::column) == 0;
  });
}

std::shared_ptr<UpsertRule> ruleFor(const WriteTarget& target) {
  const Table& table = *target.table;
  // An upsert must not bring back the other columns of a row that has expired.
  const auto isKept = [&](ColumnId column) {
    return column == dynamicValuesColumn ||
           (column != writeTimeColumn &&
            std::ranges::count(target.values, column, &ColumnSlot::column) == 0);
  };
  const bool mayRevive = table.ttl && std::ranges::any_of(table.layout.values, isKept);
  const bool dependsOnRow = target.onDuplicate || table.rowTsColumn != 0 || mayRevive;
  if (target.verb != WriteVerb::Upsert || !dependsOnRow) return nullptr;
  return std::make_shared<UpsertRule>(target.table, target.onDuplicate);
}

}  // namespace

std::vector<SlotId> slotsOf(const WriteTarget& target) {
  std::vector<SlotId> slots = target.oldKey;
  slots.insert(slots.end(), target.newKey.begin(), target.newKey.end());
  for (const ColumnSlot& value : target.values) slots.push_back(value.slot);
  return slots;
}

TableWriter::TableWriter(const WriteTarget& target, const plan::Node& source,
                         ExecutionContext& context)
    : target_(target),
      table_(*target.table),
      context_(context),
      rule_(ruleFor(target)),
      checksRows_(target.verb != WriteVerb::Upsert || rule_ || target.returning ||
                  omitsRequiredColumn(target)),
      checksIndexes_(target.verb != WriteVerb::Delete && StatementIndexCheck::isNeededFor(table_)) {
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
}

std::int64_t TableWriter::write(Operator& source, Transaction& transaction, const ReadPoint& point,
                                RowBuffer& returned) {
  const StoreView before = readsTarget() ? transaction.viewOfTarget(table_, point) : StoreView();
  StatementWrites writes(transaction, target_.table, before, context_.run.statementTime,
                         *context_.cancellation);
  std::int64_t count = 0;
  std::int64_t dropped = 0;
  while (const Batch* batch = source.next()) {
    checkValues(*batch);
    for (std::size_t row = 0; row < batch->size; ++row)
      stageRow(writes, *batch, row, *point.version);
    count += static_cast<std::int64_t>(batch->size);
    if (!target_.returning && !target_.onDuplicate && count > 1 &&
        transaction.shouldUseBulkCommit(point.version->store(table_.layout))) {
      dropped += prepareForBulk(writes);
      writes.moveTo(transaction.bulk(context_.pool, *context_.cancellation));
    }
    transaction.accountForWrites();
  }

  // If the transaction is this one statement, its commit makes the same index checks with the same
  // outcome, so they are skipped here.
  std::optional<StatementIndexCheck> indexCheck;
  if (checksIndexes_ && !transaction.isOneStatement()) indexCheck.emplace(table_, point, before);
  std::optional<ReturningRows> rows;
  if (target_.returning) rows.emplace(table_, *target_.returning, context_);
  StatementWrites::RowVisitor visit;
  StatementWrites::RowVisitor visitUnwritten;
  if (rows)
    visitUnwritten = [&](std::string_view key, std::string_view value) { rows->add(key, value); };
  if (rows || indexCheck) {
    visit = [&](std::string_view key, std::string_view value) {
      if (rows) rows->add(key, value);
      if (indexCheck) indexCheck->add(key, value);
    };
  }
  if (visit || (checksRows_ && !transaction.isBulk()))
    dropped += check(writes, transaction, visit, visitUnwritten);
  if (rows) returned = rows->finish();
  if (indexCheck)
    indexCheck->finish(writes.staged(), transaction.writesTo(target_.table).uniqueOwners());
  writes.keep();
  return count - dropped;
}

void TableWriter::checkValues(const Batch& batch) const {
  const RowConstraints constraints(table_);
  for (const auto& [position, column] : newKey_)
    constraints.checkValues(*column, batch.columns[position], batch.size);
  for (const auto& [position, column] : values_) {
    // ON DUPLICATE KEY may never store these values. If it does, the whole row is checked then.
    const bool allowsNull = target_.onDuplicate && isRequired(*column);
    constraints.checkValues(*column, batch.columns[position], batch.size, allowsNull);
  }
}

void TableWriter::stageRow(StatementWrites& writes, const Batch& batch, std::size_t row,
                           const CatalogVersion& version) {
  const bool moves = !oldKey_.empty() && !newKey_.empty();
  if (target_.verb == WriteVerb::Delete || moves) {
    writes.stage(WriteKind::Delete, encodeKey(oldKey_, batch, row, version), {});
    if (!moves) return;
  }
  const std::vector<Input>& parts = newKey_.empty() ? oldKey_ : newKey_;
  const std::string_view key = encodeKey(parts, batch, row, version);
  startRowValue(value_, writeTimeFor(table_, key, context_.run.statementTime));
  for (const auto& [position, column] : values_) {
    appendField(value_, column->id, batch.columns[position], row);
  }
  writes.stage(target_.verb == WriteVerb::Insert ? WriteKind::Replace : WriteKind::Upsert, key,
               value_);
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

std::int64_t TableWriter::prepareForBulk(StatementWrites& writes) const {
  if (target_.verb == WriteVerb::Upsert)
    return table_.rowTsColumn != 0 ? writes.prepareBulkRowTsUpserts({rule_}) : 0;
  if (target_.verb == WriteVerb::Insert) {
    writes.prepareBulkInserts();
  } else {
    newKey_.empty() ? writes.checkChanges(nullptr) : writes.prepareBulkMoves();
  }
  return 0;
}

std::int64_t TableWriter::check(StatementWrites& writes, Transaction& transaction,
                                const StatementWrites::RowVisitor& visit,
                                const StatementWrites::RowVisitor& visitUnwritten) const {
  if (rule_)
    return writes.applyRule(transaction.writesTo(target_.table).keep(rule_, context_.run), visit,
                            visitUnwritten);
  switch (target_.verb) {
    case WriteVerb::Upsert: writes.checkUpserts(visit); break;
    case WriteVerb::Insert: writes.checkInserts(visit); break;
    case WriteVerb::Delete: writes.checkChanges(visit); break;
    case WriteVerb::Update: newKey_.empty() ? writes.checkChanges(visit) : writes.checkMoves(visit);
  }
  return 0;
}

}  // namespace bennu
