// The rules that a stored row must obey, and the errors for those that do not. All are 218.
#pragma once

#include <string_view>

#include "base/schema/table.h"

namespace bennu {

[[noreturn]] void failNull(const Table& table, const Column& column);
[[noreturn]] void failDuplicate(const Table& table, std::string_view storedKey);

// Whether a row cannot be stored unless it has a field for this column.
[[nodiscard]] inline bool isRequired(const Column& column) {
  return !column.isKey() && !column.isNullable && column.defaultValue.isNull();
}

// Throws if a stored value lacks a required column.
void checkRequiredColumns(const Table& table, std::string_view value);

}  // namespace bennu
