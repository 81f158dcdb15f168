#include "storage/txn/table_writes.h"

#include <algorithm>
#include <utility>

#include "storage/index/index_entries.h"

namespace bennu {

void TableWrites::reset(TablePtr table) {
  table_ = std::move(table);
  overlays_.clear();
  uniqueOwners_.clear();
  rules_.clear();
  hasQueriedRules_ = false;
  sideBytes_ = 0;
  rows_.clear();
}

void TableWrites::setUniqueOwner(StoreId index, const std::string& value, const std::string& key) {
  if (uniqueOwners_[index].insert_or_assign(value, key).second) {
    sideBytes_ += 2 * sizeof(std::string) + value.size() + key.size();
  }
}

const RuleUse& TableWrites::keep(std::shared_ptr<UpsertRule> rule, const RunValues& run) {
  RuleUse& use = rules_.emplace_front(std::move(rule));
  if (use.rule->isOnDuplicate()) use.run = run;
  sideBytes_ += sizeof use + use.run.parameters.size() * sizeof(Value);
  return use;
}

std::size_t TableWrites::bytesHeld() const {
  std::size_t bytes = rows_.bytesHeld() + sideBytes_;
  for (const auto& [store, overlay] : overlays_) bytes += overlay.entries.bytesHeld();
  return bytes;
}

PendingView TableWrites::viewRows() {
  for (auto& [store, overlay] : overlays_) {
    for (const PendingRow& row : rows_.log()) overlay.staleRows.push_back(row.key);
  }
  return rows_.view();
}

PendingView TableWrites::view(const Table& table, const RowLayout& layout, const ReadPoint& point) {
  PendingView pendingRows = viewRows();
  if (layout.store == table.layout.store || pendingRows.empty()) return pendingRows;

  // It is taken out while it changes, so that an error cannot leave it half done.
  IndexOverlay overlay = std::move(overlays_[layout.store]);
  overlays_.erase(layout.store);
  const std::uint64_t number = point.version->catalog.versionNumber();
  if (overlay.sequence != point.snapshot->sequence() || overlay.catalogVersion != number) {
    overlay = {.sequence = point.snapshot->sequence(), .catalogVersion = number};
    for (const PendingRow& row : rows_.sorted()) overlay.staleRows.push_back(row.key);
  }
  refresh(overlay, table, *table.findIndex(layout.store),
          {&table.layout, &point.version->store(table.layout), point.snapshot.get(), pendingRows});
  return (overlays_[layout.store] = std::move(overlay)).entries.view();
}

void TableWrites::refresh(IndexOverlay& overlay, const Table& table, const Index& index,
                          const StoreView& rows) {
  IndexEntryMaker maker(table, index);
  Arena& bytes = overlay.entries.bytes();
  std::vector<PendingRow>& log = overlay.entries.log();
  const std::vector<std::string_view> keys = std::exchange(overlay.staleRows, {});
  rows.findAll(keys, [&](std::size_t i, std::string_view stored, std::string_view seen) {
    // Its range has been dropped since, and it will never be committed.
    if (table.layout.ranges && !table.layout.ranges->find(rangeIdOf(keys[i]))) return;
    const std::array<RowImage, 2> images{{{keys[i], stored}, {keys[i], seen}}};
    const std::span<const RowImage> entries = maker.make(images);
    const auto [position, isFirst] = overlay.entryKeyOfRow.try_emplace(keys[i]);
    std::string_view& entryKey = position->second;
    if (isFirst) entryKey = bytes.copy(entries[0].key);
    if (!entryKey.empty()) log.push_back({.key = entryKey, .kind = WriteKind::Delete});
    entryKey = bytes.copy(entries[1].key);
    if (entryKey.empty()) return;
    log.push_back(
        {.key = entryKey, .value = bytes.copy(entries[1].value), .kind = WriteKind::Replace});
  });
}

}  // namespace bennu
