// PARTITION BY, and the ranges that DDL spells.
#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

// For a new table that has its id and its columns.
void definePartitions(const CommandContext& context, const ast::Storage& storage, Table& table);

// It has no id. Throws 201 if it is empty.
[[nodiscard]] Range evaluateRange(const CommandContext& context, const Column& column,
                                  const ast::Range& range);
// Throws 1010 if it overlaps another.
void addRange(const Table& table, Ranges& ranges, Range range, Position at);

}  // namespace bennu
