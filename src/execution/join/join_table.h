#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "base/common/memory_budget.h"
#include "base/expr/evaluator.h"
#include "base/types/integer_set.h"
#include "base/types/row_buffer.h"
#include "sql/physical/plan.h"

namespace bennu {

// The hash table of a join. It holds the rows of the build side, chained by their keys. After
// finish(), any number of threads may probe it. A single integer key with a narrow range indexes
// the chains directly, with no hashing.
class JoinTable {
 public:
  static constexpr RowIndex none = ~RowIndex{0};

  JoinTable(const plan::Join& join, MemoryBudget& budget);

  // Appends the batch, and returns whether the budget covers all the rows. If it does not, the
  // caller must spill them at once.
  [[nodiscard]] bool tryAppend(const Batch& batch);
  // Appends the batch. Throws OutOfMemory if the table outgrows its budget.
  void append(const Batch& batch);
  // Builds the chains. No rows may be appended afterwards, until clear().
  void finish();
  // Empties the table so that it can take other rows.
  void clear();

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytesHeld() const;
  [[nodiscard]] bool shouldSpill() const { return size_ > 0 && memory_.shouldSpill(bytesHeld()); }
  [[nodiscard]] const RowBuffer& rows() const { return rows_; }

  // Returns a runtime filter for one key: a list of its distinct values, or else their range. A
  // list is used only if there are at most `maxListed` values.
  [[nodiscard]] RuntimeFilter summarise(std::size_t key, std::size_t maxListed) const;

  // Finds the start of the chain, and the tag, for each of the first starts.size() rows of `keys`.
  void findChains(std::span<const Vector> keys, std::span<RowIndex> starts,
                  std::span<std::uint64_t> tags) const;
  [[nodiscard]] bool hasLongChains() const { return hasLongChains_; }
  [[nodiscard]] RowIndex after(RowIndex row) const { return hasLongChains_ ? next_[row] : none; }
  // Returns whether all the rows in a chain have the same key. If not, different keys share a
  // chain, and only rows for which hasTag() is true can match.
  [[nodiscard]] bool isExact() const { return isDirect_ || join_.keys.empty(); }
  [[nodiscard]] bool hasTag(RowIndex row, std::uint64_t tag) const {
    return tags_[row] == tag >> 32;
  }

  // Returns the listed rows of a column. For an outer join, the extra row at index size() is all
  // NULL.
  [[nodiscard]] Vector column(std::size_t index, const RowIndex* rows) const;

  // Marks a row as matched, and returns whether it was already marked. Thread-safe.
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
  // If a direct table's keys have wide gaps, their ranks in this set index the chains.
  std::optional<IntegerSet> ranks_;
  std::vector<RowIndex> heads_;  // The first row of each chain. The last entry is always `none`.
  std::vector<RowIndex> next_;
  std::vector<std::uint32_t> tags_;
  std::vector<std::uint8_t> isMatched_;
  std::vector<std::uint64_t> dictionaryIds_;
};

}  // namespace bennu
