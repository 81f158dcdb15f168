#include "storage/table/range_deletion.h"

#include "storage/codec/row_history.h"
#include "storage/codec/row_key.h"
#include "storage/files/file_list.h"
#include "storage/kv/cursor.h"

namespace bennu {
namespace {

// Deletes the history of a range's rows. The versions of a row are keyed by the size of the row's
// key and then by that key, so each key size needs its own range tombstone.
void deleteVersions(const KeySpace& history, RangeId range, WriteBatch& batch) {
  batch.deleteRange(history, spanOfRange(range));
  const KeySpan versions = KeySpan().under({RowVersion::space});
  Cursor cursor(history, nullptr, Direction::Forward, /*fillsCache=*/false);
  for (bool more = cursor.start(versions); more;) {
    std::string_view rest = cursor.key().substr(1);
    takeVarint(rest);
    const std::string sized(cursor.key().substr(0, cursor.key().size() - rest.size()));
    batch.deleteRange(history, spanOfRange(range).under(sized));
    more = cursor.skipTo(successorOf(sized));
  }
}

}  // namespace

RangeDeletion::RangeDeletion(CatalogVersionPtr version, const DroppedRange& dropped)
    : version_(std::move(version)),
      range_(dropped.range),
      table_(version_->catalog.findTable(dropped.table->id)) {
  if (!table_) return;
  for (const RowLayout* layout : dropped.table->layouts()) {
    const RowLayout* kept = table_->findLayout(layout->store);
    if (kept && kept->ranges) partitioned_.push_back(kept);
  }
}

std::vector<Store*> RangeDeletion::stores() const {
  std::vector<Store*> stores;
  for (const RowLayout* layout : partitioned_) stores.push_back(&version_->store(*layout));
  return stores;
}

void RangeDeletion::addTo(StoreLoader& loader, WriteBatch& batch,
                          CatalogTransaction& transaction) const {
  if (partitioned_.empty()) return;
  const KeySpan span = spanOfRange(range_);
  for (Store* store : stores()) {
    loader.retireChunks(*store, span);
    batch.deleteRange(store->keySpace(), span);
  }
  if (table_->history)
    deleteVersions(version_->store(table_->history->layout).keySpace(), range_, batch);
  const std::shared_ptr<Store>& rows = version_->stores.at(table_->layout.store);
  batch.deleteRange(rows->keySpace(), span.under({lateSpace}));
  std::vector<FileRecord> archive = listFiles(rows->keySpace(), nullptr, span);
  for (const FileRecord& record : archive) batch.remove(rows->keySpace(), record.key());
  transaction.retireFiles(rows, std::move(archive));
}

void RangeDeletion::noteDeleted(CatalogManager& catalogManager) const {
  for (const RowLayout* layout : partitioned_)
    noteRangeDeleted(catalogManager, *version_, *layout, spanOfRange(range_));
}

void noteRangeDeleted(CatalogManager& catalogManager, const CatalogVersion& version,
                      const RowLayout& layout, const KeySpan& span) {
  Store& store = version.store(layout);
  store.deletedRanges().add(catalogManager.storage(), span);
  try {
    if (store.guideposts()->wereCollected())
      catalogManager.storeGuideposts(version, layout, store.guideposts()->without(span));
  } catch (const SQLException&) {  // NOLINT(bugprone-empty-catch)
    // Guideposts are only estimates, so stale ones do no harm.
  }
}

}  // namespace bennu
