// Parquet stores a TIMESTAMP in microseconds, and a DECIMAL at one scale for the whole column. The
// part of a value that this loses is its *residual*, which an archive keeps in a separate column.
#pragma once

#include <string>

#include "base/common/memory_budget.h"
#include "base/types/vector_buffer.h"
#include "storage/parquet/file_library.h"

namespace bennu {

// Returns the type with which a column of `type` is written to Parquet.
[[nodiscard]] DataType parquetTypeOf(const DataType& type);
[[nodiscard]] bool mayHaveResidual(const DataType& type);
[[nodiscard]] bool fitsInMicroseconds(const Timestamp& instant);

// Restores the exact values of a column of `type` by applying their residuals.
void addResiduals(VectorBuffer& values, const DataType& type, const Vector& residuals);

// Buffers one column of a row group until it is written to a file.
class ColumnBuffer {
 public:
  // append() throws ValueTooLarge, naming the column, for a value that `typeInFile` cannot hold.
  // Losing a DECIMAL's trailing zeros is not an error, and with `keepsResiduals` nor is losing
  // nanoseconds. `typeInFile` may be text, which needs `keepsResiduals`.
  ColumnBuffer(const DataType& type, const DataType& typeInFile, std::string name,
               bool keepsResiduals);

  [[nodiscard]] DataType typeInFile() const {
    return type_.isArray() ? DataType::arrayOf(stored_) : stored_;
  }

  void append(const Vector& values, std::size_t count);
  void clear();

  [[nodiscard]] std::size_t bytesUsed() const {
    return values_.bytesUsed() + residuals_.bytesUsed();
  }
  [[nodiscard]] files::Block values() const;
  [[nodiscard]] files::Block residuals() const;

 private:
  // Says what the residual must add to the value in the file: nothing, a detail, or the whole
  // value.
  enum class Fit : std::uint8_t { Exact, LacksDetail, NeedsWhole, DoesNotFit };

  void appendAsText(const Vector& values, std::size_t count);
  void appendElements(const Vector& arrays, std::size_t row, const DataType& type);
  void appendArray(const Vector& arrays, std::size_t row);
  [[nodiscard]] Fit fit(std::size_t row, std::uint64_t& detail);
  void addResidual(Fit fit, std::uint64_t detail, const Vector& values, std::size_t row);

  DataType type_;
  DataType stored_;  // The type in the file of the values, or of an ARRAY's elements.
  std::string name_;
  bool keepsResiduals_;
  VectorBuffer values_;
  VectorBuffer residuals_{Physical::Bytes};
  std::vector<std::uint32_t> listEnds_;
  std::vector<std::uint8_t> listNulls_;
  std::string residual_;
};

[[nodiscard]] files::Values valuesOf(const VectorBuffer& buffer);

// Returns the size of buffered values, in bytes, at which a row group ends.
[[nodiscard]] std::size_t maxGroupBytes(const MemoryBudget& budget);
// Reserves the memory to write a row group with `bytes` of values. Throws OutOfMemory if the budget
// is too small.
void reserveForGroup(MemoryReservation& memory, std::size_t bytes);
// Returns a field name for `column` that differs from all `earlier` names, even if case is ignored.
[[nodiscard]] std::string freeFieldName(std::span<const files::Field> earlier,
                                        const std::string& column);

// Throws ValueTooLarge if a Parquet table cannot hold one of the values.
void requireFitForParquet(const Column& column, const Vector& values, std::size_t count);

}  // namespace bennu
