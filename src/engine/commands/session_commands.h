// Executes the statements about a session's settings and prepared statements.
#pragma once

#include "engine/statement/command_context.h"
#include "engine/statement/result.h"

namespace bennu {

void execute(const CommandContext& context, const ast::Setting& setting);
void execute(const CommandContext& context, const ast::Prepare& prepare);
void execute(const CommandContext& context, const ast::Deallocate& deallocate);

[[nodiscard]] std::vector<ResultColumn> settingColumns(const ast::ShowSetting& show);
void showSetting(const Session& session, const ast::ShowSetting& show, RowBuffer& rows);

// Throws if PREPARE has given no statement this name.
[[nodiscard]] const Session::NamedStatement& findNamedStatement(Session& session,
                                                                const ast::Name& name);

// Returns the values of the parameters for an EXECUTE of a statement that has `count` of them.
[[nodiscard]] std::vector<TypedValue> argumentsOf(const CommandContext& context,
                                                  const ast::Execute& execute, std::size_t count);

}  // namespace bennu
