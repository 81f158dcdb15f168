// CHECK TABLE and CHECK DATABASE.
#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

[[nodiscard]] std::vector<ResultColumn> checkColumns();

// Reads one snapshot of what is committed, and adds a row to `faults` for each fault in it.
void runCheck(const CommandContext& context, const ast::Check& check, RowBuffer& faults);

}  // namespace bennu
