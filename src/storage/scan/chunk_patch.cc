#include "storage/scan/chunk_patch.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/types/key_codec.h"
#include "storage/codec/key_navigation.h"
#include "storage/codec/row_key.h"
#include "storage/kv/cursor.h"

namespace bennu {
namespace {

// The range of a block's rows that match a key in the columns compared so far.
struct Candidates {
  RowIndex first = 0;
  RowIndex end = 0;
};

// Returns the first row that fails `passes`. The rows that pass must come first. The binary search
// is branchless, to avoid mispredictions.
template <typename Passes>
RowIndex firstFailing(Candidates rows, const Passes& passes) {
  if (rows.first == rows.end) return rows.first;
  RowIndex base = rows.first;
  for (RowIndex count = rows.end - rows.first; count > 1; count -= count / 2) {
    base += static_cast<RowIndex>(passes(base + count / 2)) * (count / 2);
  }
  return base + passes(base);
}

// Narrows each key's candidates by one more key column. The column is sorted within each range of
// candidates.
template <typename T>
void narrowBy(const Vector& column, const Vector& wanted, bool isDescending,
              std::span<Candidates> candidates) {
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    auto& [first, end] = candidates[i];
    if (first == end) continue;
    const bool wantsNull = wanted.isNull(i);
    const T& value = wanted.at<T>(i);
    const auto comesBefore = [&](RowIndex row) {
      if (wantsNull || column.isNull(row)) return !wantsNull;
      return isDescending ? isLess(value, column.at<T>(row)) : isLess(column.at<T>(row), value);
    };
    const auto isSame = [&](RowIndex row) {
      if (wantsNull || column.isNull(row)) return wantsNull == column.isNull(row);
      return isEqual(column.at<T>(row), value);
    };
    if (column.isConstant()) {
      if (!isSame(0)) first = end = comesBefore(0) ? end : first;
      continue;
    }
    first = firstFailing({first, end}, comesBefore);
    // Usually at most one row matches, which two comparisons can show.
    const RowIndex near = std::min(first + 2, end);
    RowIndex last = first;
    while (last < near && isSame(last)) ++last;
    end = last < near ? last : firstFailing({last, end}, isSame);
  }
}

// Returns the number of leading key parts that are the same in all of `keys` and all of the chunk's
// rows, and removes those parts from `keys`.
std::size_t skipSharedParts(const ChunkHeader& header, const RowLayout& layout,
                            std::span<std::string_view> keys) {
  std::array<std::string_view, 4> ends{header.fenceKeys.front(), header.fenceKeys.back(),
                                       keys.front(), keys.back()};
  std::size_t parts = 0;
  std::size_t bytes = 0;
  for (; parts < layout.key.size() && std::ranges::none_of(ends, &std::string_view::empty);
       ++parts) {
    std::array<std::string_view, ends.size()> values;
    for (std::size_t i = 0; i < ends.size(); ++i)
      values[i] = takeKeyPart(ends[i], layout.key[parts]);
    if (std::ranges::count(values, values.front()) < std::ssize(values)) break;
    bytes += values.front().size();
  }
  for (std::string_view& key : keys) key.remove_prefix(bytes);
  return parts;
}

// Returns the morsel's span, widened to include the whole of each block that straddles either end.
KeySpan spanOfBlocks(const Morsel& morsel) {
  const std::vector<std::string>& fenceKeys = morsel.chunk->header.fenceKeys;
  KeySpan span = morsel.span;
  for (std::size_t block = 0; block < morsel.blockSelection.size(); ++block) {
    if (morsel.blockSelection[block] != BlockSelection::Some) continue;
    if (fenceKeys[block] < span.low) span.low = fenceKeys[block];
    if (!isBelow(fenceKeys[block + 1], span.high)) span.high = fenceKeys[block + 1] + '\0';
  }
  return span;
}

}  // namespace

void ChunkPatch::load(const Morsel& morsel) {
  chunk_ = morsel.chunk;
  cached_ = nullptr;
  own_ = nullptr;
  rows_ = {};
  const StoreView& view = scan_.view();
  if (chunk_->patchRows == 0 && view.pending.empty()) return;

  const KeySpan span = spanOfBlocks(morsel).under(keyPrefix(*view.layout, morsel.bucket));
  isWhole_ = scan_.keys().isEverything() && span == chunk_->span;
  own_ = std::make_shared<PatchCache::Entry>(view.snapshot->sequence());
  cached_ = chunk_->patchCache.find(view.snapshot->sequence());
  isLocated_ = cached_ != nullptr;
  if (cached_) {
    const std::span<const Row> all = cached_->rows;
    rows_ = {std::ranges::lower_bound(all, span.low, {}, &Row::key),
             std::ranges::lower_bound(all, span.high, {}, &Row::key)};
    // Merging a cached row costs a scan about a quarter as much as sealing a row.
    chunk_->patchRowsRead += rows_.size() / 4 + 1;
  } else if (chunk_->patchRows > 0) {
    loadStored(span);
  }
  if (!view.pending.empty()) addPending(span);
  if (!isLocated_) findBlocks();
  if (!scan_.keys().isEverything()) keepWithinKeys(morsel);
}

