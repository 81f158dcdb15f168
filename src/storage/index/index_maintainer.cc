#include "storage/index/index_maintainer.h"

namespace bennu {

IndexBuildState::Phase maintenancePhaseOf(const CatalogVersion& version, const Index& index) {
  return index.isComplete() ? IndexBuildState::Phase::Enforcing
                            : version.store(index.layout).build().phase;
}

std::vector<Store*> IndexMaintainer::storesOf(const CatalogVersion& version, const Table& table) {
  std::vector<Store*> stores;
  for (const Index& index : table.indexes) {
    if (maintenancePhaseOf(version, index) >= IndexBuildState::Phase::Maintaining)
      stores.push_back(&version.store(index.layout));
  }
  return stores;
}

IndexMaintainer::IndexMaintainer(const CatalogVersion& version, const Table& table,
                                 TtlCheck& ttlCheck, RowSink& sink)
    : version_(version),
      ttlCheck_(ttlCheck),
      sink_(sink),
      router_(table.indexes.empty() ? nullptr : version.indexRouter(table)) {}

void IndexMaintainer::select(std::span<const PendingRow> rows) {
  if (!router_) return;
  selected_.clear();
  recordingBuilds_.clear();
  const Table& table = router_->table();
  for (const Index* index : router_->indexesFor(rows)) {
    Store& store = version_.store(index->layout);
    const IndexBuildState::Phase phase = maintenancePhaseOf(version_, *index);
    if (phase == IndexBuildState::Phase::Recording) recordingBuilds_.push_back(&store.build());
    if (phase <= IndexBuildState::Phase::Recording) continue;
    auto found = maintained_.find(index);
    if (found == maintained_.end()) {
      // An expired row has given up its unique values, so rewriting it must lock and check them
      // again.
      const bool rewritesAll =
          index->layout.holds(writeTimeColumn) || (index->isUnique && table.ttl);
      found =
          maintained_.try_emplace(index, index, &store, IndexEntryMaker(table, *index), rewritesAll)
              .first;
    }
    selected_.push_back(&found->second);
  }
}

void IndexMaintainer::update(std::span<const RowImage> images) {
  for (MaintainedIndex* index : selected_) {
    const auto write = [&](std::string_view key, std::string_view value) {
      sink_.write(*index->store, key, value);
    };
    const std::span<const RowImage> entries = index->maker.makePairs(images);
    for (std::size_t i = 0; i < entries.size(); i += 2) {
      removeEntry(*index->definition, entries[i], entries[i + 1], write);
      putEntry(*index->definition, index->rewritesAll ? RowImage() : entries[i], entries[i + 1],
               write);
      if (index->definition->isUnique && !entries[i + 1].value.empty() &&
          ttlCheck_.hasExpired(images[i + 1].key, images[i + 1].value))
        sink_.noteExpired(*index->store, entries[i + 1].key);
    }
  }
}

void IndexMaintainer::recordForBuilds(std::span<const PendingRow> rows) const {
  for (IndexBuildState* build : recordingBuilds_) {
    const std::scoped_lock lock(build->recordMutex);
    for (const PendingRow& row : rows) build->record(row.key);
  }
}

}  // namespace bennu
