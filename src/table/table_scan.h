#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "codec/key_set.h"
#include "common/arena.h"
#include "table/store_view.h"

namespace bennu {

struct ScanOptions {
  Direction direction = Direction::Forward;
  bool isOrdered = false;  // Whether rows must come in key order, which merges the salt buckets.
  bool fillsCache = true;
};

// A piece of a scan that one thread reads: whole keys to look up, or else a span to walk.
struct ScanUnit {
  static constexpr int allBuckets = -1;

  std::span<const std::string_view> keys;
  KeySpan span;  // Of logical keys.
  int bucket = 0;
};

// One run of a scan. It cuts the keys into units, at guideposts, and hands them out in scan order.
// Cutting is lazy, so a scan that ends early pays nothing for the guideposts that it never reaches.
class TableScan {
 public:
  // Past this many whole keys, a list of them would cost more than a skip scan.
  static constexpr std::size_t mostLookups = 250'000;

  // `cacheBytes` is the size of the block cache, which a scan of much more leaves alone.
  void open(StoreView view, KeySet keys, ScanOptions options, std::size_t cacheBytes);
  // The same for one stored key, with no allocation.
  void openAtKey(StoreView view, std::string_view key);
  // Lets go of the view. Requires that every reader has stopped.
  void close();

  // False if there are no more. One thread at a time may call it.
  bool nextUnit(ScanUnit& unit);

  [[nodiscard]] const StoreView& view() const { return view_; }
  [[nodiscard]] const KeySet& keys() const { return keys_; }
  [[nodiscard]] const ScanOptions& options() const { return options_; }

 private:
  void cutForward(ScanUnit& unit);
  void cutBackward(ScanUnit& unit);
  [[nodiscard]] std::optional<std::string_view> cutAt(std::size_t guidepost,
                                                      std::string_view prefix) const;

  StoreView view_;
  KeySet keys_;
  ScanOptions options_;

  Arena lookupBytes_;
  std::vector<std::string_view> lookups_;
  std::size_t nextLookup_ = 0;

  std::shared_ptr<const Guideposts> guideposts_;
  KeySpan bounds_;
  std::optional<KeySpan> uncut_;  // What is left of the present bucket.
  int bucket_ = 0;
  int buckets_ = 0;
};

// What a scan of these keys would read, by the guideposts. Nothing if they were never collected.
[[nodiscard]] std::optional<Extent> estimateScan(const Guideposts& guideposts,
                                                 const RowLayout& layout, const KeySet& keys);

}  // namespace bennu
