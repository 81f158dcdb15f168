// Assigns numbers to rows by an array lookup, when each of their columns has few possible values.
//
// Each column maps a value to a code. The code is either the value's offset within a window of
// integers, or a number that is assigned once to each entry of the column's dictionaries. Together,
// the codes index an array that caches the numbers from a RowSet, so a combination of values is
// hashed only in the batch where it first appears.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/types/row_set.h"
#include "base/types/vector_loops.h"

namespace bennu {

class PerfectHashIndex {
 public:
  explicit PerfectHashIndex(std::span<const DataType> types);

  // Does the same as set.insert(). Every call must pass the same set. Returns false, and leaves the
  // set unchanged, if the batch is not suitable.
  bool insert(RowSet& set, std::span<const Vector> columns, std::span<RowIndex> numbers);

  [[nodiscard]] std::size_t bytesHeld() const;

 private:
  // The range of codes that the array has room for in one column. In a window of integers, code 0
  // stands for NULL and code 1 for `base`.
  struct CodeRange {
    std::int64_t base = 0;
    std::uint64_t size = 0;
    bool operator==(const CodeRange&) const = default;
  };

  // The state of one column, which is one dimension of the array.
  struct Dimension {
    DataType type;
    CodeRange range;
    CodeRange wanted;
    std::optional<RowSet> entries;  // The values seen. Absent while the axis uses a window.
    std::uint64_t dictionaryId = 0;
    std::vector<RowIndex> codeOfEntry;
    std::vector<RowIndex> indexes;
  };

  bool measure(Dimension& dimension, const Vector& column, std::size_t count);
  static bool widenWindow(Dimension& dimension, const Vector& column, std::size_t count);
  static bool learnEntries(Dimension& dimension, const Vector& column, std::size_t count);
  bool makeRoom();
  static void addCodes(const Dimension& dimension, const Vector& column,
                       std::span<RowIndex> positions);
  void insertMissing(RowSet& set, std::span<const Vector> columns, const RowIndex* positions,
                     std::span<RowIndex> numbers);

  std::vector<Dimension> dimensions_;
  std::vector<RowIndex> numberAt_;
  std::uint64_t rowsSeen_ = 0;
  bool hasGivenUp_ = false;
  std::vector<Vector> missing_;
};

}  // namespace bennu
