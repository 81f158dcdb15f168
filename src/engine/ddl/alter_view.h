// ALTER VIEW, for a view that shares the rows of a table.
#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

void alterView(const CommandContext& context, const ast::AddColumns& add);
void alterView(const CommandContext& context, const ast::DropColumns& drop);
void alterView(const CommandContext& context, const ast::SetProperties& set);

}  // namespace bennu
