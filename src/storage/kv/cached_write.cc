#include "storage/kv/cached_write.h"

#include <absl/cleanup/cleanup.h>
#include <rocksdb/db.h>
#include <algorithm>

namespace bennu {

CachedWrite::Target& CachedWrite::targetOf(CachedRows& rows) {
  const auto found = std::ranges::find(targets_, &rows, &Target::rows);
  return found != targets_.end() ? *found : targets_.emplace_back(&rows, rows.wantsChanges());
}

void CachedWrite::add(const KeySpace& space, KeyChange change) {
  constexpr std::size_t maxListedBytes = std::size_t{8} << 20;
  if (!space.cachedRows()) return;
  Target& target = targetOf(*space.cachedRows());
  target.isListed &= bytes_.bytesHeld() < maxListedBytes;
  if (!target.isListed) return;
  if (change.key.size() + change.value.size() > RowPage::maxRowBytes)
    change = {change.key, "", KeyChange::Kind::TooLarge};
  target.list.push_back({bytes_.copy(change.key), bytes_.copy(change.value), change.kind});
}

void CachedWrite::addUnlisted(const KeySpace& space) {
  if (space.cachedRows()) targetOf(*space.cachedRows()).isListed = false;
}

void CachedWrite::addUnlisted(const CachedWrite& other) {
  for (const Target& target : other.targets_) targetOf(*target.rows).isListed = false;
}

void CachedWrite::clear() {
  targets_.clear();
  bytes_.clear();
}

void CachedWrite::run(rocksdb::DB& db, absl::FunctionRef<void()> write) {
  std::size_t begun = 0;
  bool hasFailed = true;
  const absl::Cleanup endWrites = [&] {
    const std::uint64_t sequence = db.GetLatestSequenceNumber();
    for (const Target& target : std::span(targets_).first(begun))
      target.rows->endWrite(target.changes, hasFailed, sequence);
  };
  for (auto& [rows, isListed, list, changes] : targets_) {
    if (isListed) keepLastChanges(list);
    changes = isListed ? CachedRows::Changes(list) : std::nullopt;
    rows->beginWrite(changes);
    ++begun;
  }
  write();
  hasFailed = false;
}

}  // namespace bennu
