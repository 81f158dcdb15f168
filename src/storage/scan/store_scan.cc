#include "storage/scan/store_scan.h"

#include <algorithm>

#include "storage/codec/key_navigation.h"
#include "storage/codec/row_key.h"
#include "storage/files/archived_rows.h"
#include "storage/scan/store_reads.h"

namespace bennu {
namespace {

constexpr std::size_t lookupsPerMorsel = 512;

bool hasMoreThan(const PendingView& pending, const KeySpan& span, std::size_t rows) {
  PendingCursor cursor(pending, Direction::Forward);
  const PendingRow* row = cursor.start(span);
  for (; row && rows > 0; --rows) row = cursor.step();
  return row != nullptr;
}

}  // namespace

void StoreScan::open(StoreView view, const ScanKeys& keys, ScanOptions options,
                     std::size_t cacheBytes) {
  close();
  view_ = std::move(view);
  keys_ = keys.keys;
  options_ = options;
  hasReachedChunk_ = false;
  const RowLayout& layout = *view_.layout;
  if (listLookups()) return;
  if (view_.reads) view_.reads->addScan(keys);

  guideposts_ = view_.store->guideposts();
  bounds_ = boundsOf(keys_);
  listBuckets(layout, keys, buckets_);
  mergesBuckets_ = options.isOrdered && buckets_.size() > 1 && !hasDisjointBuckets(layout);
  if (options.isOrdered && isForward() == layout.key.front().isDescending)
    std::ranges::reverse(buckets_);
  bucketsLeft_ = std::span(buckets_).first(mergesBuckets_ ? 1 : buckets_.size());
  const bool isLarge = guideposts_->summary().total.bytes > cacheBytes / 2 && keys_.isEverything();
  cacheBytes_ = cacheBytes;
  cachesRows_ = options.fillsCache && !isLarge;
  if (options.usesSegments && !mergesBuckets_) chunks_ = view_.store->chunks().forScan();
}

// Lists the keys for point lookups. Returns false if a scan is cheaper.
bool StoreScan::listLookups() {
  const RowLayout& layout = *view_.layout;
  constexpr std::size_t sealedRowsForLookup = 500;
  constexpr std::size_t alwaysLookedUp = 4096;
  const std::optional<std::size_t> few = countPoints(keys_, layout.key.size(), alwaysLookedUp);
  if (!few) {
    const std::size_t sealed =
        options_.usesSegments ? view_.store->chunks().forScan()->sealedRows : 0;
    const bool isSealed = sealed > view_.store->estimateRows() / 2;
    if (!countPoints(keys_, layout.key.size(),
                     isSealed ? std::min(sealed / sealedRowsForLookup, maxLookups) : maxLookups))
      return false;
  }
  forEachPoint(keys_, layout, layout.key.size(),
               [&](std::string_view key) { lookups_.push_back(lookupBytes_.copy(key)); });
  if (!isForward()) std::ranges::reverse(lookups_);
  // Each morsel reads the row groups that hold its keys, so keys in the same row group should be in
  // the same morsel.
  if (!options_.isOrdered && view_.store->hasFiles()) std::ranges::sort(lookups_);
  return true;
}

void StoreScan::openAtKey(StoreView view, std::string_view key) {
  close();
  view_ = std::move(view);
  lookups_.push_back(key);
}

void StoreScan::close() {
  view_ = {};
  keys_ = {};
  guideposts_ = nullptr;
  chunks_ = nullptr;
  filters_.reset();
  lookupBytes_.clear();
  lookups_.clear();
  remaining_.reset();
  nextLookup_ = 0;
  bucketsLeft_ = {};
  files_.stop();
}

bool StoreScan::nextMorsel(Morsel& morsel) {
  morsel.chunk = nullptr;
  morsel.group.file = nullptr;
  if (nextLookup_ < lookups_.size()) {
    const std::size_t count = std::min(lookupsPerMorsel, lookups_.size() - nextLookup_);
    morsel.keys = std::span(lookups_).subspan(nextLookup_, count);
    nextLookup_ += count;
    return true;
  }
  morsel.keys = {};
  while (!remaining_) {
    if (nextRowGroup(morsel)) return true;
    if (bucketsLeft_.empty()) return false;
    if (enterArchives()) {
      bucketsLeft_ = bucketsLeft_.subspan(1);
    } else {
      remaining_ = bounds_;
    }
  }
  morsel.span = *remaining_;
  morsel.bucket = mergesBuckets_ ? Morsel::allBuckets : bucketsLeft_.front();
  chooseMorsel(morsel);
  advancePast(morsel.span);
  if (!remaining_) bucketsLeft_ = bucketsLeft_.subspan(1);
  return true;
}

// Starts reading the next bucket's archives by column. Returns false if the bucket is not archived
// or cannot be read that way. A cursor then reads it, which works for any bucket.
bool StoreScan::enterArchives() {
  const RowLayout& layout = *view_.layout;
  if (!layout.ranges || mergesBuckets_ || !isForward() || !options_.usesSegments) return false;
  if (!view_.store->files().mayHold(rangeOf(layout, bucketsLeft_.front()).id)) return false;
  const KeySpan bucket = KeySpan().under(keyPrefix(layout, bucketsLeft_.front()));
  if (!view_.pending.empty() && hasMoreThan(view_.pending, bucket, 0)) return false;
  std::vector<FileRecord> records = listFiles(view_.store->keySpace(), view_.snapshot, bucket);
  if (records.empty() || hasLateRows(view_.store->keySpace(), view_.snapshot, bucket)) return false;
  const KeySpan wanted = bounds_.under(bucket.low);
  std::erase_if(records, [&](const FileRecord& each) {
    return each.last < wanted.low || each.first >= wanted.high;
  });
  files_.start(std::move(records));
  return true;
}

bool StoreScan::nextRowGroup(Morsel& morsel) {
  while (!files_.isDone() &&
         files_.next(view_.store->files().registry(), *shape_.table, morsel.group)) {
    const ParquetFile& file = *morsel.group.file;
    if (file.isArchive()) {
      selectBlocks(file.fenceKeys().groups[morsel.group.index], keys_, view_.layout->key, bounds_,
                   morsel.blockSelection);
      if (std::ranges::count(morsel.blockSelection, BlockSelection::None) ==
          std::ssize(morsel.blockSelection)) {
        shape_.count(&ScanCounts::rowGroupsSkipped);
        continue;
      }
    }
    if (!filters_) filters_ = shape_.makeFilters();
    return true;
  }
  morsel.group.file = nullptr;
  return false;
}

// Narrows the morsel's span, which starts as the rest of the bucket, to one chunk or to rows
// between two chunks.
void StoreScan::chooseMorsel(Morsel& morsel) {
  const std::string prefix = keyPrefix(*view_.layout, bucketsLeft_.front());
  if (!chunks_ || chunks_->sealed.empty()) return cutAtGuidepost(morsel, prefix);

  // Finds the chunk in which the span starts, or else the next chunk in scan order.
  const KeySpan stored = morsel.span.under(prefix);
  const std::vector<ChunkPtr>& sealed = chunks_->sealed;
  std::size_t index = chunks_->firstEndingAbove(isForward() ? stored.low : stored.high);
  if (!isForward() && (index == sealed.size() || sealed[index]->span.low >= stored.high)) --index;
  if (index >= sealed.size()) return cutAtGuidepost(morsel, prefix);
  Chunk& chunk = *sealed[index];

  if (isForward() ? chunk.span.low > stored.low : chunk.span.high < stored.high) {
    cutAt(morsel, isForward() ? chunk.span.low : chunk.span.high, prefix);
    return cutAtGuidepost(morsel, prefix);
  }

  cutAt(morsel, isForward() ? chunk.span.high : chunk.span.low, prefix);
  // If the first rows have been deleted, as at the head of a queue, the scan stays with the rows.
  const bool isFirst = !std::exchange(hasReachedChunk_, true);
  if (options_.mayEndEarly && (isFirst || chunk.patchRows > 0))
    return cutAtFenceKey(morsel, chunk.header);
  selectBlocks(chunk.header.fenceKeys, keys_, view_.layout->key, morsel.span,
               morsel.blockSelection);
  if (!shouldReadSegments(morsel.blockSelection) || !isUsable(chunk)) return;
  morsel.chunk = &chunk;
  if (!filters_) filters_ = shape_.makeFilters();
}

bool StoreScan::isUsable(const Chunk& chunk) const {
  const auto isRowsOnly = [&](ColumnId column) { return !chunk.hasColumn(column); };
  return chunk.isReadableAt(*view_.snapshot) && std::ranges::none_of(shape_.columns, isRowsOnly) &&
         (view_.pending.empty() || !hasMoreThan(view_.pending, chunk.span, chunk.rows() / 8 + 8));
}

// Ends the morsel at `storedKey`, if that key lies strictly inside the morsel's span.
void StoreScan::cutAt(Morsel& morsel, std::string_view storedKey, std::string_view prefix) const {
  if (!storedKey.starts_with(prefix)) return;
  const std::string_view cut = storedKey.substr(prefix.size());
  if (cut <= morsel.span.low || !isBelow(cut, morsel.span.high)) return;
  (isForward() ? morsel.span.high : morsel.span.low) = cut;
}

void StoreScan::cutAtGuidepost(Morsel& morsel, const std::string& prefix) const {
  const std::size_t next = isForward()
                               ? guideposts_->countAtOrBelow(prefix + morsel.span.low)
                               : guideposts_->countBelow(morsel.span.under(prefix).high) - 1;
  if (next < guideposts_->size()) cutAt(morsel, guideposts_->key(next), prefix);
}

// Ends the morsel at the second fence key in scan order, so that the morsel contains a whole block
// if the chunk has one.
void StoreScan::cutAtFenceKey(Morsel& morsel, const ChunkHeader& header) const {
  const auto fenceKeys = std::span(header.fenceKeys).first(header.shape.blocks());
  const auto countBelow = [&](const std::string& bound) -> std::size_t {
    return std::ranges::lower_bound(fenceKeys, bound) - fenceKeys.begin();
  };
  const std::size_t end =
      morsel.span.high.empty() ? fenceKeys.size() : countBelow(morsel.span.high);
  const std::size_t fenceKey = isForward() ? countBelow(morsel.span.low) + 1 : end - 2;
  if (fenceKey < fenceKeys.size()) cutAt(morsel, fenceKeys[fenceKey], "");
}

// Moves past `done`, and past the gap in the keys that follows it.
void StoreScan::advancePast(const KeySpan& done) {
  std::string& edge = isForward() ? remaining_->low : remaining_->high;
  const std::string& cut = isForward() ? done.high : done.low;
  if (cut == (isForward() ? remaining_->high : remaining_->low)) return remaining_.reset();
  const KeyProbe probe = probeKey(keys_, view_.layout->key, cut, options_.direction, edge);
  if (probe == KeyProbe::Inside) edge = cut;
  const bool isOver = isForward() ? remaining_->isEmpty() : remaining_->high <= remaining_->low;
  if (probe == KeyProbe::Past || isOver) remaining_.reset();
}

}  // namespace bennu
