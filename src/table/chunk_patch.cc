#include "table/chunk_patch.h"

#include <algorithm>
#include <ranges>

#include "codec/key_codec.h"
#include "codec/key_navigation.h"
#include "codec/row_key.h"
#include "storage/cursor.h"

namespace bennu {
namespace {

// The rows of a block that agree with a key on its columns so far.
struct Candidates {
  RowIndex first = 0;
  RowIndex end = 0;
};

// Narrows each key's candidates by one more column. Within them, the column is in order.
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
    first = *std::ranges::partition_point(std::views::iota(first, end), comesBefore);
    // Mostly no row or one row agrees, which two looks show.
    const RowIndex near = std::min(first + 2, end);
    RowIndex last = first;
    while (last < near && isSame(last)) ++last;
    end = last < near ? last : *std::ranges::partition_point(std::views::iota(last, end), isSame);
  }
}

}  // namespace

void ChunkPatch::load(Chunk& chunk, const StoreView& view, const KeySet& keys,
                      const KeySpan& span) {
  rows_.clear();
  bytes_.clear();
  if (chunk.patchRows > 0) loadStored(chunk, view.snapshot, span);
  if (!view.pending.empty()) addPending(view, span);
  if (!keys.isEverything()) keepWithin(keys, *view.layout);
}

void ChunkPatch::loadStored(Chunk& chunk, const Snapshot* snapshot, const KeySpan& span) {
  Cursor cursor(*chunk.family, snapshot, Direction::Forward);
  const std::string prefix = chunk_records::prefixOf(chunk_records::patch, chunk.generation);
  for (bool more = cursor.start(span.under(prefix)); more; more = cursor.step()) {
    rows_.push_back({bytes_.copy(cursor.key().substr(prefix.size())), bytes_.copy(cursor.value())});
  }
  // Finding even an empty patch costs as much as a few rows.
  constexpr std::size_t costOfSeek = 16;
  chunk.patchRowsRead += rows_.size() + costOfSeek;
  // An opening does not count them.
  if (chunk.patchRows < rows_.size()) chunk.patchRows = rows_.size();
}

void ChunkPatch::addPending(const StoreView& view, const KeySpan& span) {
  std::vector<std::string_view> keys;
  PendingCursor cursor(view.pending, Direction::Forward);
  for (const PendingRow* row = cursor.start(span); row; row = cursor.step())
    keys.push_back(row->key);
  if (keys.empty()) return;

  std::vector<Row> pending;
  view.findAll(keys, [&](std::size_t index, std::string_view /*stored*/, std::string_view seen) {
    pending.push_back({keys[index], bytes_.copy(seen)});
  });
  std::vector<Row> merged;
  // Of two rows with one key, this takes the one from the first range.
  std::ranges::set_union(pending, rows_, std::back_inserter(merged), {}, &Row::key, &Row::key);
  rows_ = std::move(merged);
}

void ChunkPatch::keepWithin(const KeySet& keys, const RowLayout& layout) {
  std::string bound;
  std::optional<KeyProbe> probe;
  std::size_t kept = 0;
  for (const Row& row : rows_) {
    const std::string_view key = row.key.substr(keyPrefixSize(layout));
    if (!probe || !isBelow(key, bound)) {
      probe = probeKey(keys, layout.key, key, Direction::Forward, bound);
    }
    if (probe == KeyProbe::Past) break;
    if (probe == KeyProbe::Inside) rows_[kept++] = row;
  }
  rows_.resize(kept);
}

void ChunkPatch::locate(const ChunkHeader& header, const RowLayout& layout,
                        std::span<Segment* const> keySegments) {
  std::vector<std::string_view> keys;
  std::vector<Candidates> candidates;
  std::uint32_t block = 0;
  for (Row& row : rows_) {
    keys.push_back(row.key.substr(keyPrefixSize(layout)));
    while (block + 1 < header.shape.blocks() && header.marks[block + 1] <= keys.back()) ++block;
    row.block = block;
    candidates.push_back({0, static_cast<RowIndex>(header.shape.sizeOf(block))});
  }

  for (std::size_t position = 0; position < layout.key.size(); ++position) {
    const KeyPart& part = layout.key[position];
    VectorBuffer wanted(part.type.physical());
    readKeyParts(keys, part, wanted);
    for (std::size_t first = 0; first < rows_.size();) {
      block = rows_[first].block;
      const std::size_t count =
          std::min(rowsOf(block).data() + rowsOf(block).size() - &rows_[first],
                   static_cast<std::ptrdiff_t>(batchRows));
      const Vector column = keySegments[position]->read(block, allRows(header.shape.sizeOf(block)));
      withPhysical(column.physical, [&]<typename T>() {
        narrowBy<T>(column, wanted.view(first), part.isDescending,
                    std::span(candidates).subspan(first, count));
      });
      first += count;
    }
  }
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    rows_[i].place = candidates[i].first;
    rows_[i].replaces = candidates[i].first < candidates[i].end;
  }
}

std::span<const ChunkPatch::Row> ChunkPatch::rowsOf(std::size_t block) const {
  return std::ranges::equal_range(rows_, block, {}, &Row::block);
}

}  // namespace bennu
