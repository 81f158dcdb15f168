#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/common/arena.h"
#include "base/expr/evaluator.h"
#include "storage/codec/buckets.h"
#include "storage/codec/key_set.h"
#include "storage/scan/block_selection.h"
#include "storage/scan/file_walk.h"
#include "storage/scan/scan_shape.h"
#include "storage/scan/store_view.h"
#include "storage/scan/value_filter.h"
#include "storage/statistics/guideposts.h"

namespace bennu {

// A piece of a scan that one thread reads. It is a list of keys to look up, a span to iterate over,
// or a row group.
struct Morsel {
  static constexpr int allBuckets = -1;

  std::span<const std::string_view> keys;
  KeySpan span;  // A span of logical keys.
  int bucket = 0;

  // These are set if the span is best read from segments. They give the chunk, and how much of each
  // block is selected.
  Chunk* chunk = nullptr;
  std::vector<BlockSelection> blockSelection;

  // If its file is set, the morsel is this row group of a Parquet file instead. `blockSelection`
  // then applies only if the file is an archive.
  RowGroup group;
};

// One execution of a scan. It splits the keys into morsels at chunk boundaries and guideposts, and
// hands the morsels out in scan order. Splitting is lazy, so a scan that ends early pays nothing
// for the keys that it never reaches.
class StoreScan {
 public:
  // Above this number of complete keys, listing them for lookups would cost more than a skip scan.
  static constexpr std::size_t maxLookups = 250'000;
  // A statement that looks up more rows than this is a report, and does not fill the row cache.
  static constexpr std::size_t maxCachedLookups = 256;

  // `shape` must outlive the scan.
  explicit StoreScan(const ScanShape& shape) : shape_(shape) {}

  // Starts an execution. `cacheBytes` is the size of the block cache. A full scan of a store that
  // is large in comparison does not fill the cache with rows.
  void open(StoreView view, const ScanKeys& keys, ScanOptions options, std::size_t cacheBytes);
  // Starts an execution that looks up one stored key, without allocating. `key` is not copied.
  void openAtKey(StoreView view, std::string_view key);
  // Releases the view. Every reader must have stopped.
  void close();

  // Fills in the next morsel, or returns false if there are no more. Only one thread at a time may
  // call it.
  bool nextMorsel(Morsel& morsel);
  // Notes that the rows so far were not enough, so the scan is not likely to end early.
  void expectManyRows() { options_.mayEndEarly = false; }

  [[nodiscard]] const ScanShape& shape() const { return shape_; }
  [[nodiscard]] const StoreView& view() const { return view_; }
  [[nodiscard]] const KeySet& keys() const { return keys_; }
  [[nodiscard]] const ScanOptions& options() const { return options_; }
  // The salt buckets that the scan visits.
  [[nodiscard]] std::span<const int> buckets() const { return buckets_; }
  // Returns whether the scan is a short read by key, whose rows belong in the row cache.
  [[nodiscard]] bool hasFewLookups() const {
    return options_.fillsCache && lookups_.size() <= maxCachedLookups;
  }
  [[nodiscard]] bool cachesRows() const { return cachesRows_; }
  [[nodiscard]] std::size_t cacheBytes() const { return cacheBytes_; }
  // Returns the value filters. There are none until a morsel with a chunk or a row group has been
  // handed out.
  [[nodiscard]] std::span<const ValueFilter> filters() const {
    return filters_ ? *filters_ : std::span<const ValueFilter>();
  }

 private:
  [[nodiscard]] bool isForward() const { return options_.direction == Direction::Forward; }
  [[nodiscard]] bool isUsable(const Chunk& chunk) const;
  [[nodiscard]] bool listLookups();
  [[nodiscard]] bool enterArchives();
  bool nextRowGroup(Morsel& morsel);
  void chooseMorsel(Morsel& morsel);
  void cutAtGuidepost(Morsel& morsel, const std::string& prefix) const;
  void cutAtFenceKey(Morsel& morsel, const ChunkHeader& header) const;
  void cutAt(Morsel& morsel, std::string_view storedKey, std::string_view prefix) const;
  void advancePast(const KeySpan& done);

  const ScanShape& shape_;
  StoreView view_;
  KeySet keys_;
  ScanOptions options_;
  std::size_t cacheBytes_ = 0;
  bool cachesRows_ = true;
  bool mergesBuckets_ = false;
  bool hasReachedChunk_ = false;

  Arena lookupBytes_;
  std::vector<std::string_view> lookups_;
  std::size_t nextLookup_ = 0;

  std::shared_ptr<const Guideposts> guideposts_;
  ChunkListPtr chunks_;  // This is null if the scan does not use segments.
  std::optional<std::vector<ValueFilter>> filters_;
  KeySpan bounds_;
  std::optional<KeySpan> remaining_;  // The part of the current bucket not yet handed out.
  std::vector<int> buckets_;
  // The buckets from the current one onwards. A scan that merges buckets has only the first here.
  std::span<const int> bucketsLeft_;
  FileWalk files_;
};

}  // namespace bennu
