// Executes the statements that control transactions.
#pragma once

#include "engine/statement/command_context.h"
#include "sql/parser/ast.h"

namespace bennu {

void execute(const CommandContext& context, const ast::TransactionControl& control);
void execute(const CommandContext& context, const ast::SetConstraints& set);
void execute(const CommandContext& context, const ast::LockTables& lock);

}  // namespace bennu
