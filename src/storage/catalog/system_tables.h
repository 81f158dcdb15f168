#pragma once

#include <span>
#include <string_view>

#include "base/schema/table.h"

namespace bennu {

inline constexpr std::string_view systemSchema = "SYSTEM";

// Returns the definitions of the read-only tables in the SYSTEM schema. The tables that Phoenix
// also has use Phoenix's column names.
[[nodiscard]] std::span<const TablePtr> systemTables();

}  // namespace bennu
