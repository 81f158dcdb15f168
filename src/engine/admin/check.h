// CHECK TABLE and CHECK DATABASE.
#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

[[nodiscard]] std::vector<ResultColumn> checkColumns();

// Checks one snapshot of the committed data, and appends a row to `faults` for each fault found.
void runCheck(const CommandContext& context, const ast::Check& check, RowBuffer& faults);

}  // namespace bennu
