#include "storage/columnar/patch_cache.h"

#include <algorithm>

namespace bennu {

void PatchCache::endWrite(std::uint64_t latestSequence) {
  std::shared_ptr<const Entry> stale;
  const std::scoped_lock lock(mutex_);
  lastWrite_ = std::max(lastWrite_, latestSequence);
  stale.swap(entry_);
  --writers_;
}

// Two snapshots see the same patch if every write to the patch came before both of them.
std::shared_ptr<const PatchCache::Entry> PatchCache::find(std::uint64_t sequence) const {
  const std::scoped_lock lock(mutex_);
  return writers_ == 0 && lastWrite_ <= sequence ? entry_ : nullptr;
}

void PatchCache::offer(const std::shared_ptr<const Entry>& entry, const Tally& tally,
                       std::size_t maxBytes) {
  const std::size_t bytes = entry->bytes.bytesHeld() + entry->rows.capacity() * sizeof(PatchRow);
  const std::scoped_lock lock(mutex_);
  if (writers_ > 0 || lastWrite_ > entry->sequence || *tally + bytes > maxBytes) return;
  *tally += bytes;
  entry_ = {entry.get(), [entry, tally, bytes](const Entry*) { *tally -= bytes; }};
}

void PatchCache::clear() {
  const std::scoped_lock lock(mutex_);
  entry_ = nullptr;
}

}  // namespace bennu
