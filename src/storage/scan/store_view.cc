#include "storage/scan/store_view.h"

#include <algorithm>
#include <map>

#include "base/common/hash.h"
#include "storage/codec/row_decoder.h"
#include "storage/codec/row_key.h"
#include "storage/scan/row_cursor.h"
#include "storage/scan/store_reads.h"

namespace bennu {

bool StoreView::mayBeArchived(std::string_view key) const {
  return layout->ranges && store->files().mayHold(rangeIdOf(key));
}

void StoreView::findAllStored(std::span<const std::string_view> keys,
                              const KeySpace::Visitor& visit, bool fillsRowCache) const {
  const KeySpace& keySpace = store->keySpace();
  if (!layout->ranges) return keySpace.getMany(keys, snapshot, visit, fillsRowCache);
  // A snapshot is needed even for the latest rows, because a range may move between tiers from one
  // read to the next.
  const SnapshotPtr latest = snapshot ? nullptr : store->files().registry().storage().snapshot();
  const Snapshot& moment = snapshot ? *snapshot : *latest;
  if (std::ranges::none_of(keys, [&](std::string_view key) { return mayBeArchived(key); }))
    return keySpace.getMany(keys, &moment, visit, fillsRowCache);

  // The archived keys are looked up in key order, so that each row group is read only once.
  std::map<std::string_view, std::string> values;
  keySpace.getMany(keys, &moment,
                   [&](std::size_t index, std::string_view value) { values[keys[index]] = value; });
  for (const std::string_view key : keys) values.try_emplace(key);
  RowCursor rows(*store, *layout, &moment, Direction::Forward);
  for (auto& [key, value] : values) {
    if (value.empty() && mayBeArchived(key) &&
        rows.start({std::string(key), std::string(key) + '\0'}))
      value = rows.value();
  }
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (const std::string& value = values[keys[index]]; !value.empty()) visit(index, value);
  }
}

std::string_view StoreView::findStored(std::string_view key, std::string& scratch) const {
  std::string_view present;
  if (store->keySpace().get(key, snapshot, scratch)) {
    present = scratch;
  } else if (mayBeArchived(key)) {
    findAllStored(
        {&key, 1}, [&](std::size_t, std::string_view value) { present = scratch = value; },
        /*fillsRowCache=*/false);
  }
  if (!asOf.table) return present;
  std::string version;
  scratch = std::string(asOf.find(key, present, version));
  return scratch;
}

std::string_view StoreView::find(std::string_view key, std::string& scratch) const {
  if (reads) reads->addKeys({&key, 1});
  if (pending.empty()) return findStored(key, scratch);
  std::string spilled;
  const std::optional<PendingRow> row = pending.find(key, spilled);
  if (!row) return findStored(key, scratch);
  if (row->kind == WriteKind::Delete) return {};
  std::string stored;
  const std::string_view value =
      row->kind == WriteKind::Upsert
          ? resolveValue(*row, findStored(key, stored), layout->values, scratch)
          : row->value;
  return spilled.empty() ? value : std::string_view(scratch = std::string(value));
}

void StoreView::findAll(std::span<const std::string_view> keys, const Visitor& visit,
                        bool fillsRowCache) const {
  std::string scratch;
  std::string version;
  std::string spilled;
  std::size_t next = 0;
  if (reads) reads->addKeys(keys);
  const auto visitNext = [&](std::string_view stored) {
    if (asOf.table) stored = asOf.find(keys[next], stored, version);
    std::string_view seen = stored;
    if (const std::optional<PendingRow> row = pending.find(keys[next], spilled)) {
      seen =
          row->kind == WriteKind::Delete ? "" : resolveValue(*row, stored, layout->values, scratch);
    }
    visit(next++, stored, seen);
  };
  findAllStored(
      keys,
      [&](std::size_t index, std::string_view stored) {
        while (next < index) visitNext({});
        visitNext(stored);
      },
      fillsRowCache);
  while (next < keys.size()) visitNext({});
}

std::string_view StoreView::readRows(std::span<const std::string_view>& keys, RowDecoder& rows,
                                     bool fillsRowCache) const {
  // Keys are looked up a few at a time, so that a batch of large rows stays small. Archived rows
  // are looked up together, because each call reads their row groups.
  const std::size_t keysAtOnce = store->hasFiles() ? 512 : 32;
  std::string_view missing;
  while (!keys.empty() && !rows.isFull()) {
    const auto some = keys.first(std::min({keys.size(), keysAtOnce, batchRows - rows.size()}));
    findAll(
        some,
        [&](std::size_t i, std::string_view /*stored*/, std::string_view seen) {
          if (seen.empty()) {
            missing = some[i];
          } else {
            rows.add(some[i], seen);
          }
        },
        fillsRowCache);
    keys = keys.subspan(some.size());
  }
  return missing;
}

std::optional<std::string_view> findChangedKey(const StoreView& view,
                                               std::span<const std::string_view> keys,
                                               const Snapshot* later) {
  std::vector<Fingerprint> before(keys.size());
  StoreView{view.layout, view.store, view.snapshot}.findAll(
      keys, [&](std::size_t i, std::string_view stored, std::string_view) {
        before[i] = fingerprintOf(stored);
      });
  std::optional<std::string_view> changed;
  StoreView{view.layout, view.store, later}.findAll(
      keys, [&](std::size_t i, std::string_view stored, std::string_view) {
        if (before[i] != fingerprintOf(stored)) changed = keys[i];
      });
  return changed;
}

}  // namespace bennu
