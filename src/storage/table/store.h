#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "storage/codec/row_key.h"
#include "storage/columnar/chunk_set.h"
#include "storage/columnar/table_statistics.h"
#include "storage/files/file_set.h"
#include "storage/kv/key_space.h"
#include "storage/statistics/guideposts.h"
#include "storage/table/database_clock.h"
#include "storage/table/deleted_ranges.h"
#include "storage/table/index_build_state.h"

namespace bennu {

// An open store: the sorted key space that holds a table's rows or an index's entries, with its
// chunks, files and statistics. Each RowLayout names one store. It is thread-safe.
class Store {
 public:
  // `segments` is null if the store has no key space for segments.
  Store(Storage& storage, DatabaseClock& clock, FileRegistry& registry, StoreId id,
        KeySpacePtr keySpace, KeySpacePtr segments)
      : clock_(clock),
        keySpace_(std::move(keySpace)),
        chunks_(storage, id, std::move(segments),
                keySpace_->isShared() ? Placement::Shared : Placement::Own),
        files_(registry) {}

  [[nodiscard]] const KeySpace& keySpace() const { return *keySpace_; }
  [[nodiscard]] DatabaseClock& clock() const { return clock_; }
  [[nodiscard]] ChunkSet& chunks() { return chunks_; }
  [[nodiscard]] FileSet& files() { return files_; }
  [[nodiscard]] DeletedRanges& deletedRanges() { return deletedRanges_; }
  // Returns the state of the build. It is only meaningful for the store of a BUILDING index.
  [[nodiscard]] IndexBuildState& build() { return build_; }
  // Returns the mutex that is held while changes are merged into blocks of postings.
  [[nodiscard]] std::mutex& mergeMutex() { return mergeMutex_; }

  // Returns the key space of the rows, and the key space of the segments if there is one.
  [[nodiscard]] std::vector<KeySpacePtr> keySpaces() const {
    std::vector<KeySpacePtr> all{keySpace_, chunks_.keySpace()};
    std::erase(all, nullptr);
    return all;
  }

  // The result is never null.
  [[nodiscard]] std::shared_ptr<const Guideposts> guideposts() const {
    const std::scoped_lock lock(mutex_);
    return guideposts_;
  }
  void setGuideposts(std::shared_ptr<const Guideposts> guideposts) {
    const std::scoped_lock lock(mutex_);
    guideposts_.swap(guideposts);
    statistics_ = nullptr;
  }

  // Returns the statistics of the table whose rows this store holds. The result is never null.
  [[nodiscard]] std::shared_ptr<TableStatistics> statistics() {
    const ChunkListPtr chunks = chunks_.forScan();
    const std::uint64_t rows = estimateStoredRows();
    const std::scoped_lock lock(mutex_);
    if (!statistics_ || statistics_->isStale(*chunks, rows))
      statistics_ = std::make_shared<TableStatistics>(keySpace_, *chunks, rows);
    return statistics_;
  }

  // A key sample is a set of guideposts that are much closer together than usual. A load leaves one
  // when it has filled an empty store. The sample saves one pass over the rows for collecting the
  // real guideposts, and another for the first sealing.
  static constexpr std::uint64_t keySampleWidth = std::uint64_t{16} << 10;
  std::optional<Guideposts> exchangeKeySample(std::optional<Guideposts> keySample) {
    const std::scoped_lock lock(mutex_);
    return std::exchange(keySample_, std::move(keySample));
  }

  // Returns the count of bytes written or deleted since the guideposts were collected.
  [[nodiscard]] std::atomic<std::uint64_t>& changedBytes() { return changedBytes_; }

  // Returns whether the store is large enough for a column family of its own to pay. Dropping it
  // then deletes files, and its compactions and those of other stores do not mix.
  [[nodiscard]] bool isLarge() const {
    return keySpace_->approximateSize(KeySpan().under({rowSpace})) >= std::uint64_t{16} << 20;
  }
  // If the store is a copy of another, a snapshot from before this sequence number lacks its rows.
  [[nodiscard]] std::atomic<std::uint64_t>& copiedAt() { return copiedAt_; }
  [[nodiscard]] bool hasFiles() const { return files_.rows() > 0; }
  [[nodiscard]] std::uint64_t estimateRows() const { return estimateStoredRows() + files_.rows(); }
  [[nodiscard]] std::uint64_t estimateBytes() const { return keySpace_->estimateBytes(); }
  // Estimates the number of rows that are not in Parquet files, from the guideposts, the bytes
  // written since they were collected, and the chunks. It does no I/O.
  [[nodiscard]] std::uint64_t estimateStoredRows() const {
    constexpr std::uint64_t usualRowBytes = 64;
    const DataSize total = guideposts()->summary().total;
    const std::uint64_t rowBytes =
        total.rows > 0 ? std::max<std::uint64_t>(total.bytes / total.rows, 1) : usualRowBytes;
    return std::max(total.rows + changedBytes_ / rowBytes, chunks_.forScan()->sealedRows);
  }

 private:
  DatabaseClock& clock_;
  KeySpacePtr keySpace_;
  ChunkSet chunks_;
  FileSet files_;
  DeletedRanges deletedRanges_;
  IndexBuildState build_;
  std::mutex mergeMutex_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Guideposts> guideposts_ = std::make_shared<const Guideposts>();
  std::optional<Guideposts> keySample_;
  std::shared_ptr<TableStatistics> statistics_;
  std::atomic<std::uint64_t> changedBytes_ = 0;
  std::atomic<std::uint64_t> copiedAt_ = 0;
};

}  // namespace bennu
