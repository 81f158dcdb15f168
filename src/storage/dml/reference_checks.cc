#include "storage/dml/reference_checks.h"

#include "base/common/error.h"
#include "base/schema/error_details.h"
#include "storage/constraints/reference_values.h"
#include "storage/index/row_finder.h"

namespace bennu {
namespace {

// A foreign key and its tables in the latest state. `key` is null if it has been dropped.
struct LatestReference {
  LatestReference(Transaction& transaction, const reference_queue::Group& group)
      : point(transaction.latestPoint()),
        child(point.version->catalog.findTable(group.child)),
        key(child ? child->findForeignKey(group.foreignKey) : nullptr),
        parent(key ? point.version->catalog.findTable(key->parent) : nullptr) {}

  ReadPoint point;
  const Table* child;
  const ForeignKey* key;
  const Table* parent;
};

[[noreturn]] void failReference(const LatestReference& reference, reference_queue::Event event,
                                std::string_view bytes) {
  const auto& [point, child, key, parent] = reference;
  const std::vector<Value> values = decodeReferenceValues(*parent, key->parentColumns, bytes);
  ErrorDetails details = aboutConstraint(states::foreignKeyViolation, child->name, key->name);
  if (event == reference_queue::Event::ChildAdded) {
    const std::vector<ColumnValue> missing =
        withColumns(*child, key->columns, decodeReferenceValues(*child, key->columns, bytes));
    details.detail = detailOfReference(missing, parent->name, /*isParentMissing=*/true);
    failWith(details, ErrorCode::ConstraintViolated, "{}",
             describeMissingParent(*child, *key, *parent, bytes));
  }
  details.detail = detailOfReference(withColumns(*parent, key->parentColumns, values), child->name,
                                     /*isParentMissing=*/false);
  failWith(details, ErrorCode::ConstraintViolated,
           "The foreign key {} of {} still refers to the row of {} with {}.",
           quoteIfNeeded(key->name), child->name.toSql(), parent->name.toSql(),
           describeValues(*parent, key->parentColumns, values));
}

}  // namespace

void lockReferences(Transaction& transaction, const Table& child, const ForeignKey& key,
                    std::span<const std::string> values, LockMode mode) {
  std::vector<LockKey> locks;
  for (const std::string& each : values) locks.push_back(lock_keys::ofReference(key.id, each));
  transaction.locks().acquireAll(locks, mode, {"a foreign key of", child.name});
}

void checkReferences(Transaction& transaction, const reference_queue::Group& group,
                     bool isRestricted) {
  const CatalogVersionPtr version = transaction.catalog().latest();
  const Table* named = version->catalog.findTable(group.child);
  const ForeignKey* namedKey = named ? named->findForeignKey(group.foreignKey) : nullptr;
  if (!namedKey) return;
  lockReferences(
      transaction, *named, *namedKey, group.values,
      group.event == reference_queue::Event::ChildAdded ? LockMode::Shared : LockMode::Exclusive);

  while (true) {
    const LatestReference reference(transaction, group);
    const auto& [point, child, key, parent] = reference;
    if (!key) return;
    const ViewMaker views = transaction.latestViews(point);
    const std::vector<std::string> missing =
        isRestricted ? group.values
                     : RowFinder(*parent, key->parentColumns, views, transaction.cancellation())
                           .findMissing(group.values);
    if (missing.empty()) return;

    std::optional<std::pair<std::size_t, LockKey>> orphan;
    RowFinder(*child, key->columns, views, transaction.cancellation())
        .find(missing, [&](std::size_t position, std::string_view rowKey, std::string_view) {
          orphan = {position, lock_keys::ofRow(group.child, rowKey)};
          return false;
        });
    if (!orphan) return;
    // Another transaction may be deleting the child, so the verdict waits for that to end.
    if (!transaction.locks().acquire(orphan->second, LockMode::Shared, {"a row of", child->name}))
      failReference(reference, group.event, missing[orphan->first]);
  }
}

void runDeferredChecks(Transaction& transaction, bool isCommit) {
  DeferredChecks& deferred = transaction.deferredChecks();
  if (!deferred.queue) return;
  const CatalogVersionPtr version = transaction.catalog().latest();
  reference_queue::forEachGroup(deferred.queue->view(), transaction.spillSpace().budget,
                                [&](const reference_queue::Group& group) {
                                  const Table* child = version->catalog.findTable(group.child);
                                  const ForeignKey* key =
                                      child ? child->findForeignKey(group.foreignKey) : nullptr;
                                  if (key && (isCommit || !deferred.modes.isDeferred(*key)))
                                    checkReferences(transaction, group);
                                });
}

}  // namespace bennu
