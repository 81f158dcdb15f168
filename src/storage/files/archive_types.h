#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "base/schema/table.h"
#include "storage/codec/row_decoder.h"

namespace bennu {

// The types with which some of a table's columns are written, in place of those of parquetTypeOf().
using ChosenTypes = std::map<ColumnId, DataType>;

// Chooses from the rows of an archive a Parquet type that holds every value, for each column whose
// usual type may not. Other programs see only that type's values. A DECIMAL with no declared scale
// gets the scale nearest to the usual one that suits, and a column that no type suits is written as
// text.
class ArchiveTypes {
 public:
  explicit ArchiveTypes(const Table& table);

  void add(std::string_view key, std::string_view value);
  [[nodiscard]] ChosenTypes finish();

 private:
  struct Needs {
    DataType type;
    int integerDigits = 0;
    int scale = 0;
    bool isOutOfRange = false;

    void add(const Vector& values, std::size_t count);
    [[nodiscard]] DataType chosenType() const;
  };

  void decodeRows();

  std::vector<ColumnId> columns_;
  std::vector<Needs> needs_;
  RowDecoder decoder_;
  Batch batch_;
};

}  // namespace bennu
