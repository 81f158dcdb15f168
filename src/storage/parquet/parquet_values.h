// Parquet holds a TIMESTAMP in microseconds, and a DECIMAL at one scale for its whole column. What
// that loses of a value is its *rest*, which an archive keeps in a column of its own.
#pragma once

#include <string>

#include "base/common/memory_budget.h"
#include "base/types/vector_buffer.h"
#include "storage/parquet/file_library.h"

namespace bennu {

// What a column of this type is written as.
[[nodiscard]] DataType parquetTypeOf(const DataType& type);
[[nodiscard]] bool mayHaveResidual(const DataType& type);

// Puts rests back into the values that were read for a column of `type`.
void addResiduals(VectorBuffer& values, const DataType& type, const Vector& residuals);

// One column of a row group, on its way to a file.
class ColumnBuffer {
 public:
  // Without `keepsResiduals`, a value that Parquet cannot hold is error 206, which names the
  // column. The zeros at the end of a DECIMAL do not count then.
  ColumnBuffer(const DataType& type, std::string name, bool keepsResiduals);

  void append(const Vector& values, std::size_t count);
  void clear();

  [[nodiscard]] std::size_t bytesUsed() const {
    return values_.bytesUsed() + residuals_.bytesUsed();
  }
  [[nodiscard]] files::Block values() const;
  [[nodiscard]] files::Block residuals() const;

 private:
  enum class Fit : std::uint8_t { Exact, LacksDetail, Inexact };

  void appendArray(const Vector& arrays, std::size_t row);
  [[nodiscard]] Fit fit(std::size_t row, std::uint64_t& detail);
  void addResidual(Fit fit, std::uint64_t detail, const Vector& values, std::size_t row);

  DataType type_;
  DataType stored_;  // Of the values, or of the elements.
  std::string name_;
  bool keepsResiduals_;
  VectorBuffer values_;
  VectorBuffer residuals_{Physical::Bytes};
  std::vector<std::uint32_t> listEnds_;
  std::vector<std::uint8_t> listNulls_;
  std::string residual_;
};

[[nodiscard]] files::Values valuesOf(const VectorBuffer& buffer);

// The bytes of values at which a row group ends.
[[nodiscard]] std::size_t maxGroupBytes(const MemoryBudget& budget);
// Throws 999 if there is no room to write a row group that has so many.
void reserveForGroup(MemoryReservation& memory, std::size_t bytes);
// What a file calls a column, so that it differs from those before it even if case is ignored.
[[nodiscard]] std::string freeFieldName(std::span<const files::Field> earlier,
                                        const std::string& column);

// Throws 206 if any of these values is one that a Parquet table cannot hold.
void requireFitForParquet(const Column& column, const Vector& values, std::size_t count);

}  // namespace bennu
