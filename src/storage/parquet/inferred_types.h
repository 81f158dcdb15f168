// Finds the types of the columns of Parquet files for which none are declared.
#pragma once

#include <map>
#include <span>
#include <string>

#include "storage/parquet/hive_layout.h"
#include "storage/parquet/parquet_file.h"

namespace bennu {

// Returns BIGINT or DATE if all the values of a partition column have that form, and otherwise
// VARCHAR.
[[nodiscard]] DataType typeOfLevel(std::span<const FoundFile> files, const std::string& name);

// The widest type that each field has in the files.
class FieldTypes {
 public:
  // Phoenix has no types for days, times with no zone and UUIDs, and takes instants and text for
  // them.
  enum class Range : std::uint8_t { OfPhoenix, All };

  explicit FieldTypes(Range range) : range_(range) {}

  // A field of another kind than before is ignored here. A query fails when it reaches that file.
  void add(const ParquetFile& file);

  // With `ignoresCase`, fields whose names differ only in letter case are the same field.
  [[nodiscard]] DataType typeOf(const files::Field& field, bool ignoresCase) const;

 private:
  Range range_;
  std::map<std::string, DataType> byName_;
  std::map<std::string, DataType> byFoldedName_;
};

}  // namespace bennu
