#include "storage/write_set/upsert_rule.h"

#include <algorithm>

#include "storage/codec/row_value.h"
#include "storage/constraints/row_constraints.h"

namespace bennu {
namespace {

// Returns the fields of `newer` merged over those of `older`, with the write time of `newer`.
std::string mergeRowValues(std::string_view older, std::string_view newer) {
  std::string merged(newer, 0, writeTimeSize);
  appendMergedFields(merged, older.empty() ? older : fieldsOf(older), fieldsOf(newer));
  return merged;
}

// Returns the chain of steps that ends with `last`, oldest first.
std::vector<UpsertStep> stepsUpTo(const UpsertStep& last) {
  std::vector<UpsertStep> steps{last};
  while (steps.back().earlier) steps.push_back(UpsertStep::at(steps.back().earlier));
  std::ranges::reverse(steps);
  return steps;
}

}  // namespace

bool hasOlderRowTs(const Table& table, std::string_view offered, std::string_view present) {
  if (table.rowTsColumn == 0 || present.empty()) return false;
  const Column& column = table.column(table.rowTsColumn);
  const Value theirs = readField(fieldsOf(present), column);
  const Value ours = readField(fieldsOf(offered), column);
  return !theirs.isNull() && !ours.isNull() && ours.as<Timestamp>() < theirs.as<Timestamp>();
}

void removeFields(std::string_view value, std::span<const ColumnId> columns, std::string& result) {
  result.assign(value, 0, writeTimeSize);
  for (std::string_view fields = fieldsOf(value); !fields.empty();) {
    const StoredField field = takeField(fields);
    if (!std::ranges::binary_search(columns, field.column)) result.append(field.bytes);
  }
}

UpsertRule::UpsertRule(TablePtr table, std::optional<OnDuplicate> onDuplicate,
                       std::vector<ColumnId> defaulted)
    : table_(std::move(table)),
      onDuplicate_(std::move(onDuplicate)),
      defaulted_(std::move(defaulted)) {
  if (!onDuplicate_) return;
  std::vector<SlotId> slots;
  std::vector<ColumnId> columns;
  for (const auto& [slot, column] : onDuplicate_->inputs) {
    slots.push_back(slot);
    columns.push_back(column);
  }
  std::vector<ExprPtr> values;
  for (const auto& [column, value] : onDuplicate_->values) values.push_back(value);

  const SlotLayout layout(slots);
  decoder_.emplace(*table_, table_->layout, columns);
  values_.emplace(values, layout, run_);
  if (onDuplicate_->skipCondition)
    skipCondition_ = Evaluator::compile(onDuplicate_->skipCondition, layout, run_);
  run_.number = 0;
}

std::string_view UpsertRule::apply(std::string_view key, std::string_view present,
                                   std::string_view offered, const RunValues& run) {
  if (hasOlderRowTs(*table_, offered, present)) return {};
  if (!onDuplicate_) {
    if (present.empty() || defaulted_.empty()) return offered;
    removeFields(offered, defaulted_, value_);
    return value_;
  }
  if (present.empty()) return onDuplicate_->inserts ? offered : std::string_view();
  if (onDuplicate_->values.empty()) return {};
  if (run_.number != run.number) run_ = run;
  return assign(key, present, offered);
}

std::string_view UpsertRule::assign(std::string_view key, std::string_view present,
                                    std::string_view offered) {
  decoder_->clear();
  decoder_->add(key, present);
  decoder_->decode(row_);
  if (skipCondition_ && !skipCondition_->filter(row_, allRows(1)).empty()) return {};

  fields_.clear();
  const RowConstraints constraints(*table_);
  const Vector* result = values_->evaluateAll(row_).data();
  for (const auto& [id, expression] : onDuplicate_->values) {
    constraints.checkValues(table_->column(id), *result, 1);
    appendField(fields_, id, *result++, 0);
  }
  // The only offered field that is written is the ROW_TS.
  std::string version;
  if (const ColumnId rowTs = table_->rowTsColumn)
    appendMergedFields(version, "", fieldsOf(offered), {&rowTs, 1});
  value_.assign(offered, 0, writeTimeSize);
  appendMergedFields(value_, version, fields_);
  return value_;
}

const char* UpsertStep::following(const char* last, Arena& bytes) const {
  for (UpsertStep step : stepsUpTo(*this)) {
    step.read = at(last).read;
    step.earlier = last;
    last = step.keepIn(bytes);
  }
  return last;
}

bool hasStepOlderThan(const Table& table, const PendingRow& row, std::string_view tombstone) {
  return !tombstone.empty() &&
         std::ranges::any_of(stepsUpTo(UpsertStep::at(row.basis)), [&](const UpsertStep& step) {
           return hasOlderRowTs(table, step.offered, tombstone);
         });
}

Replay replay(const Table& table, const PendingRow& row, std::string_view present,
              std::string_view tombstone, TtlCheck& ttlCheck) {
  Replay result;
  std::string current(present);
  for (const UpsertStep& step : stepsUpTo(UpsertStep::at(row.basis))) {
    const bool startsOver = ttlCheck.hasExpired(row.key, current);
    const std::string_view seen = startsOver ? "" : std::string_view(current);
    std::string_view written = seen.empty() && hasOlderRowTs(table, step.offered, tombstone)
                                   ? std::string_view()
                                   : step.offered;
    if (step.use && !written.empty())
      written = step.use->rule->apply(row.key, seen, step.offered, step.use->run);
    result.hasOnDuplicate |= step.use && step.use->rule->isOnDuplicate();
    result.didEveryStepWrite &= !written.empty();
    if (written.empty()) continue;
    if (startsOver) result.kind = WriteKind::Replace;
    result.value = mergeRowValues(startsOver ? "" : std::string_view(result.value), written);
    current = mergeRowValues(seen, written);
  }
  return result;
}

}  // namespace bennu
