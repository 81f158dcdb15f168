#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema/table.h"
#include "storage/codec/key_span.h"

namespace bennu {

// How much lies in some part of a store.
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

// Stored keys an equal number of bytes apart. They cut scans into units of work and give the
// planner its estimates. They are advice: stale ones never change an answer.
//
// They are kept in their stored form and searched in place, so loading them parses nothing.
class Guideposts {
 public:
  struct Summary {
    std::uint64_t count = 0;
    DataSize total;
    std::int64_t collectedAt = 0;     // Milliseconds since 1970; zero if they never were.
    std::uint64_t familyBytes = 0;    // Family::estimateBytes() at that time.
    std::uint64_t leadingValues = 0;  // Of the first key column, added up over the salt buckets.
  };

  Guideposts() = default;
  // Damaged bytes give no guideposts.
  explicit Guideposts(std::string packed);

  [[nodiscard]] const std::string& packed() const { return packed_; }
  [[nodiscard]] const Summary& summary() const { return summary_; }
  [[nodiscard]] std::size_t size() const { return summary_.count; }
  [[nodiscard]] bool wereCollected() const { return summary_.collectedAt != 0; }

  [[nodiscard]] std::string_view key(std::size_t index) const;
  // What lies below a guidepost. `index` may be size(), which gives the total.
  [[nodiscard]] DataSize sizeBelow(std::size_t index) const;

  [[nodiscard]] std::size_t countBelow(std::string_view bound) const;
  [[nodiscard]] std::size_t countAtOrBelow(std::string_view bound) const;
  // Of a span of stored keys. It may be wrong by the distance between two guideposts.
  [[nodiscard]] DataSize estimate(const KeySpan& span) const;
  // Whether it has two guideposts in it, so that the estimate is at most a few times too high.
  [[nodiscard]] bool canResolve(const KeySpan& span) const {
    return countBelow(span.high) >= countAtOrBelow(span.low) + 2;
  }

  // As they would be if a span had no rows.
  [[nodiscard]] Guideposts without(const KeySpan& span) const;
  // Some of them, at least `width` bytes apart.
  [[nodiscard]] Guideposts thinned(std::uint64_t width) const;
  // For rows that have no keys to mark.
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
  [[nodiscard]] bool isSound() const;

  std::string packed_;  // The summary, the entries and then the keys.
  Summary summary_;
};

class GuidepostBuilder {
 public:
  // A width of zero gives no guideposts.
  GuidepostBuilder(const RowLayout& layout, std::uint64_t width) : layout_(layout), width_(width) {}

  // Takes a store's rows in key order.
  void add(std::string_view key, std::size_t valueSize) {
    if (width_ > 0 && total_.bytes - lastPost_ >= width_) addPost(key);
    if (leading_.empty() || !key.starts_with(leading_)) addLeadingValue(key);
    total_ = total_ + DataSize{1, key.size() + valueSize};
  }

  // Goes on with the rows that another has taken, which must all be greater.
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
  std::string leading_;  // The last key, to the end of its first column.
  std::uint64_t leadingValues_ = 0;
  DataSize total_;
  std::uint64_t lastPost_ = 0;
  std::vector<Guideposts::Entry> entries_;
  std::string keys_;
};

}  // namespace bennu
