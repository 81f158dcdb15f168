#include "storage/table/catalog_transaction.h"

#include <algorithm>
#include <set>

#include "storage/files/file_list.h"

namespace bennu {
namespace {

bool isTemporarySequence(const SequencePtr& sequence) {
  return sequence && sequence->status() == Sequence::Status::Temporary;
}

}  // namespace

CatalogTransaction::~CatalogTransaction() {
  rollback();
  if (!committed_) return;
  const CatalogVersion& version = *committed_->version;
  for (const auto& [id, unused] : committed_->temporaryTables) {
    for (const RowLayout* layout : version.catalog.findTable(id)->layouts())
      drop(version.store(*layout));
  }
}

CatalogVersionPtr CatalogTransaction::rebased(const CatalogVersion& published) {
  if (state_->baseNumber == published.catalog.versionNumber()) return state_->version;
  const CatalogVersion& own = *state_->version;
  const auto version = std::make_shared<CatalogVersion>(published);
  version->copyChanges(own, state_->changed);
  version->copyChanges(own, {.tables = state_->temporaryTables});
  version->catalog.changedViews() = own.catalog.changedViews();
  version->catalog.changedSequences() = own.catalog.changedSequences();
  version->catalog.setVersionNumber(manager_.newVersionNumber());

  auto state = std::make_shared<State>(*state_);
  state->version = version;
  state->baseNumber = published.catalog.versionNumber();
  if (committed_ == state_) committed_ = state;
  state_ = std::move(state);
  return version;
}

void CatalogTransaction::rollBackTo(const Savepoint& savepoint) noexcept {
  state_ = savepoint.state && savepoint.state->edits > 0 ? savepoint.state : committed_;
  for (; newStores_.size() > savepoint.newStores; newStores_.pop_back())
    drop(*newStores_.back().second);
  droppedRanges_.resize(savepoint.droppedRanges);
  actions_.resize(savepoint.actions);
  retiredStores_.clear();
  retiredFiles_.clear();
}

void CatalogTransaction::addLatches(TableLatches& latches) const {
  if (!hasChanges()) return;
  const CatalogVersionPtr published = manager_.current();
  for (const auto& [id, unused] : state_->changed.tables)
    latches.add(*published, id, /*isExclusive=*/true);
}

bool CatalogTransaction::hasDurableChanges() const {
  if (!hasChanges()) return false;
  const Catalog& catalog = state_->version->catalog;
  for (const auto& [name, sequence] : catalog.changedSequences()) {
    if (!isTemporarySequence(sequence)) return true;
  }
  const ChangedObjects& changed = state_->changed;
  return !changed.tables.empty() || !changed.schemas.empty() || !changed.functions.empty() ||
         !changed.details.empty() || !catalog.changedViews().empty();
}

std::shared_ptr<const CatalogTransaction::State> CatalogTransaction::keptAfterCommit() const {
  const auto version = std::make_shared<CatalogVersion>(*state_->version);
  Catalog& catalog = version->catalog;
  catalog.changedViews() = {};
  catalog.changedSequences() = {};
  // No published version has the number zero, so the next statement lays the tables over a new one.
  auto kept = std::make_shared<State>(version, /*baseNumber=*/0);
  for (const auto& [id, unused] : state_->temporaryTables) {
    const TablePtr table = catalog.shareTable(id);
    if (table && table->temporary == OnCommit::Drop) catalog.remove(id);
    if (!catalog.findTable(id)) continue;
    kept->temporaryTables.set(id, true);
    for (const Column& column : table->columns) {
      if (!column.identity) continue;
      const OwnedName& name = column.identity->sequence;
      catalog.changedSequences().set(name, state_->version->catalog.changedSequences().at(name));
    }
  }
  return kept;
}

// A file is kept if the table's new store lists it too, as it does after DROP PARTITION.
void CatalogTransaction::retireStoresOf(const CatalogVersion& before, const CatalogVersion& after,
                                        const PersistentMap<TableId, bool>& tables) {
  for (const StoreId id : before.storesMissingFrom(after, tables))
    retiredStores_.push_back(before.stores.at(id));
  for (const auto& [id, unused] : tables) {
    const Table* old = before.catalog.findTable(id);
    const Table* table = after.catalog.findTable(id);
    if (!old || !before.store(old->layout).hasFiles() ||
        (table && table->layout.store == old->layout.store))
      continue;
    std::set<FileLocation> kept;
    if (table) {
      for (const FileRecord& record : listAllFiles(after.store(table->layout).keySpace(), nullptr))
        kept.insert(record.location);
    }
    std::vector<FileRecord> records = listAllFiles(before.store(old->layout).keySpace(), nullptr);
    std::erase_if(records,
                  [&](const FileRecord& record) { return kept.contains(record.location); });
    retireFiles(before.stores.at(old->layout.store), std::move(records));
  }
}

void CatalogTransaction::publish(WriteBatch& batch, absl::FunctionRef<void()> write) {
  if (!hasChanges()) return write();
  const CatalogVersionPtr published = manager_.current();
  CatalogVersion draft = *rebased(*published);
  for (const auto& [name, sequence] : draft.catalog.changedSequences()) {
    if (isTemporarySequence(sequence)) draft.catalog.changedSequences().erase(name);
  }
  const std::shared_ptr<const State> kept = keptAfterCommit();
  retireStoresOf(*published, draft, state_->changed.tables);
  if (committed_) retireStoresOf(*committed_->version, *kept->version, committed_->temporaryTables);

  std::set<StoreId> named;
  for (const auto* tables : {&state_->changed.tables, &kept->temporaryTables}) {
    for (const auto& [id, unused] : *tables) {
      const Table* table = draft.catalog.findTable(id);
      for (const RowLayout* layout : table ? table->layouts() : std::vector<const RowLayout*>())
        named.insert(layout->store);
    }
  }
  for (const auto& [id, store] : newStores_) {
    if (!named.contains(id)) retiredStores_.push_back(store);
  }
  // A write that reports failure may still be there when the database is reopened, and it would
  // then need the new stores. So a rollback must no longer drop them.
  newStores_.clear();

  if (hasDurableChanges()) {
    manager_.publish(draft, state_->changed, state_->time.value_or(manager_.clock().now()), batch,
                     write);
  } else {
    write();
  }
  state_ = committed_ = kept->temporaryTables.empty() ? nullptr : kept;
}

std::vector<std::function<void()>> CatalogTransaction::finishCommit() noexcept {
  for (const std::shared_ptr<Store>& store : retiredStores_) drop(*store);
  for (const auto& [store, records] : retiredFiles_) store->files().remove(records);
  std::vector<std::function<void()>> actions = std::exchange(actions_, {});
  rollback();
  return actions;
}

void CatalogTransaction::drop(Store& store) noexcept {
  try {
    store.chunks().dropAll(/*isFinal=*/true);
    manager_.storage().dropKeySpace(store.keySpace());
  } catch (const SQLException&) {  // NOLINT(bugprone-empty-catch)
    // No catalog names the store, so it is dropped when the database is next opened.
  }
}

}  // namespace bennu
