// The administrative statements that return no rows.
#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

void execute(const CommandContext& context, const ast::UpdateStatistics& update);
void execute(const CommandContext& context, const ast::Backup& backup);

void execute(const CommandContext& context, const ast::Vacuum& vacuum);

}  // namespace bennu
