// The steps that the forms of ALTER TABLE share.
#pragma once

#include <span>

#include "engine/statement/command_context.h"
#include "sql/parser/ast.h"

namespace bennu {

// Locks the table, and returns a copy of it to change.
[[nodiscard]] Table beginAltering(const CommandContext& context, SchemaChange& change,
                                  const ast::TableName& name, bool mayBeStream = false);

// Applies `properties`, updates the table's change stream and views, and applies the change. With
// `cascades`, the views and foreign keys that it breaks are dropped.
void finishAltering(const CommandContext& context, SchemaChange& change, Table table,
                    std::span<const ast::Property> properties, bool cascades = false);

// These execute the actions that alter_column.cc and alter_key.cc implement.
void alterColumn(const CommandContext& context, const ast::TableName& name,
                 const ast::AlterColumn& alter);
void addPrimaryKey(const CommandContext& context, const ast::TableName& name,
                   const ast::PrimaryKey& key);
void dropPrimaryKey(const CommandContext& context, SchemaChange& change, Table table,
                    const ast::DropConstraint& drop);

}  // namespace bennu
