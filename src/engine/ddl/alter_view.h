// ALTER VIEW, for a view that shares the rows of a table.
#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

void alterView(const DefinitionContext& context, const ast::AddColumns& add);
void alterView(const DefinitionContext& context, const ast::DropColumns& drop);
void alterView(const DefinitionContext& context, const ast::SetProperties& set);

}  // namespace bennu
