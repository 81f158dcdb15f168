#include "storage/dml/foreign_key_enforcer.h"

#include "base/common/error.h"
#include "base/schema/error_details.h"
#include "storage/constraints/reference_values.h"
#include "storage/dml/child_updater.h"
#include "storage/dml/reference_checks.h"

namespace bennu {

using reference_queue::Event;

SpillingMap& ForeignKeyEnforcer::opened(Queue& queue) const {
  if (!queue) queue = std::make_unique<SpillingMap>(transaction_.spillSpace());
  return *queue;
}

void ForeignKeyEnforcer::note(const Table& table, const RowChange& change,
                              const ForeignKey* cause) {
  if (!change.after.value.empty()) {
    for (const ForeignKey& key : table.foreignKeys)
      noteChild(table, key, change, cause && cause->id == key.id);
  }
  if (change.before.value.empty()) return;
  const auto [references, isFirst] = referencesTo_.try_emplace(table.id);
  if (isFirst) references->second = transaction_.catalog().latest()->catalog.referencesTo(table.id);
  for (const Catalog::Reference& reference : references->second)
    noteParent(table, reference, change);
}

// A row that has moved counts as added, so that its lock keeps a cascade from missing it.
void ForeignKeyEnforcer::noteChild(const Table& child, const ForeignKey& key,
                                   const RowChange& change, bool isOwnAction) {
  const auto& [before, after] = change;
  const ReferenceValues values = referenceValuesOf(child, key.columns, after.key, after.value);
  if (breaksMatchFull(child, key, values))
    failWith(aboutConstraint(states::foreignKeyViolation, child.name, key.name),
             ErrorCode::ConstraintViolated, "{}", describePartlyNull(child, key, values.bytes));
  if (values.nulls > 0) return;
  const bool existed = !before.value.empty();
  const bool keepsValues =
      existed &&
      referenceValuesOf(child, key.columns, before.key, before.value).bytes == values.bytes;
  if (keepsValues && before.key == after.key) return;
  addCheck(child.id, key, Event::ChildAdded, values.bytes);

  if (!existed || isOwnAction || key.rules.onUpdate == ReferentialAction::NoAction) return;
  if (!keepsValues || reassigned_.contains(key, before.key, values.bytes))
    reassigned_.add(key, after.key, values.bytes);
}

void ForeignKeyEnforcer::noteParent(const Table& parent, const Catalog::Reference& reference,
                                    const RowChange& change) {
  const auto& [before, after] = change;
  const ForeignKey& key = *reference.key;
  const ReferenceValues old =
      referenceValuesOf(parent, key.parentColumns, before.key, before.value);
  const bool isDeleted = after.value.empty();
  const std::string updated =
      isDeleted ? "" : referenceValuesOf(parent, key.parentColumns, after.key, after.value).bytes;
  if (old.nulls > 0 || old.bytes == updated) return;

  const ReferentialAction action = isDeleted ? key.rules.onDelete : key.rules.onUpdate;
  // An action is checked too if it can leave a child with the values that have gone: the default
  // may be those values, the child's type may round the new ones, and a tenant is never set to
  // NULL.
  const bool removesChildren = action == ReferentialAction::Cascade && isDeleted;
  if (action != ReferentialAction::Restrict && !removesChildren)
    addCheck(reference.child->id, key, Event::ParentRemoved, old.bytes);
  if (action != ReferentialAction::NoAction)
    reference_queue::add(opened(actions_), reference.child->id, key,
                         isDeleted ? Event::ParentDeleted : Event::ParentUpdated, old.bytes,
                         updated);
}

void ForeignKeyEnforcer::addCheck(TableId child, const ForeignKey& key, Event event,
                                  std::string_view values) {
  DeferredChecks& deferred = transaction_.deferredChecks();
  const bool isDeferred = deferred.modes.isDeferred(key);
  if (isDeferred && !deferred.queue) deferred.queue.emplace(transaction_.spillSpace());
  reference_queue::add(isDeferred ? *deferred.queue : opened(checks_), child, key, event, values);
}

void ForeignKeyEnforcer::runActions(const PendingView& actions) {
  std::optional<ChildUpdater> updater;
  const auto finishUpdater = [&] {
    if (updater) updater->finish();
    updater.reset();
  };
  reference_queue::forEachGroup(
      actions, transaction_.spillSpace().budget, [&](const reference_queue::Group& group) {
        if (updater && group.continuesLast) return updater->apply(group);
        finishUpdater();
        if (const TablePtr named = transaction_.catalog().latest()->catalog.shareTable(group.child))
          transaction_.lockWriters(*named);
        ReadPoint point = transaction_.latestPoint();
        const TablePtr child = point.version->catalog.shareTable(group.child);
        const ForeignKey* key = child ? child->findForeignKey(group.foreignKey) : nullptr;
        if (!key) return;
        const ReferentialAction action =
            group.event == Event::ParentDeleted ? key->rules.onDelete : key->rules.onUpdate;
        if (action == ReferentialAction::Restrict)
          return checkReferences(transaction_, group, /*isRestricted=*/true);
        updater.emplace(transaction_, std::move(point), child, *key, action, now_, reassigned_,
                        [this, child, key](const RowChange& change) { note(*child, change, key); });
        updater->apply(group);
      });
  finishUpdater();
}

void ForeignKeyEnforcer::finish() {
  while (const Queue actions = std::move(actions_)) runActions(actions->view());
  if (!checks_) return;
  reference_queue::forEachGroup(
      checks_->view(), transaction_.spillSpace().budget,
      [&](const reference_queue::Group& group) { checkReferences(transaction_, group); });
}

}  // namespace bennu
