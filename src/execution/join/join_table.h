#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "base/common/memory_budget.h"
#include "base/expr/evaluator.h"
#include "base/types/row_buffer.h"
#include "sql/physical/plan.h"

namespace bennu {

// Rows of a join's build side, in chains by their keys. After finish(), any number of threads may
// probe it. One whole-number key of a narrow range indexes the chains directly, with no hash.
class JoinTable {
 public:
  static constexpr RowIndex none = ~RowIndex{0};

  JoinTable(const plan::Join& join, MemoryBudget& budget);

  // Returns whether the budget covers all the rows. If not, they must be spilled at once.
  [[nodiscard]] bool tryAppend(const Batch& batch);
  // Throws 999 past the budget.
  void append(const Batch& batch);
  void finish();
  // Makes it ready for other rows.
  void clear();

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytesHeld() const;
  [[nodiscard]] bool shouldSpill() const { return size_ > 0 && memory_.shouldSpill(bytesHeld()); }
  [[nodiscard]] const RowBuffer& rows() const { return rows_; }

  // The values of one key, as a list if they are at most `maxListed`.
  [[nodiscard]] RuntimeFilter summarise(std::size_t key, std::size_t maxListed) const;

  // For each of the first rows of `keys`: the start of its chain, and its tag.
  void findChains(std::span<const Vector> keys, std::span<RowIndex> starts,
                  std::span<std::uint64_t> tags) const;
  [[nodiscard]] RowIndex after(RowIndex row) const { return hasLongChains_ ? next_[row] : none; }
  // If not, rows of other keys share a chain, and only those with the tag can match.
  [[nodiscard]] bool isExact() const { return isDirect_ || join_.keys.empty(); }
  [[nodiscard]] bool hasTag(RowIndex row, std::uint64_t tag) const {
    return tags_[row] == tag >> 32;
  }

  // These rows of a column. For an outer join, row size() is all NULL.
  [[nodiscard]] Vector column(std::size_t index, const RowIndex* rows) const;

  // Returns whether it was marked already.
  bool markMatched(RowIndex row) {
    const std::atomic_ref flag(isMatched_[row]);
    return flag.load(std::memory_order_relaxed) != 0 ||
           flag.exchange(1, std::memory_order_relaxed) != 0;
  }
  // Requires that all probing has ended.
  [[nodiscard]] bool isMatched(RowIndex row) const { return isMatched_[row] != 0; }

 private:
  void chooseLayout();
  void findBuckets(std::span<const Vector> keys, std::span<RowIndex> buckets,
                   std::span<std::uint64_t> hashes) const;

  const plan::Join& join_;
  RowBuffer rows_;
  std::size_t size_ = 0;
  MemoryReservation memory_;

  bool isDirect_ = false;
  bool hasLongChains_ = false;
  std::int64_t least_ = 0;
  std::vector<RowIndex> heads_;  // The last is always `none`.
  std::vector<RowIndex> next_;
  std::vector<std::uint32_t> tags_;
  std::vector<std::uint8_t> isMatched_;
  std::vector<std::uint64_t> dictionaryIds_;
};

}  // namespace bennu
