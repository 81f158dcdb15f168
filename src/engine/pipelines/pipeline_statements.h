// CREATE, ALTER and DROP PIPELINE. Each takes effect when its transaction commits.
#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

void execute(const CommandContext& context, const ast::CreatePipeline& create);
void execute(const CommandContext& context, const ast::AlterPipeline& alter);
void execute(const CommandContext& context, const ast::DropPipeline& drop);

}  // namespace bennu
