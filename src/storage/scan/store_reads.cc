#include "storage/scan/store_reads.h"

#include "storage/codec/key_navigation.h"
#include "storage/codec/row_key.h"
#include "storage/scan/row_cursor.h"
#include "storage/scan/store_view.h"

namespace bennu {
namespace {

constexpr std::size_t maxReadSetBytes = std::size_t{16} << 20;

bool rowsDiffer(RowCursor& then, RowCursor& now, const KeySpan& span,
                const Cancellation& cancellation) {
  bool hasThen = then.start(span);
  bool hasNow = now.start(span);
  for (std::size_t rows = 1; hasThen && hasNow; ++rows) {
    if (then.key() != now.key() || then.value() != now.value()) return true;
    if (rows % batchRows == 0) cancellation.check();
    hasThen = then.step();
    hasNow = now.step();
  }
  return hasThen != hasNow;
}

}  // namespace

void StoreReads::grow(std::size_t bytes) {
  bytes_ += bytes;
  if (bytes_ <= maxReadSetBytes) return;
  isEverything_ = true;
  keys_ = decltype(keys_)();
  scans_ = decltype(scans_)();
}

void StoreReads::addKeys(std::span<const std::string_view> keys) {
  const std::scoped_lock lock(mutex_);
  for (const std::string_view key : keys) {
    if (!isEverything_ && keys_.emplace(key).second) grow(sizeof(std::string) + key.size());
  }
}

void StoreReads::addScan(const ScanKeys& keys) {
  if (keys.keys.isEmpty()) return;
  const std::scoped_lock lock(mutex_);
  if (isEverything_) return;
  scans_.push_back(keys);
  const std::size_t intervals = keys.keys.isEverything() ? 0 : keys.keys.intervals().size();
  grow((intervals + 1) * 2 * sizeof(KeySet::Interval));
}

void StoreReads::addEverything() {
  const std::scoped_lock lock(mutex_);
  grow(maxReadSetBytes + 1);
}

bool StoreReads::differ(Store& store, const RowLayout& layout, const Snapshot& then,
                        const Snapshot& now, const Cancellation& cancellation) const {
  const std::scoped_lock lock(mutex_);
  if (isEverything_) return true;
  const std::vector<std::string_view> keys(keys_.begin(), keys_.end());
  if (findChangedKey({&layout, &store, &then}, keys, &now)) return true;
  if (scans_.empty()) return false;

  RowCursor earlier(store, layout, &then, Direction::Forward);
  RowCursor later(store, layout, &now, Direction::Forward);
  std::vector<int> buckets;
  for (const ScanKeys& scan : scans_) {
    listBuckets(layout, scan, buckets);
    for (const int bucket : buckets) {
      const std::string prefix = keyPrefix(layout, bucket);
      const auto isSame = [&](const KeySpan& span, bool /*isExact*/) {
        return !rowsDiffer(earlier, later, span.under(prefix), cancellation);
      };
      if (!forEachSpan(scan.keys, isSame)) return true;
    }
  }
  return false;
}

}  // namespace bennu
