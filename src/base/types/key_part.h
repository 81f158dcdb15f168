#pragma once

#include <cstdint>

#include "base/types/data_type.h"

namespace bennu {

// It is never used twice within a table.
using ColumnId = std::uint32_t;

// One column of a key.
struct KeyPart {
  ColumnId column = 0;
  DataType type;
  bool isNullable = false;
  bool isDescending = false;
};

}  // namespace bennu
