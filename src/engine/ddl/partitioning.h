// PARTITION BY, and the range partitions that DDL statements name.
#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

// Applies PARTITION BY to a new table, which must already have its id and its columns.
void definePartitions(const CommandContext& context, const ast::Storage& storage, Table& table);

// Evaluates a range's bounds. The result has no id yet. Throws IllegalData if the range is empty.
[[nodiscard]] Range evaluateRange(const CommandContext& context, const Column& column,
                                  const ast::Range& range);
// Gives `range` an id and inserts it into `ranges`. Throws ChangeNotAllowed if it overlaps another.
void addRange(const Table& table, Ranges& ranges, Range range, Position at);

}  // namespace bennu
