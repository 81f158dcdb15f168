// Numbers rows by a lookup in an array, where each of their columns has few possible values.
//
// A column's code is its value within a window of integers, or a number that is given to each entry
// of its dictionaries once. The codes together index an array that remembers what a RowSet said, so
// only the first row of each kind is hashed.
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

  // As set.insert(), and always for the same set. False, with nothing done, if the batch does not
  // suit it.
  bool insert(RowSet& set, std::span<const Vector> columns, std::span<RowIndex> numbers);

  [[nodiscard]] std::size_t bytesHeld() const;

 private:
  // The codes that a column has room for. In a window, code 0 is NULL and code 1 is `base`.
  struct Room {
    std::int64_t base = 0;
    std::uint64_t size = 0;
    bool operator==(const Room&) const = default;
  };

  struct Axis {
    DataType type;
    Room room;
    Room wanted;
    std::optional<RowSet> entries;  // Absent while it uses a window.
    std::uint64_t dictionaryId = 0;
    std::vector<RowIndex> codeOfEntry;
    std::vector<RowIndex> indexes;
  };

  bool measure(Axis& axis, const Vector& column, std::size_t count);
  static bool widenWindow(Axis& axis, const Vector& column, std::size_t count);
  static bool learnEntries(Axis& axis, const Vector& column, std::size_t count);
  bool makeRoom();
  static void addCodes(const Axis& axis, const Vector& column, std::span<RowIndex> positions);
  void insertMissing(RowSet& set, std::span<const Vector> columns, const RowIndex* positions,
                     std::span<RowIndex> numbers);

  std::vector<Axis> axes_;
  std::vector<RowIndex> numberAt_;
  std::uint64_t rowsSeen_ = 0;
  bool hasGivenUp_ = false;
  std::vector<Vector> missing_;
};

}  // namespace bennu
