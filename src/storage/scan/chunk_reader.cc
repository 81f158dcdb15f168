#include "storage/scan/chunk_reader.h"

#include <algorithm>

#include "base/types/key_codec.h"

namespace bennu {
namespace {

// Returns the next of `items` in scan order, without removing it.
template <typename T>
const T& peek(std::span<const T> items, bool isForward) {
  return isForward ? items.front() : items.back();
}

template <typename T>
const T& take(std::span<const T>& items, bool isForward) {
  const T& item = peek(items, isForward);
  items = items.subspan(isForward ? 1 : 0, items.size() - 1);
  return item;
}

}  // namespace

ChunkReader::ChunkReader(const StoreScan& scan, RowDecoder& decoder)
    : scan_(scan),
      shape_(scan.shape()),
      decoder_(decoder),
      columns_(*shape_.table),
      patch_(scan),
      earlyFilters_(shape_),
      selected_(batchRows) {
  for (const ColumnId column : shape_.columns) {
    merged_.emplace_back(shape_.table->column(column).type.physical());
  }
}

bool ChunkReader::start(const Morsel& morsel) {
  morsel_ = &morsel;
  ChunkSet& chunks = scan_.view().store->chunks();
  try {
    prepare();
  } catch (const ChunkColumns::Damaged&) {
    chunks.reportDamage(*morsel.chunk, /*isFileDamaged=*/false);
    return false;
  } catch (const SQLException& error) {
    chunks.reportDamage(*morsel.chunk, /*isFileDamaged=*/hasCode(error, ErrorCode::Corruption));
    return false;
  }
  scan_.shape().count(readsSegments_ ? &ScanCounts::chunksFromSegments
                                     : &ScanCounts::chunksSkipped);
  scan_.shape().count(&ScanCounts::patchRows, patch_.rows().size());
  blocksLeft_ = readsSegments_ ? morsel.blockSelection.size() : 0;
  rowsLeft_ = {};
  // An ordered scan merges each block with its own part of the patch. Any other scan reads the
  // patch after the blocks.
  const bool merges = readsSegments_ && scan_.options().isOrdered;
  patchLeft_ = merges ? std::span<const ChunkPatch::Row>() : patch_.rows();
  return true;
}

void ChunkReader::prepare() {
  Chunk& chunk = *morsel_->chunk;
  const StoreView& view = scan_.view();
  patch_.load(*morsel_);
  readsSegments_ = mayAnyRowPass();
  if (!readsSegments_) return;

  columns_.start(chunk, &*view.snapshot, scan_.options().fillsCache);
  outputs_.clear();
  for (const ColumnId column : shape_.columns) outputs_.push_back(&openOutput(column));
  if (std::ranges::count(morsel_->blockSelection, BlockSelection::Some) > 0) {
    for (const ColumnId column : shape_.keyTestColumns) columns_.open(column);
  }
  codeFilters_.clear();
  for (const ValueFilter& filter : scan_.filters()) {
    if (!filter.passesWholeChunk(chunk.header)) addCodeFilter(filter);
  }
  fixedCodeFilters_ = codeFilters_.size();
  if (topNFilter_) addCodeFilter(*topNFilter_);

  patch_.locate(columns_);
}

// If a column is read only for a filter that the whole chunk passes, as is usual for a TTL, the
// column is not decoded. A constant that passes the filter stands in for it.
Segment& ChunkReader::openOutput(ColumnId column) {
  const ChunkHeader& header = morsel_->chunk->header;
  const auto filter = std::ranges::find(scan_.filters(), column, &ValueFilter::column);
  if (filter == scan_.filters().end() || !filter->passesWholeChunk(header))
    return columns_.open(column);
  const DataType& type = shape_.table->column(column).type;
  Segment& placeholder = placeholders_.try_emplace(column, type).first->second;
  std::string_view lowest = header.find(column)->bounds.low;
  placeholder.openConstant(readKeyPart(lowest, boundsPartOf(type)));
  return placeholder;
}

bool ChunkReader::mayAnyRowPass() {
  if (shape_.topNFilter && shape_.topNFilter->version() != topNVersion_) {
    topNVersion_ = shape_.topNFilter->version();
    topNFilter_ = shape_.topNFilter->get();
  }
  const auto mayPass = [&](const ValueFilter& filter) {
    return filter.mayPass(morsel_->chunk->header);
  };
  return std::ranges::all_of(scan_.filters(), mayPass) && (!topNFilter_ || mayPass(*topNFilter_));
}

void ChunkReader::addCodeFilter(const ValueFilter& filter) {
  const ZoneMap* summary = morsel_->chunk->header.find(filter.column());
  if (!summary || !filter.bounds() || (filter.passesNull() && summary->nulls > 0)) return;
  Segment& segment = columns_.open(filter.column());
  if (const std::optional<IntegerRange> codes = segment.codesOf(*filter.bounds())) {
    codeFilters_.push_back({&segment, *codes});
  }
}

void ChunkReader::refreshTopNFilter() {
  if (!shape_.topNFilter || shape_.topNFilter->version() == topNVersion_) return;
  topNVersion_ = shape_.topNFilter->version();
  topNFilter_ = shape_.topNFilter->get();
  codeFilters_.resize(fixedCodeFilters_);
  addCodeFilter(*topNFilter_);
}

Selection ChunkReader::selectRows(std::size_t block) {
  if (morsel_->blockSelection[block] == BlockSelection::None) return {};
  Selection rows = allRows(morsel_->chunk->header.shape.sizeOf(block));
  refreshTopNFilter();
  for (const auto& [segment, codes] : codeFilters_) {
    rows = segment->narrow(block, codes, rows, selected_.data());
    if (rows.empty()) return rows;
  }
  if (morsel_->blockSelection[block] == BlockSelection::Some && shape_.keyTest)
    rows = testKeys(block, rows);
  rows = earlyFilters_.apply(outputs_, block, rows, selected_.data());
  return patch_.rows().empty() || rows.empty() ? rows : dropPatched(block, rows);
}

Selection ChunkReader::testKeys(std::size_t block, Selection rows) {
  if (!keyTest_) keyTest_ = Evaluator::compile(shape_.keyTest, shape_.keyTestSlots, *shape_.run);
  part_.size = morsel_->chunk->header.shape.sizeOf(block);
  part_.columns.clear();
  for (const ColumnId column : shape_.keyTestColumns) {
    part_.columns.push_back(columns_.open(column).read(block, allRows(part_.size)));
  }
  return keyTest_->filter(part_, rows);
}

Selection ChunkReader::dropPatched(std::size_t block, Selection rows) {
  const std::span<const ChunkPatch::Row> patch = patch_.rowsOf(block);
  if (patch.empty()) return rows;
  RowFlags isKept;
  isKept.fill(1);
  for (const ChunkPatch::Row& row : patch) {
    if (row.replaces) isKept[row.position] = 0;
  }
  RowFlags scratch;
  const Vector flags{.values = isKept.data(), .indexes = rows.data()};
  return keepFlagged(rows, flatValues(flags, rows.size(), scratch), selected_.data());
}

void ChunkReader::readColumns(std::size_t block, std::span<const RowIndex> rows, Batch& batch) {
  batch.size = rows.size();
  batch.columns.resize(outputs_.size());
  if (rows.empty()) return;
  for (std::size_t i = 0; i < outputs_.size(); ++i)
    batch.columns[i] = outputs_[i]->read(block, rows);
}

bool ChunkReader::read(Batch& batch) {
  if (readsSegments_ && scan_.options().isOrdered) return readOrdered(batch);
  return readUnordered(batch);
}

bool ChunkReader::readUnordered(Batch& batch) {
  if (blocksLeft_ > 0) {
    const std::size_t block = morsel_->blockSelection.size() - blocksLeft_--;
    readColumns(block, selectRows(block), batch);
    return true;
  }
  decoder_.clear();
  while (!patchLeft_.empty() && !decoder_.isFull()) {
    const ChunkPatch::Row& row = take(patchLeft_, isForward());
    if (!row.value.empty()) decoder_.add(row.key, row.value);
  }
  decoder_.decode(batch);
  return batch.size > 0;
}

bool ChunkReader::readOrdered(Batch& batch) {
  if (rowsLeft_.empty() && patchLeft_.empty()) {
    if (blocksLeft_ == 0) return false;
    --blocksLeft_;
    block_ = isForward() ? morsel_->blockSelection.size() - blocksLeft_ - 1 : blocksLeft_;
    rowsLeft_ = selectRows(block_);
    patchLeft_ = patch_.rowsOf(block_);
  }
  if (!patchLeft_.empty()) {
    readMerged(batch);
  } else if (isForward()) {
    readColumns(block_, std::exchange(rowsLeft_, {}), batch);
  } else {
    taken_.assign(rowsLeft_.rbegin(), rowsLeft_.rend());
    rowsLeft_ = {};
    readColumns(block_, taken_, batch);
  }
  return true;
}

// Merges up to a batch of rows from the current block and its patch, in scan order.
void ChunkReader::readMerged(Batch& batch) {
  decoder_.clear();
  taken_.clear();
  segmentPositions_.clear();
  patchPositions_.clear();
  const auto size = [&] { return taken_.size() + patchPositions_.size(); };
  while (size() < batchRows && !decoder_.isFull() && !(rowsLeft_.empty() && patchLeft_.empty())) {
    // `run` counts the segment rows that come before the next patch row.
    std::size_t run = rowsLeft_.size();
    if (!patchLeft_.empty()) {
      const RowIndex position = peek(patchLeft_, isForward()).position;
      const std::size_t below = std::ranges::lower_bound(rowsLeft_, position) - rowsLeft_.begin();
      run = isForward() ? below : run - below;
    }
    if (run == 0) {
      const ChunkPatch::Row& row = take(patchLeft_, isForward());
      if (row.value.empty()) continue;
      patchPositions_.push_back(static_cast<RowIndex>(size()));
      decoder_.add(row.key, row.value);
      continue;
    }
    run = std::min(run, batchRows - size());
    const Selection positions = allRows(batchRows).subspan(size(), run);
    segmentPositions_.insert(segmentPositions_.end(), positions.begin(), positions.end());
    if (isForward()) {
      taken_.insert(taken_.end(), rowsLeft_.begin(), rowsLeft_.begin() + std::ssize(positions));
    } else {
      taken_.insert(taken_.end(), rowsLeft_.rbegin(), rowsLeft_.rbegin() + std::ssize(positions));
    }
    rowsLeft_ = rowsLeft_.subspan(isForward() ? run : 0, rowsLeft_.size() - run);
  }

  readColumns(block_, taken_, batch);
  if (patchPositions_.empty()) return;
  decoder_.decode(part_);
  batch.size = size();
  for (std::size_t i = 0; i < merged_.size(); ++i) {
    Vector& column = batch.columns[i];
    const Vector& patched = part_.columns[i];
    // The leading key columns are often constant, and a constant vector is faster to process.
    if (!taken_.empty() && column.isConstant() && patched.isAll(column, part_.size)) continue;
    merged_[i].reset(batch.size);
    if (!taken_.empty()) merged_[i].scatter(column, segmentPositions_);
    merged_[i].scatter(patched, patchPositions_);
    column = merged_[i].view();
  }
}

}  // namespace bennu
