// Reads one column of a chunk, a block at a time.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "storage/codec/key_span.h"
#include "storage/columnar/packed_values.h"

namespace bennu {

// It serves one chunk after another, and keeps its buffers.
class Segment {
 public:
  enum class Encoding : std::uint8_t { Constant, Plain, Dictionary };

  explicit Segment(const DataType& type)
      : type_(type), entries_(type.physical()), values_(type.physical()) {}

  // `bytes` must outlast the reading. Throws 9004 if they are malformed.
  void open(std::string_view bytes, BlockShape shape);
  // For a column with one value in every row, which needs no bytes.
  void openConstant(const Value& value);

  // The values at `rows` of a block, as a constant, flat or dictionary vector. It lasts until the
  // next call.
  Vector read(std::size_t block, std::span<const RowIndex> rows);

  // What narrow() takes to look for the values whose encodings, as boundsPartOf() makes them, lie
  // in `values`. Absent if the segment has nothing in their order.
  [[nodiscard]] std::optional<IntegerRange> codesOf(const KeySpan& values) const;
  // As for PackedIntegers. A NULL may stay or go.
  Selection narrow(std::size_t block, IntegerRange codes, Selection rows, RowIndex* out) const;

 private:
  Vector readCodes(std::size_t block, std::span<const RowIndex> rows);
  Vector readValues(std::size_t block, std::span<const RowIndex> rows);
  [[nodiscard]] const PackedIntegers* orderedIntegers() const;

  DataType type_;
  Encoding encoding_ = Encoding::Constant;
  bool hasNulls_ = false;
  PackedValues packed_;          // The rows' values, or the dictionary's.
  PackedIntegers nullsOrCodes_;  // The rows' NULL flags, or their codes.
  VectorBuffer entries_;
  std::uint64_t dictionaryId_ = 0;
  VectorBuffer values_;
  std::vector<RowIndex> codes_;
};

}  // namespace bennu
