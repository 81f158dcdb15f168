#include "storage/table/schema_change.h"

#include <algorithm>
#include <iterator>

#include "storage/catalog/record_keys.h"

namespace bennu {
namespace {

using lock_keys::Namespace;

// Returns the catalog's definition of a table or view, or null if it has none.
TablePtr counterpartIn(const Catalog& catalog, const Table& table) {
  return table.is<ViewDefinition>() ? catalog.findView(table.ownedName())
                                    : catalog.shareTable(table.id);
}

// Returns the names of a table or view and of its indexes. `table` may be null.
std::set<OwnedName> namesTakenBy(const Table* table) {
  if (!table) return {};
  std::set<OwnedName> names{table->ownedName()};
  for (const Index& index : table->indexes) names.insert(table->nameOf(index));
  return names;
}

}  // namespace

SchemaChange::SchemaChange(CatalogTransaction& transaction, Writers writers,
                           std::optional<std::int64_t> time)
    : transaction_(transaction), writers_(writers), time_(time.value_or(now())) {
  const CatalogVersionPtr published = transaction.manager().current();
  before_ = transaction.over(published);
  draft_ = std::make_shared<CatalogVersion>(*before_);
  if (transaction.state_) state_ = *transaction.state_;
  state_.baseNumber = published->catalog.versionNumber();

  state_.time = time;
}

std::uint32_t SchemaChange::newId() {
  const std::uint32_t id = transaction_.manager().newId();
  firstNewId_ = std::min(firstNewId_, id);
  return id;
}

Placement SchemaChange::placementFor(const Table& table) const {
  if (table.temporary) return Placement::Shared;
  // Compression is a setting of a column family, and a dropped range is compacted away at once.
  if (table.hasRowStore() &&
      (table.options.compression != TableOptions().compression || table.layout.ranges))
    return Placement::Own;
  const Table* present = before_->catalog.findTable(table.id);
  const bool isLarge = present && before_->store(present->layout).isLarge();
  return isLarge ? Placement::Own : Placement::Automatic;
}

StoreId SchemaChange::newStore(const Table& table, std::optional<Placement> placement) {
  CatalogManager& manager = transaction_.manager();
  const StoreId id = newId();
  KeySpacePtr keySpace = manager.storage().createKeySpace(
      std::to_string(id), placement ? *placement : placementFor(table));
  const std::shared_ptr<Store> store = manager.openStore(table, id, std::move(keySpace), nullptr);
  transaction_.newStores_.emplace_back(id, store);
  draft_->stores.set(id, store);
  return id;
}

void SchemaChange::lock(LockKey key, LockMode mode, const LockSubject& subject) {
  if (transaction_.locks().acquire(key, mode, subject) &&
      transaction_.manager().current()->catalog.versionNumber() != state_.baseNumber)
    throw StatementRestart();
}

void SchemaChange::lockTable(const Table& table) {
  if (writers_ == Writers::AreExcluded && table.hasStore()) return excludeWriters(table);
  const TablePtr existing = counterpartIn(before_->catalog, table);
  if (existing && !table.temporary)
    lock(lock_keys::ofDefinition(existing->id), LockMode::Exclusive,
         {"the definition of", existing->name});
}

// The writers come first. Otherwise one of them could not alter the table without a deadlock.
void SchemaChange::excludeWriters(const Table& table) {
  const Table* existing = before_->catalog.findTable(table.id);
  if (!existing || table.temporary) return;
  lock(lock_keys::ofWriters(table.id), LockMode::Exclusive, {"the table", existing->name});
  lock(lock_keys::ofDefinition(table.id), LockMode::Exclusive,
       {"the definition of", existing->name});
}

void SchemaChange::lockName(Namespace space, const OwnedName& name, LockMode mode) {
  lock(lock_keys::ofName(space, name), mode, {"the name", name.name});
}

// Either argument may be null, for an object that is new or is being removed.
void SchemaChange::lockForReplacing(const Table* before, const Table* after) {
  if ((after ? after : before)->temporary) return;
  if (before) lockTable(*before);
  std::vector<OwnedName> names;
  std::ranges::set_symmetric_difference(namesTakenBy(before), namesTakenBy(after),
                                        std::back_inserter(names));
  for (const OwnedName& name : names) {
    lockName(Namespace::Relations, name);
    if (!name.name.schema.empty())
      lockName(Namespace::Schemas, {"", {"", name.name.schema}}, LockMode::Shared);
  }
  if (!after || !after->is<ViewDefinition>()) return;
  // The sources that are new in this change are left out, because their ids differ after a restart.
  for (const TableId source : after->as<ViewDefinition>().sources) {
    if (source < firstNewId_)
      lock(lock_keys::ofDefinition(source), LockMode::Shared,
           {"a source of the view", after->name});
  }
}

void SchemaChange::noteChanged(const Table& table) {
  (table.temporary ? state_.temporaryTables : state_.changed.tables).set(table.id, true);
  changedTables_.insert(table.id);
}

TablePtr SchemaChange::replace(Table table) {
  lockForReplacing(counterpartIn(catalog(), table).get(), &table);
  auto shared = std::make_shared<const Table>(std::move(table));
  if (shared->is<ViewDefinition>()) {
    draft_->catalog.putView(shared);
    return shared;
  }
  if (!draft_->states.contains(shared->id)) {
    draft_->states.set(shared->id,
                       std::make_shared<TableState>(transaction_.manager().storage(), shared->id,
                                                    shared->temporary.has_value()));
  }
  draft_->catalog.put(shared);
  noteChanged(*shared);
  return shared;
}

TablePtr SchemaChange::put(Table table) {
  table.lastDdlTime = now();
  if (const TablePtr earlier = counterpartIn(before_->catalog, table))
    table.sequenceNumber = earlier->sequenceNumber + 1;
  return replace(std::move(table));
}

TablePtr SchemaChange::define(Table table) {
  table.definedAt = std::max(table.definedAt, time_);
  return put(std::move(table));
}

void SchemaChange::remove(const Table& table) {
  if (table.hasStore()) excludeWriters(table);
  lockForReplacing(&table, nullptr);
  if (table.is<ViewDefinition>())
    return draft_->catalog.changedViews().set(table.ownedName(), nullptr);
  if (table.is<StreamDefinition>())
    transaction_.manager().droppedPosition().raiseTo(draft_->state(table).lastPosition.value());
  noteChanged(table);
  draft_->catalog.remove(table.id);
}

void SchemaChange::setSchema(const std::string& name, bool exists) {
  lockName(Namespace::Schemas, {"", {"", name}});
  draft_->catalog.setSchema(name, exists);
  state_.changed.schemas.set(name, true);
  if (!exists) setDetailsOfSchema(name, {});
}

void SchemaChange::setDetailsOfSchema(const std::string& name, ObjectDetails details) {
  lockName(Namespace::Schemas, {"", {"", name}});
  draft_->catalog.setDetails(records::schema + name, std::move(details));
  state_.changed.details.set(records::schema + name, true);
}

void SchemaChange::setDetailsOfSequence(const OwnedName& name, ObjectDetails details) {
  lockName(Namespace::Sequences, name);
  const std::string key = records::keyOf(records::sequence, name);
  draft_->catalog.setDetails(key, std::move(details));
  state_.changed.details.set(key, true);
}

void SchemaChange::setFunction(const std::string& name,
                               std::shared_ptr<const NativeFunction> function) {
  lockName(Namespace::Functions, {"", {"", name}});
  draft_->catalog.setFunction(name, std::move(function));
  state_.changed.functions.set(name, true);
}

void SchemaChange::putSequence(SequenceRecord record, bool isTemporary) {
  const OwnedName name = record.name;
  if (!isTemporary) lockName(Namespace::Sequences, name);
  const auto status = isTemporary ? Sequence::Status::Temporary : Sequence::Status::Uncommitted;
  draft_->catalog.changedSequences().set(
      name,
      std::make_shared<Sequence>(transaction_.manager().storage(), std::move(record), status));
}

void SchemaChange::renameSequence(const SequencePtr& sequence, const OwnedName& name) {
  const ObjectDetails details = catalog().detailsOfSequence(sequence->name());
  removeSequence(sequence->name());
  lockName(Namespace::Sequences, name);
  draft_->catalog.changedSequences().set(name, std::make_shared<Sequence>(name, sequence));
  setDetailsOfSequence(name, details);
}

void SchemaChange::removeSequence(const OwnedName& name) {
  Catalog::Sequences& changed = draft_->catalog.changedSequences();
  const SequencePtr* own = changed.find(name);
  if (own && *own && (*own)->status() == Sequence::Status::Temporary) return changed.erase(name);
  setDetailsOfSequence(name, {});
  changed.set(name, nullptr);
}

void SchemaChange::dropRowsAtCommit(const Table& table, RangeId range) {
  transaction_.droppedRanges_.push_back({std::make_shared<const Table>(table), range});
}

void SchemaChange::apply() {
  ++state_.edits;
  draft_->catalog.setVersionNumber(transaction_.manager().newVersionNumber());
  state_.version = std::make_shared<const CatalogVersion>(*draft_);
  transaction_.state_ = std::make_shared<const CatalogTransaction::State>(state_);
  earlier_.push_back(std::exchange(before_, state_.version));
  changedTables_.clear();
}

}  // namespace bennu
