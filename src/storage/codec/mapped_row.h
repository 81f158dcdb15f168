// Interprets the keys and values of another program's RocksDB database as the rows of a mapped
// view.
//
// A key consists of its columns laid end to end, and so does a value. A number, BOOLEAN, DATE,
// CHAR(n) or BINARY(n) has a fixed width. Text or binary data of variable length takes all the
// remaining bytes if it is the last column, and otherwise ends at a zero byte.
#pragma once

#include <string_view>
#include <vector>

#include "base/schema/table.h"
#include "base/types/value.h"
#include "storage/codec/key_set.h"

namespace bennu::mapped {

// Returns whether a mapped view can have a column of this type.
[[nodiscard]] bool canHave(const DataType& type);

// Fills `row` with a value for each of the view's columns. Columns beyond the end of the key or the
// value are NULL. Throws IllegalData if the bytes do not fit the columns.
void decodeRow(const Table& view, std::string_view key, std::string_view value,
               std::vector<Value>& row);

// Returns sorted, disjoint spans of the other program's keys. They cover every key in `keys`, and
// may cover others too.
[[nodiscard]] std::vector<KeySpan> spansOf(const Table& view, const KeySet& keys);

}  // namespace bennu::mapped
