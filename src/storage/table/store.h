#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "storage/columnar/chunk_set.h"
#include "storage/files/file_set.h"
#include "storage/kv/column_family.h"
#include "storage/statistics/guideposts.h"
#include "storage/table/deleted_ranges.h"
#include "storage/table/index_build_state.h"

namespace bennu {

// The open form of one RowLayout's store: its rows, and what is known about them. Thread-safe.
class Store {
 public:
  // `segments` is null if the store has no segment family.
  Store(Storage& storage, FileRegistry& registry, StoreId id, ColumnFamilyPtr family,
        ColumnFamilyPtr segments)
      : family_(std::move(family)), chunks_(storage, id, std::move(segments)), files_(registry) {}

  [[nodiscard]] const ColumnFamily& family() const { return *family_; }
  [[nodiscard]] ChunkSet& chunks() { return chunks_; }
  [[nodiscard]] FileSet& files() { return files_; }
  [[nodiscard]] DeletedRanges& deletedRanges() { return deletedRanges_; }
  // For the store of an index that is BUILDING.
  [[nodiscard]] IndexBuildState& build() { return build_; }

  // That of its rows, and that of its segments if it has one.
  [[nodiscard]] std::vector<ColumnFamilyPtr> families() const {
    std::vector<ColumnFamilyPtr> all{family_, chunks_.family()};
    std::erase(all, nullptr);
    return all;
  }

  // Never null.
  [[nodiscard]] std::shared_ptr<const Guideposts> guideposts() const {
    const std::scoped_lock lock(mutex_);
    return guideposts_;
  }
  void setGuideposts(std::shared_ptr<const Guideposts> guideposts) {
    const std::scoped_lock lock(mutex_);
    guideposts_.swap(guideposts);
  }

  // Guideposts that are far closer together, left by a load that has just filled it from empty.
  // They
  // spare the real ones, and the first sealing, a pass each over the rows.
  static constexpr std::uint64_t keySampleWidth = std::uint64_t{16} << 10;
  std::optional<Guideposts> exchangeKeySample(std::optional<Guideposts> keySample) {
    const std::scoped_lock lock(mutex_);
    return std::exchange(keySample_, std::move(keySample));
  }

  // The bytes that have been written or deleted since the guideposts were collected.
  [[nodiscard]] std::atomic<std::uint64_t>& changedBytes() { return changedBytes_; }

  [[nodiscard]] bool hasFiles() const { return files_.rows() > 0; }
  [[nodiscard]] std::uint64_t estimateRows() const { return estimateStoredRows() + files_.rows(); }
  // Of those in no file: by the guideposts, what has been written since, and the chunks. It reads
  // nothing.
  [[nodiscard]] std::uint64_t estimateStoredRows() const {
    constexpr std::uint64_t usualRowBytes = 64;
    const DataSize total = guideposts()->summary().total;
    const std::uint64_t rowBytes = total.rows > 0 ? total.bytes / total.rows : usualRowBytes;
    return std::max(total.rows + changedBytes_ / rowBytes, chunks_.forScan()->sealedRows);
  }

 private:
  ColumnFamilyPtr family_;
  ChunkSet chunks_;
  FileSet files_;
  DeletedRanges deletedRanges_;
  IndexBuildState build_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Guideposts> guideposts_ = std::make_shared<const Guideposts>();
  std::optional<Guideposts> keySample_;
  std::atomic<std::uint64_t> changedBytes_ = 0;
};

}  // namespace bennu
