#include "storage/index/index_overlay.h"

#include <array>
#include <utility>

#include "storage/codec/row_key.h"
#include "storage/index/index_entries.h"

namespace bennu {

void IndexOverlay::markStale(std::span<const PendingRow> rows) {
  for (const PendingRow& row : rows) staleRows_.push_back(row.key);
}

PendingView IndexOverlay::view(const Table& table, const Index& index, const StoreView& rows) {
  IndexEntryMaker maker(table, index);
  Arena& bytes = entries_.bytes();
  std::vector<PendingRow>& log = entries_.log();
  const std::vector<std::string_view> keys = std::exchange(staleRows_, {});
  rows.findAll(keys, [&](std::size_t i, std::string_view stored, std::string_view seen) {
    // The row's range has been dropped since it was written, so the row will never be committed.
    if (table.layout.ranges && !table.layout.ranges->find(rangeIdOf(keys[i]))) return;
    const std::array<RowImage, 2> images{{{keys[i], stored}, {keys[i], seen}}};
    const std::span<const RowImage> entries = maker.make(images);
    const auto [position, isFirst] = entryKeyOfRow_.try_emplace(keys[i]);
    std::string_view& entryKey = position->second;
    if (isFirst) entryKey = bytes.copy(entries[0].key);
    if (!entryKey.empty()) log.push_back({.key = entryKey, .kind = WriteKind::Delete});
    entryKey = bytes.copy(entries[1].key);
    if (entryKey.empty()) return;
    log.push_back(
        {.key = entryKey, .value = bytes.copy(entries[1].value), .kind = WriteKind::Replace});
  });
  return entries_.view();
}

}  // namespace bennu
