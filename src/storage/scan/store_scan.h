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

// A piece of a scan that one thread reads: whole keys to look up, or else a span to walk.
struct Morsel {
  static constexpr int allBuckets = -1;

  std::span<const std::string_view> keys;
  KeySpan span;  // Of logical keys.
  int bucket = 0;

  // If the span is best read from segments: their chunk, and how much of each block is wanted.
  Chunk* chunk = nullptr;
  std::vector<BlockSelection> blockSelection;

  // In place of all that, a row group of a Parquet file. It has a cover if the file is an archive.
  RowGroup group;
};

// One run of a scan. It cuts the keys into units, at chunks and guideposts, and hands them out in
// scan order. Cutting is lazy, so a scan that ends early pays nothing for what it never reaches.
class StoreScan {
 public:
  // Past this many whole keys, a list of them would cost more than a skip scan.
  static constexpr std::size_t maxLookups = 250'000;

  // `shape` must outlive it.
  explicit StoreScan(const ScanShape& shape) : shape_(shape) {}

  // `cacheBytes` is the size of the block cache, which a scan of many more rows leaves alone.
  void open(StoreView view, const ScanKeys& keys, ScanOptions options, std::size_t cacheBytes);
  // The same for one stored key, with no allocation.
  void openAtKey(StoreView view, std::string_view key);
  // Lets go of the view. Requires that every reader has stopped.
  void close();

  // False if there are no more. One thread at a time may call it.
  bool nextMorsel(Morsel& morsel);

  [[nodiscard]] const ScanShape& shape() const { return shape_; }
  [[nodiscard]] const StoreView& view() const { return view_; }
  [[nodiscard]] const KeySet& keys() const { return keys_; }
  [[nodiscard]] const ScanOptions& options() const { return options_; }
  // Those that it visits.
  [[nodiscard]] std::span<const int> buckets() const { return buckets_; }
  [[nodiscard]] bool cachesRows() const { return cachesRows_; }
  [[nodiscard]] std::size_t cacheBytes() const { return cacheBytes_; }
  // None until a unit with a chunk or a row group has been handed out.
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
  void moveOn(const KeySpan& done);

  const ScanShape& shape_;
  StoreView view_;
  KeySet keys_;
  ScanOptions options_;
  std::size_t cacheBytes_ = 0;
  bool cachesRows_ = true;
  bool mergesBuckets_ = false;

  Arena lookupBytes_;
  std::vector<std::string_view> lookups_;
  std::size_t nextLookup_ = 0;

  std::shared_ptr<const Guideposts> guideposts_;
  ChunkListPtr chunks_;  // Null if it reads only rows.
  std::optional<std::vector<ValueFilter>> filters_;
  KeySpan bounds_;
  std::optional<KeySpan> uncut_;  // What is left of the present bucket.
  std::vector<int> buckets_;
  std::span<const int> bucketsLeft_;  // From the present one on. A merge has only its first.
  FileWalk files_;
};

}  // namespace bennu
