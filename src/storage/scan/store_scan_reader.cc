#include "storage/scan/store_scan_reader.h"

#include <algorithm>
#include <utility>

#include "storage/codec/row_key.h"

namespace bennu {

StoreScanReader::StoreScanReader(const StoreScan& scan)
    : scan_(scan), decoder_(*scan.shape().table, *scan.shape().layout, scan.shape().columns) {}

auto StoreScanReader::comesLater() const {
  return [isForward = scan_.options().direction == Direction::Forward](const SkipCursor* left,
                                                                       const SkipCursor* right) {
    return (left->logicalKey() > right->logicalKey()) == isForward;
  };
}

void StoreScanReader::start(const Cancellation& cancellation) {
  cancellation_ = &cancellation;
  isStarted_ = readsChunk_ = false;
  active_.clear();
}

void StoreScanReader::stop() {
  active_.clear();
  cursors_.clear();
  chunkReader_ = nullptr;
  groupReader_ = nullptr;
  morsel_.group.file = nullptr;
}

bool StoreScanReader::startChunk() {
  if (!chunkReader_) chunkReader_ = std::make_unique<ChunkReader>(scan_, decoder_);
  return chunkReader_->start(morsel_);
}

bool StoreScanReader::read(Batch& batch, std::size_t maxRows) {
  if (morsel_.group.file) {
    if (!groupReader_) groupReader_ = std::make_unique<RowGroupReader>(scan_.shape());
    if (!std::exchange(isStarted_, true))
      groupReader_->start(morsel_.group, morsel_.blockSelection, scan_.filters());
    return groupReader_->read(batch);
  }
  if (morsel_.chunk && !isStarted_) isStarted_ = readsChunk_ = startChunk();
  if (readsChunk_) return chunkReader_->read(batch);

  decoder_.clear();
  if (!morsel_.keys.empty()) {
    readLookups();
  } else if (morsel_.bucket == Morsel::allBuckets) {
    readMergedBuckets(maxRows);
  } else {
    readOneBucket(maxRows);
  }
  if (decoder_.size() == 0) return false;
  // Only a long scan fills a batch, so only full batches count towards the sealer's backlog.
  if (decoder_.isFull() && scan_.options().usesSegments && morsel_.bucket != Morsel::allBuckets) {
    scan_.view().store->chunks().backlog().scanned += decoder_.size();
  }
  decoder_.decode(batch);
  return true;
}

void StoreScanReader::readLookups() {
  if (!std::exchange(isStarted_, true)) keysLeft_ = morsel_.keys;
  if (keysLeft_.size() == 1) {
    const std::string_view key = std::exchange(keysLeft_, {}).front();
    if (const std::string_view value = scan_.view().find(key, scratch_); !value.empty())
      decoder_.add(key, value);
    return;
  }
  scan_.view().readRows(keysLeft_, decoder_, scan_.hasFewLookups());
}

void StoreScanReader::openCursors() {
  scan_.shape().count(&ScanCounts::chunksFromRows);
  const bool merges = morsel_.bucket == Morsel::allBuckets;
  const std::span<const int> buckets = merges ? scan_.buckets() : std::span(&morsel_.bucket, 1);
  for (std::size_t i = 0; i < buckets.size(); ++i) {
    if (cursors_.size() == i) {
      cursors_.push_back(std::make_unique<SkipCursor>(scan_.view(), scan_.keys(),
                                                      scan_.options().direction, scan_.cachesRows(),
                                                      *cancellation_));
    }
    if (cursors_[i]->start(buckets[i], morsel_.span)) active_.push_back(cursors_[i].get());
  }
  std::ranges::make_heap(active_, comesLater());
}

// The cursor stays on the last row that was read, because the step past it may never be needed.
void StoreScanReader::readOneBucket(std::size_t maxRows) {
  if (!std::exchange(isStarted_, true)) {
    openCursors();
  } else if (!active_.empty() && !active_.front()->step()) {
    active_.clear();
  }
  if (active_.empty()) return;
  SkipCursor& cursor = *active_.front();
  // A scan as of a time always reads the value, because only that reveals whether the row's earlier
  // version is known.
  const bool needsValues = decoder_.needsValues() || scan_.view().asOf.table;
  do {
    decoder_.add(cursor.key(), needsValues ? cursor.value() : std::string_view());
    if (decoder_.size() < maxRows && !decoder_.isFull())
      cursor.readRun(std::min(maxRows, batchRows) - decoder_.size(), decoder_);
    if (decoder_.size() >= maxRows || decoder_.isFull()) return;
  } while (cursor.step());
  active_.clear();
}

void StoreScanReader::readMergedBuckets(std::size_t maxRows) {
  while (decoder_.size() < maxRows && !decoder_.isFull()) {
    if (!std::exchange(isStarted_, true)) {
      openCursors();
    } else if (!active_.empty()) {
      std::ranges::pop_heap(active_, comesLater());
      if (active_.back()->step()) {
        std::ranges::push_heap(active_, comesLater());
      } else {
        active_.pop_back();
      }
    }
    if (active_.empty()) return;
    decoder_.add(active_.front()->key(), active_.front()->value());
  }
}

}  // namespace bennu
