#include "execution/write/returning_rows.h"

namespace bennu {
namespace {

template <typename Item, typename Field>
std::vector<Field> fieldOfEach(const std::vector<Item>& items, Field Item::* field) {
  std::vector<Field> fields;
  fields.reserve(items.size());
  for (const Item& item : items) fields.push_back(item.*field);
  return fields;
}

}  // namespace

ReturningRows::ReturningRows(const Table& table, const Returning& returning,
                             const ExecutionContext& context)
    : decoder_(table, table.layout, fieldOfEach(returning.inputs, &ColumnSlot::column)),
      expressions_(returning.expressions,
                   SlotLayout(fieldOfEach(returning.inputs, &ColumnSlot::slot)), context.run),
      rows_(fieldOfEach(returning.columns, &ResultColumn::type)),
      memory_(context.memory) {}

void ReturningRows::add(std::string_view key, std::string_view value) {
  decoder_.add(key, value);
  if (decoder_.isFull()) evaluatePending();
}

void ReturningRows::evaluatePending() {
  if (decoder_.size() == 0) return;
  Batch batch;
  decoder_.decode(batch);
  rows_.append(expressions_.evaluateAll(batch), allRows(batch.size));
  decoder_.clear();
  memory_.resize(rows_.bytesHeld(), "RETURNING");
}

RowBuffer ReturningRows::finish() {
  evaluatePending();
  return std::move(rows_);
}

}  // namespace bennu
