// The DDL statements. Each makes its changes in the connection's transaction.
#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

// Works like resolveColumn(), for a table that is being defined or altered.
[[nodiscard]] Column& resolveColumnToChange(Table& table, const ast::ColumnName& name);

// Throws unless a new table, view or index may have this name.
void requireFreeName(const Catalog& catalog, const OwnedName& owned, Position at);
// Returns true if a new table, view or index may have this name, and false if the name is taken and
// `ifNotExists` is set. Throws in every other case.
[[nodiscard]] bool isNameFree(const Catalog& catalog, const OwnedName& owned, Position at,
                              bool ifNotExists);

// Returns whether a statement removes and renames nothing.
[[nodiscard]] bool onlyAdds(const ast::Statement::Node& statement);

void execute(const CommandContext& context, const ast::CreateTable& create);
void execute(const CommandContext& context, const ast::AlterTable& alter);

void execute(const CommandContext& context, const ast::DropTable& drop);
void execute(const CommandContext& context, const ast::TruncateTable& truncate);
void execute(const CommandContext& context, const ast::AddColumns& add);
void execute(const CommandContext& context, const ast::DropColumns& drop);
void execute(const CommandContext& context, const ast::SetProperties& set);
void execute(const CommandContext& context, const ast::AlterRange& alter);
void execute(const CommandContext& context, const ast::DropPartition& drop);
void execute(const CommandContext& context, const ast::CreateIndex& create);
void execute(const CommandContext& context, const ast::AlterIndex& alter);
void execute(const CommandContext& context, const ast::DropIndex& drop);
void execute(const CommandContext& context, const ast::CreateSchema& create);
void execute(const CommandContext& context, const ast::DropSchema& drop);
void execute(const CommandContext& context, const ast::UseSchema& use);
void execute(const CommandContext& context, const ast::CreateView& create);
void execute(const CommandContext& context, const ast::RedefineView& redefine);
void execute(const CommandContext& context, const ast::DropView& drop);
void execute(const CommandContext& context, const ast::RenameTable& rename);
void execute(const CommandContext& context, const ast::RenameColumn& rename);
void execute(const CommandContext& context, const ast::CreateSequence& create);
void execute(const CommandContext& context, const ast::DropSequence& drop);
void execute(const CommandContext& context, const ast::CreateStream& create);
void execute(const CommandContext& context, const ast::DropStream& drop);
void execute(const CommandContext& context, const ast::CreateFunction& create);
void execute(const CommandContext& context, const ast::DropFunction& drop);

void execute(const CommandContext& context, const ast::AlterSequence& alter);
void execute(const CommandContext& context, const ast::RenameConstraint& rename);
void execute(const CommandContext& context, const ast::RenameObject& rename);
void execute(const CommandContext& context, const ast::Comment& comment);
void execute(const CommandContext& context, const ast::ChangePrivileges& command);
void execute(const CommandContext& context, const ast::ChangeOwner& command);

void dropTemporaryTables(const CommandContext& context);

}  // namespace bennu
