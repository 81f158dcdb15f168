#pragma once

#include <optional>
#include <vector>

#include "base/types/row_set.h"

namespace bennu {

// Assigns numbers to rows whose text comes from dictionaries, by hashing integer codes in place of
// the text. Each dictionary entry is hashed once, and so is each combination of codes. It serves
// the keys that have too many combinations for a PerfectHashIndex.
class CodeIndex {
 public:
  explicit CodeIndex(std::span<const DataType> types);

  // Does the same as set.insert(). Every call must pass the same set. Returns false, and leaves the
  // set unchanged, if the batch is not suitable.
  bool insert(RowSet& set, std::span<const Vector> columns, std::span<RowIndex> numbers);

  [[nodiscard]] std::size_t bytesHeld() const;

 private:
  // Numbers the values of one column that is not of integers.
  struct Coder {
    explicit Coder(const DataType& type) : values({&type, 1}) {}

    RowSet values;
    std::uint64_t dictionaryId = 0;
    std::vector<RowIndex> codeOfEntry;
    std::vector<std::int64_t> codes;

    Vector encode(const Vector& column, std::size_t count);
  };

  std::vector<std::optional<Coder>> coders_;
  std::optional<RowSet> combinations_;  // This is absent once the index has proved useless.
  std::vector<RowIndex> numberOfCombination_;
  std::size_t rowsSeen_ = 0;
  std::vector<Vector> columns_;
  std::vector<std::vector<RowIndex>> indexes_;
};

}  // namespace bennu
