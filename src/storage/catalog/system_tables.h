#pragma once

#include <span>
#include <string_view>

#include "base/schema/table.h"

namespace bennu {

inline constexpr std::string_view systemSchema = "SYSTEM";

// The definitions of the read-only tables in that schema, with Phoenix's columns.
[[nodiscard]] std::span<const TablePtr> systemTables();

}  // namespace bennu
