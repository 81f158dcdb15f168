#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema/table.h"
#include "storage/codec/key_span.h"

namespace bennu {

// The amount of data in some part of a store.
struct DataSize {
  std::uint64_t rows = 0;
  std::uint64_t bytes = 0;

  DataSize operator+(const DataSize& other) const {
    return {rows + other.rows, bytes + other.bytes};
  }
  DataSize operator-(const DataSize& other) const {
    return {rows - other.rows, bytes - other.bytes};
  }
};

// Guideposts are stored keys that lie an equal number of bytes apart. They split scans into morsels
// and give the planner its estimates. They are only hints, so stale guideposts never change a
// query's result.
//
// The class keeps them in their stored form and searches them in place, so loading parses nothing.
class Guideposts {
 public:
  struct Summary {
    std::uint64_t count = 0;
    DataSize total;
    // The time of collection, in milliseconds since 1970, or zero if they were never collected.
    std::int64_t collectedAt = 0;
    std::uint64_t familyBytes = 0;  // KeySpace::estimateBytes() at the time of collection.
    // The number of distinct values of the first key column, summed over the salt buckets.
    std::uint64_t leadingValues = 0;
  };

  Guideposts() = default;
  // Takes the stored form, as packed() returns it. If the bytes are damaged, the object is empty.
  explicit Guideposts(std::string packed);

  [[nodiscard]] const std::string& packed() const { return packed_; }
  [[nodiscard]] const Summary& summary() const { return summary_; }
  [[nodiscard]] std::size_t size() const { return summary_.count; }
  [[nodiscard]] bool wereCollected() const { return summary_.collectedAt != 0; }

  [[nodiscard]] std::string_view key(std::size_t index) const;
  // Returns the amount of data below a guidepost. An `index` of size() returns the total.
  [[nodiscard]] DataSize sizeBelow(std::size_t index) const;

  [[nodiscard]] std::size_t countBelow(std::string_view bound) const;
  [[nodiscard]] std::size_t countAtOrBelow(std::string_view bound) const;
  // Estimates the amount of data in a span of stored keys. The error can be as large as the
  // distance between two guideposts.
  [[nodiscard]] DataSize estimate(const KeySpan& span) const;
  // Returns whether the span contains at least two guideposts, in which case estimate() is at most
  // a few times too high.
  [[nodiscard]] bool canResolve(const KeySpan& span) const {
    return countBelow(span.high) >= countAtOrBelow(span.low) + 2;
  }

  // Returns the guideposts as they would be if `span` had no rows.
  [[nodiscard]] Guideposts without(const KeySpan& span) const;
  // Returns a subset of the guideposts that lie about `width` bytes apart.
  [[nodiscard]] Guideposts thinned(std::uint64_t width) const;
  // Returns statistics that hold a total size and no keys, as a Parquet table needs.
  [[nodiscard]] static Guideposts ofSize(const DataSize& total);

 private:
  friend class GuidepostBuilder;

  struct Entry {
    DataSize below;
    std::uint64_t keyEnd = 0;
  };

  [[nodiscard]] static Guideposts pack(Summary summary, const std::vector<Entry>& entries,
                                       const std::string& keys);
  [[nodiscard]] Entry entry(std::size_t index) const;
  // Returns whether the entries and key offsets are consistent with the size of `packed_`.
  [[nodiscard]] bool isSound() const;

  std::string packed_;  // The stored form: the summary, the entries and then the keys.
  Summary summary_;
};

// Collects guideposts in one pass over a store's rows.
class GuidepostBuilder {
 public:
  // `width` is the distance between guideposts, in bytes. If it is zero, add() places none.
  GuidepostBuilder(const RowLayout& layout, std::uint64_t width) : layout_(layout), width_(width) {}

  // Adds a row. Rows must arrive in key order.
  void add(std::string_view key, std::size_t valueSize) {
    if (width_ > 0 && total_.bytes - lastPost_ >= width_) addPost(key);
    if (leading_.empty() || !key.starts_with(leading_)) addLeadingValue(key);
    total_ = total_ + DataSize{1, key.size() + valueSize};
  }

  // Appends the rows that another builder has collected. All of its keys must be greater than this
  // builder's.
  void append(const GuidepostBuilder& later);

  [[nodiscard]] const std::string& firstKey() const { return firstKey_; }
  [[nodiscard]] std::size_t bytesHeld() const {
    return keys_.size() + entries_.size() * sizeof(Guideposts::Entry);
  }
  [[nodiscard]] Guideposts finish(std::uint64_t familyBytes) const;

 private:
  void addPost(std::string_view key);
  void addLeadingValue(std::string_view key);

  const RowLayout& layout_;
  std::uint64_t width_;
  std::string firstKey_;
  std::string leading_;  // The last key added, up to the end of its first column.
  std::uint64_t leadingValues_ = 0;
  DataSize total_;
  std::uint64_t lastPost_ = 0;
  std::vector<Guideposts::Entry> entries_;
  std::string keys_;
};

}  // namespace bennu
