#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/arrow/arrow_format.h"
#include "base/types/vector_buffer.h"

namespace bennu {

// Reads the arrays of one Arrow field as vectors. A list of scalars is an ARRAY. A struct, a map or
// any other list is JSON. Each thread needs its own decoder.
class ArrowDecoder {
 public:
  explicit ArrowDecoder(const ArrowSchema& field, int depth = 0);

  [[nodiscard]] const DataType& type() const { return format_.type; }

  // Starts on another array, which must stay alive while it is read.
  void open(const ArrowArray& array);

  // Returns any number of rows, as a flat vector that is valid until the next call. Integers and
  // doubles of 64 bits, and the bytes of strings, are not copied.
  [[nodiscard]] Vector read(std::size_t first, std::size_t count);

 private:
  template <typename T>
  [[nodiscard]] T valueAt(std::size_t buffer, std::size_t index) const;
  [[nodiscard]] bool isValid(std::size_t index) const;
  [[nodiscard]] std::int64_t integerAt(std::size_t buffer, std::size_t index) const;
  [[nodiscard]] std::string_view bytesAt(std::size_t index) const;
  [[nodiscard]] Decimal decimalAt(std::size_t index) const;
  [[nodiscard]] Interval intervalAt(std::size_t index) const;
  // Returns the first element of a list or a map, and the number of its elements.
  [[nodiscard]] std::pair<std::size_t, std::size_t> elementsAt(std::size_t index) const;

  // Each of these fills out_ from the rows at `start`, which includes the array's offset.
  void convert(std::size_t start);
  template <typename T, typename Read>
  void convertEach(std::size_t start, const Read& read);
  template <typename Stored, typename Held>
  void widen(std::size_t start);
  void convertNumbers(std::size_t start);
  void convertTicks(std::size_t start);
  void convertBytes(std::size_t start);
  void lookUp(std::size_t start);

  [[nodiscard]] std::string arrayAt(std::size_t index);
  [[nodiscard]] std::string nestedJsonAt(std::size_t index);
  [[nodiscard]] std::string jsonOfRow(std::size_t row);

  ArrowFormat format_;
  std::string name_;
  bool isDictionary_;
  std::vector<ArrowDecoder> children_;  // A dictionary is the only child.
  const ArrowArray* array_ = nullptr;
  std::optional<Vector> entries_;  // The values of a dictionary or of runs, once they are read.
  VectorBuffer out_;
};

// Returns a decoder for a column of a table, whose errors name the column.
[[nodiscard]] ArrowDecoder decoderOfColumn(const ArrowSchema& table, std::size_t column);

}  // namespace bennu
