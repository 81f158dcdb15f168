// Reads one column of a chunk, a block at a time.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "storage/codec/key_span.h"
#include "storage/columnar/packed_values.h"

namespace bennu {

// One object can be opened on one chunk after another, and reuses its buffers.
class Segment {
 public:
  enum class Encoding : std::uint8_t { Constant, Plain, Dictionary };

  explicit Segment(const DataType& type)
      : type_(type), entries_(type.physical()), values_(type.physical()) {}

  // `bytes` must stay valid while the segment is read. Throws Corruption if they are malformed.
  void open(std::string_view bytes, BlockShape shape);
  // Opens a column that has the same value in every row, and so has no stored segment.
  void openConstant(const Value& value);

  // Returns the values at `rows` of a block, as a constant, flat or dictionary vector. The vector
  // is valid until the next call.
  Vector read(std::size_t block, std::span<const RowIndex> rows);

  // Translates a span of values, encoded with boundsPartOf(), to a range of codes for narrow().
  // Returns nullopt if the segment has no codes that sort in the same order as its values.
  [[nodiscard]] std::optional<IntegerRange> codesOf(const KeySpan& values) const;
  // Works like PackedIntegers::narrow(). A row that is NULL may be either kept or dropped.
  Selection narrow(std::size_t block, IntegerRange codes, Selection rows, RowIndex* out) const;

 private:
  Vector readCodes(std::size_t block, std::span<const RowIndex> rows);
  Vector readValues(std::size_t block, std::span<const RowIndex> rows);
  [[nodiscard]] const PackedIntegers* orderedIntegers() const;

  DataType type_;
  Encoding encoding_ = Encoding::Constant;
  bool hasNulls_ = false;
  PackedValues packed_;          // The rows' values, or the dictionary's entries.
  PackedIntegers nullsOrCodes_;  // The rows' NULL flags, or their dictionary codes.
  VectorBuffer entries_;
  std::uint64_t dictionaryId_ = 0;
  VectorBuffer values_;
  std::vector<RowIndex> codes_;
};

}  // namespace bennu
