// What an archive's footer says about it, beyond what Parquet itself records.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/types/key_part.h"

namespace bennu {

// A sparse index of an archive's keys. Each row group is divided into blocks of `blockRows` rows.
struct FenceKeys {
  std::size_t blockRows = 0;  // This is zero unless the file is an archive.
  // Each row group's entry holds the logical key of each block's first row, followed by the key of
  // the group's last row.
  std::vector<std::vector<std::string>> groups;
};

struct ArchiveNote {
  FenceKeys fenceKeys;
  // The types of the columns whose fields are read as another type, as an INTERVAL's is as text.
  // Stored rows are rebuilt without the table's definition, and so need these.
  std::map<ColumnId, DataType> types;

  // The note of a file that is not an archive is empty.
  [[nodiscard]] std::string encode() const;
  [[nodiscard]] static ArchiveNote decode(std::string_view text);
};

}  // namespace bennu
