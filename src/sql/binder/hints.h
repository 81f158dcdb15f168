#pragma once

#include <span>
#include <string_view>

#include "sql/logical/logical.h"
#include "sql/parser/ast.h"

namespace bennu {

// Returns the hints that apply to the scan of the table that the query calls `tableName`. Unknown
// hints are ignored.
[[nodiscard]] ScanHints scanHintsFor(std::span<const ast::Hint> hints, std::string_view tableName);

[[nodiscard]] bool hasHint(std::span<const ast::Hint> hints, std::string_view name);

}  // namespace bennu
