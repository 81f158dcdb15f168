// The keys and values of another program's RocksDB, as the rows of a mapped view.
//
// A key is its columns laid end to end, and so is a value. A number, BOOLEAN, DATE, CHAR(n) or
// BINARY(n) has a fixed width. Text or bytes of any length take all that is left if they come last,
// and else end at a zero byte.
#pragma once

#include <string_view>
#include <vector>

#include "base/schema/table.h"
#include "base/types/value.h"
#include "storage/codec/key_set.h"

namespace bennu::mapped {

[[nodiscard]] bool canHave(const DataType& type);

// Fills `row` with a value for each of the view's columns. Those past the end of the key or the
// value are NULL. Throws 201 if the bytes do not fit the columns.
void decodeRow(const Table& view, std::string_view key, std::string_view value,
               std::vector<Value>& row);

// Sorted, disjoint spans of that program's keys, which hold at least those of `keys`.
[[nodiscard]] std::vector<KeySpan> spansOf(const Table& view, const KeySet& keys);

}  // namespace bennu::mapped
