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

// What to sort by, and what to carry along, as positions in the input's batches.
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

// The rows that one thread has collected for a sort. Their keys go through the key codec, so one
// comparison of bytes orders any mix of types and directions.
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

  // Only the first `wanted` rows are sure to be kept. Once it has that many, it drops the rows
  // that its first key alone shows to be too late, before it encodes or copies anything.
  SortRun(const SortShape& shape, std::uint64_t wanted, MemoryBudget& budget);

  // Returns whether cutoff() may have changed.
  bool add(const Batch& batch);
  // The first key of the last row that is wanted so far.
  [[nodiscard]] const Value& cutoff() const { return *cutoff_; }
  // What the keys of its rows have shown.
  [[nodiscard]] const KeyAbbreviator& abbreviator() const { return abbreviator_; }
  // `abbreviator` must include its own.
  void sort(const KeyAbbreviator& abbreviator);
  [[nodiscard]] bool shouldSpill() const {
    return isOverBudget_ || memory_.shouldSpill(bytesHeld());
  }
  // Sorts the rows into a file, each with its key as a last column.
  [[nodiscard]] std::unique_ptr<RowSpool> spill(ExecutionContext& context);
  // The entries of a block of such rows.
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
  void dropLateRows();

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