void ChunkPatch::loadStored(const KeySpan& span) {
  Cursor cursor(*chunk_->keySpace, scan_.view().snapshot, Direction::Forward);
  const std::string prefix = chunk_records::prefixOf(chunk_records::patch, chunk_->generation);
  Arena& bytes = own_->bytes;
  for (bool more = cursor.start(span.under(prefix)); more; more = cursor.step()) {
    own_->rows.push_back(
        {bytes.copy(cursor.key().substr(prefix.size())), bytes.copy(cursor.value())});
  }
  rows_ = own_->rows;
  // Seeking to a patch costs as much as reading a few rows, even if the patch is empty.
  constexpr std::size_t costOfSeek = 16;
  chunk_->patchRowsRead += rows_.size() + costOfSeek;
  // Opening the database does not count the patch's rows, and commits count a row each time that
  // they write it. Correcting the count keeps a chunk sealed if only a few of its rows keep
  // changing.
  if (chunk_->patchRows < rows_.size() || span == chunk_->span)
    chunk_->patchRows = std::max<std::size_t>(rows_.size(), 1);
}

void ChunkPatch::addPending(const KeySpan& span) {
  const StoreView& view = scan_.view();
  std::vector<std::string_view> keys;
  PendingCursor cursor(view.pending, Direction::Forward);
  for (const PendingRow* row = cursor.start(span); row; row = cursor.step())
    keys.push_back(own_->bytes.copy(row->key));
  if (keys.empty()) return;

  std::vector<Row> pending;
  view.findAll(keys, [&](std::size_t index, std::string_view /*stored*/, std::string_view seen) {
    pending.push_back({keys[index], own_->bytes.copy(seen)});
  });
  std::vector<Row> merged;
  // If both ranges have a key, set_union takes the row from the first, so the pending row wins.
  std::ranges::set_union(pending, rows_, std::back_inserter(merged), {}, &Row::key, &Row::key);
  rows_ = own_->rows = std::move(merged);
  isLocated_ = isWhole_ = false;
}

void ChunkPatch::findBlocks() {
  const ChunkHeader& header = chunk_->header;
  const std::size_t blocks = header.shape.blocks();
  const std::size_t prefixSize = keyPrefixSize(*scan_.view().layout);
  std::uint32_t block = 0;
  for (Row& row : own_->rows) {
    while (block + 1 < blocks && header.fenceKeys[block + 1] <= row.key.substr(prefixSize)) ++block;
    row.block = block;
  }
}

void ChunkPatch::keepWithinKeys(const Morsel& morsel) {
  const RowLayout& layout = *scan_.view().layout;
  std::string bound;
  std::optional<KeyProbe> probe;
  std::vector<Row> kept;
  for (const Row& row : rows_) {
    const std::string_view key = row.key.substr(keyPrefixSize(layout));
    if (!probe || (probe != KeyProbe::Past && !isBelow(key, bound)))
      probe = probeKey(scan_.keys(), layout.key, key, Direction::Forward, bound);
    if (probe == KeyProbe::Inside && morsel.span.contains(key)) {
      kept.push_back(row);
    } else if (morsel.blockSelection[row.block] == BlockSelection::Some) {
      kept.emplace_back(row).value = {};
    }
  }
  rows_ = own_->rows = std::move(kept);
}

void ChunkPatch::locate(ChunkColumns& columns) {
  if (rows_.empty() || isLocated_) return findBlockStarts();
  findPositions(columns);
  if (!isWhole_ || !scan_.options().fillsCache) return;
  chunk_->patchCache.offer(own_, scan_.view().store->chunks().cachedPatchBytes(),
                           scan_.cacheBytes() / 2);
}

void ChunkPatch::findBlockStarts() {
  blockStarts_.assign(chunk_->header.shape.blocks() + 1, 0);
  for (const Row& row : rows_) ++blockStarts_[row.block + 1];
  std::partial_sum(blockStarts_.begin(), blockStarts_.end(), blockStarts_.begin());
}

void ChunkPatch::findPositions(ChunkColumns& columns) {
  const ChunkHeader& header = chunk_->header;
  const RowLayout& layout = *scan_.view().layout;
  std::vector<std::string_view> keys;
  std::vector<Candidates> candidates;
  for (const Row& row : rows_) {
    keys.push_back(row.key.substr(keyPrefixSize(layout)));
    candidates.push_back({0, static_cast<RowIndex>(header.shape.sizeOf(row.block))});
  }
  findBlockStarts();

  for (const KeyPart& part : std::span(layout.key).subspan(skipSharedParts(header, layout, keys))) {
    Segment& segment = columns.open(part.column);
    VectorBuffer wanted(part.type.physical());
    readKeyParts(keys, part, wanted);
    for (std::size_t first = 0; first < rows_.size();) {
      const std::size_t block = rows_[first].block;
      const std::size_t count = std::min(blockStarts_[block + 1] - first, batchRows);
      const Vector column = segment.read(block, allRows(header.shape.sizeOf(block)));
      withPhysical(column.physical, [&]<typename T>() {
        narrowBy<T>(column, wanted.view(first), part.isDescending,
                    std::span(candidates).subspan(first, count));
      });
      first += count;
    }
  }
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    own_->rows[i].position = candidates[i].first;
    own_->rows[i].replaces = candidates[i].first < candidates[i].end;
  }
}

}  // namespace bennu
