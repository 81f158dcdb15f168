// Finds a column of a table among the fields of a Parquet file.
#pragma once

#include <memory>
#include <optional>
#include "base/types/cast.h"
#include "base/types/vector_buffer.h"
#include "storage/columnar/chunk_header.h"
#include "storage/parquet/parquet_file.h"

namespace bennu {

// Says where a file stores a column's values.
struct ColumnSource {
  Column column;
  // The index of the file's field. If it is absent, every row has the column's default.
  std::optional<std::size_t> field;
  std::optional<std::size_t> residuals;
  // Whether `field` is the archive's `otherFields` column. That holds encoded fields of the stored
  // row, which may or may not include this column.
  bool isAmongOtherFields = false;
  // Whether an archive stores the column as text, because no type of Parquet holds all its values.
  bool isSpelledOut = false;
  // For another program's file: the cast from the field's values to the column's type, and whether
  // a value that the cast changes is an error.
  Cast cast;
  bool mustBeExact = false;

  [[nodiscard]] bool isConverted() const { return !cast.to.isNull(); }
};

// Finds a column by id in a file that Bennu wrote. `column` may have been dropped from the table.
[[nodiscard]] ColumnSource sourceInOwnFile(const ParquetFile& file, Column column);
// Finds a column by name in a file that another program wrote. Throws Corruption if the file lacks
// the column, or has it with an incompatible type.
[[nodiscard]] ColumnSource sourceInForeignFile(const ParquetFile& file, Column column);
// Returns the type of a field's values, once an archive's residuals are applied. Returns nullopt if
// the field takes on its column's type, as one of Parquet's null type does.
[[nodiscard]] std::optional<DataType> typeOfField(const ParquetFile& file,
                                                  const files::Field& field);

// Finds a column of `table` in either kind of file. A partition column is not stored in the file,
// so its value is returned as the column's default.
[[nodiscard]] ColumnSource sourceOf(const ParquetFile& file, const Table& table, ColumnId column);

// Builds a column's zone map from a row group's statistics. Returns nullopt if they are unusable.
[[nodiscard]] std::optional<ZoneMap> zoneMapOf(const ParquetFile& file, std::size_t group,
                                               const ColumnSource& source);

// Returns whether the field exists, and may have a value other than NULL in the row group.
[[nodiscard]] bool hasAnyValue(const ParquetFile& file, std::size_t group,
                               std::optional<std::size_t> field);

}  // namespace bennu
