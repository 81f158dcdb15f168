#include "storage/index/unique_check_sink.h"

#include <algorithm>

#include "base/common/hash.h"
#include "storage/index/index_entries.h"
#include "storage/index/index_maintainer.h"
#include "storage/index/unique_check.h"

namespace bennu {

void UniqueCheckSink::watch(const CatalogVersion& version, const Table& table,
                            std::span<const PendingRow> rows) {
  if (table.indexes.empty()) return;
  for (const Index* index : version.indexRouter(table)->indexesFor(rows)) {
    if (index->isUnique && maintenancePhaseOf(version, *index) == IndexBuildState::Phase::Enforcing)
      watched_.push_back(
          {&table, index, &version.store(table.layout), &version.store(index->layout)});
  }
}

void UniqueCheckSink::write(Store& store, std::string_view key, std::string_view value) {
  next_.write(store, key, value);
  for (Watched& watched : watched_) {
    if (watched.store == &store) watched.changes.emplace_back(bytes_.copy(key), value.empty());
  }
}

void UniqueCheckSink::noteExpired(Store& index, std::string_view /*entryKey*/) {
  for (Watched& watched : watched_) {
    if (watched.store == &index) watched.changes.back().second = true;
  }
}

std::vector<LockKey> UniqueCheckSink::valueLocks() const {
  std::vector<LockKey> locks;
  for (const auto& [table, index, rows, store, changes] : watched_) {
    for (const auto& [key, isRemoved] : changes) {
      const std::string_view value = isRemoved ? "" : uniquePartOf(*index, key);
      if (!value.empty()) locks.push_back(lock_keys::ofUniqueValue(index->layout.store, value));
    }
  }
  return locks;
}

void UniqueCheckSink::check() {
  for (auto& [table, index, rows, store, changes] : watched_) {
    if (changes.empty()) continue;
    std::ranges::sort(changes);
    UniqueCheck check(*table, *index, *rows, &store->keySpace());
    for (const auto& [key, isRemoved] : changes) check.add(key, isRemoved);
    check.finish();
  }
}

}  // namespace bennu
