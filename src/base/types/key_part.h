#pragma once

#include <cstdint>

#include "base/types/data_type.h"

namespace bennu {

// Identifies a column. An id is never reused within a table.
using ColumnId = std::uint32_t;

// Describes one column of a key.
struct KeyPart {
  ColumnId column = 0;
  DataType type;
  bool isNullable = false;
  bool isDescending = false;
};

}  // namespace bennu
