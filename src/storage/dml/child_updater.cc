#include "storage/dml/child_updater.h"

#include <algorithm>

#include "base/types/cast.h"
#include "base/types/key_codec.h"
#include "storage/codec/row_key.h"
#include "storage/codec/row_value.h"
#include "storage/constraints/reference_values.h"
#include "storage/dml/reference_checks.h"

namespace bennu {

ChildUpdater::ChildUpdater(Transaction& transaction, ReadPoint point, TablePtr child,
                           const ForeignKey& key, ReferentialAction action, std::int64_t now,
                           ReassignedRows& reassigned, ChangeListener onChange)
    : transaction_(transaction),
      point_(std::move(point)),
      child_(std::move(child)),
      key_(key),
      action_(action),
      now_(now),
      reassigned_(reassigned),
      movesRows_(std::ranges::any_of(
          key.columns, [&](ColumnId column) { return child_->column(column).isKey(); })),
      finder_(*child_, key.columns, transaction.latestViews(point_), transaction.cancellation()),
      writes_(transaction, child_, point_,
              {.access = StatementWrites::Access::Locks,
               .now = now,
               .checksIndexes = StatementIndexCheck::isNeededFor(*child_),
               .onChange = std::move(onChange)}) {}

void ChildUpdater::apply(const reference_queue::Group& group) {
  lockReferences(transaction_, *child_, key_, group.values, LockMode::Exclusive);
  const SnapshotPtr snapshot = transaction_.catalogManager().storage().snapshot();
  finder_.setSnapshot(*snapshot);
  finder_.find(group.values, [&](std::size_t, std::string_view key, std::string_view) {
    found_.emplace_back(key);
    if (found_.size() == batchRows) changeFound(group);
    return true;
  });
  changeFound(group);
}

void ChildUpdater::changeFound(const reference_queue::Group& group) {
  const std::vector<std::string> found = std::exchange(found_, {});
  const std::vector<std::string_view> keys(found.begin(), found.end());
  std::vector<LockKey> locks;
  for (const std::string_view key : keys) locks.push_back(lock_keys::ofRow(child_->id, key));
  transaction_.locks().acquireAll(locks, LockMode::Exclusive, {"a row of", child_->name});

  const bool deletes =
      action_ == ReferentialAction::Cascade && group.event == reference_queue::Event::ParentDeleted;
  StoreView latest = finder_.rows();
  latest.snapshot = nullptr;
  latest.findAll(keys, [&](std::size_t i, std::string_view, std::string_view value) {
    const std::optional<std::size_t> position = finder_.positionOf(group.values, keys[i], value);
    if (!position) return;
    if (group.event == reference_queue::Event::ParentUpdated &&
        reassigned_.contains(key_, keys[i], group.values[*position]))
      return;
    deletes ? writes_.stage(WriteKind::Delete, keys[i], {})
            : stageUpdate(keys[i], assignmentsFor(group.newValues[*position]));
  });
  movesRows_ && !deletes ? writes_.addMoves() : writes_.addChanges();
}

std::map<ColumnId, Value> ChildUpdater::assignmentsFor(std::string_view newValues) const {
  const bool cascades = action_ == ReferentialAction::Cascade;
  const std::vector<Value> values =
      cascades ? decodeReferenceValues(*child_, key_.columns, newValues) : std::vector<Value>();
  std::map<ColumnId, Value> assignments;
  for (std::size_t i = 0; i < key_.columns.size(); ++i) {
    const Column& column = child_->column(key_.columns[i]);
    // A row stays with its tenant.
    if (!cascades && column.id == child_->tenantColumn()) continue;
    Value& value = assignments[column.id];
    if (cascades)
      value = applyCast({comparedTypeOf(column.type), column.type, CastMode::Assignment,
                         quoteIfNeeded(column.name)},
                        values[i]);
    if (action_ == ReferentialAction::SetDefault) value = column.constantDefault();
    if (value.isNull() && !column.isNullable) RowConstraints(*child_).failNull(column);
  }
  return assignments;
}

void ChildUpdater::stageUpdate(std::string_view key, const std::map<ColumnId, Value>& assignments) {
  RowKeyBuilder moved;
  if (movesRows_) {
    writes_.stage(WriteKind::Delete, key, {});
    moved.start(child_->layout);
    std::string_view parts = key.substr(keyPrefixSize(child_->layout));
    for (const KeyPart& part : child_->layout.key) {
      const Value old = readKeyPart(parts, part);
      moved.add(part, assignments.contains(part.column) ? assignments.at(part.column) : old);
    }
    key = moved.finish();
  }
  std::string value;
  startRowValue(value, writeTimeFor(*child_, key, now_));
  for (const auto& [id, assigned] : assignments) {
    if (!child_->column(id).isKey()) appendField(value, child_->column(id), assigned);
  }
  writes_.stage(WriteKind::Upsert, key, value);
}

}  // namespace bennu
