#pragma once

#include <functional>

#include "storage/index/index_entries.h"

namespace bennu {

// What a statement has done to one row. `before` has an empty value for a new row, and `after` has
// one for a deleted row. Their keys differ if the row has moved.
struct RowChange {
  RowImage before;
  RowImage after;
};

using ChangeListener = std::function<void(const RowChange& change)>;

}  // namespace bennu
