#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/common/memory_budget.h"
#include "base/schema/table.h"
#include "base/types/row_buffer.h"
#include "execution/pipeline/row_spool.h"
#include "execution/sort/abbreviated_keys.h"

namespace bennu {

// The columns to sort by and the columns to carry along, as positions in the input's batches.
struct SortShape {
  struct Key {
    std::size_t position = 0;
    KeyPart part;
    bool nullsLast = false;
  };

  std::vector<Key> keys;
  std::vector<std::size_t> carried;
  std::vector<DataType> carriedTypes;
};

// Holds the rows that one thread has collected for a sort. Their keys are encoded with the key
// codec, so one comparison of bytes orders any mix of types and directions.
class SortRun {
 public:
  struct Entry {
    std::uint64_t abbreviation = 0;  // See KeyAbbreviator.
    const char* key = nullptr;
    std::uint32_t keySize = 0;
    RowIndex row = 0;

    [[nodiscard]] std::string_view bytes() const { return {key, keySize}; }
    bool operator<(const Entry& other) const {
      return abbreviation != other.abbreviation ? abbreviation < other.abbreviation
                                                : bytes() < other.bytes();
    }
  };

  // Only the first `wanted` rows in sort order are sure to be kept. Once the run has that many, it
  // drops each row whose first sort key alone rules it out, before encoding or copying anything.
  SortRun(const SortShape& shape, std::uint64_t wanted, MemoryBudget& budget);

  // Adds the rows of a batch. Returns whether cutoff() may have changed.
  bool add(const Batch& batch);
  // Returns the first sort key of the last row that is wanted so far. Requires that add() has
  // returned true.
  [[nodiscard]] const Value& cutoff() const { return *cutoff_; }
  // Returns the abbreviator that has noted the keys of this run.
  [[nodiscard]] const KeyAbbreviator& abbreviator() const { return abbreviator_; }
  // Sorts the entries. `abbreviator` must include this run's own abbreviator.
  void sort(const KeyAbbreviator& abbreviator);
  [[nodiscard]] bool shouldSpill() const {
    return isOverBudget_ || memory_.shouldSpill(bytesHeld());
  }
  // Sorts the rows and writes them to a file, each with its encoded key as an extra last column.
  [[nodiscard]] std::unique_ptr<RowSpool> spill(ExecutionContext& context);
  // Rebuilds the entries for a block of the rows that spill() wrote.
  static void readEntries(const Batch& block, const KeyAbbreviator& abbreviator,
                          std::vector<Entry>& entries);

  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  [[nodiscard]] const RowBuffer& rows() const { return rows_; }

 private:
  [[nodiscard]] std::size_t bytesHeld() const {
    return rows_.bytesHeld() + keys_.bytesHeld() + entries_.capacity() * sizeof(Entry);
  }
  [[nodiscard]] Selection contenders(const Batch& batch);
  void tightenCutoff(const Vector& column, Selection rows);
  void encodeKey(const Batch& batch, RowIndex row);
  void dropRowsPastLimit();

  const SortShape& shape_;
  std::uint64_t wanted_;
  RowBuffer rows_;
  Arena keys_;
  KeyAbbreviator abbreviator_;
  std::vector<Entry> entries_;
  std::optional<Value> cutoff_;
  MemoryReservation memory_;
  bool isOverBudget_ = false;

  std::string key_;
  std::vector<RowIndex> contenders_;
  std::vector<Vector> carried_;
};

}  // namespace bennu
