// What ALTER TABLE must do when it changes a TTL.
#pragma once

#include <span>

#include "engine/statement/command_context.h"
#include "sql/parser/ast.h"

namespace bennu {

// Removes the expired rows if `properties` set a TTL, so that a longer TTL cannot bring them back.
void prepareForNewTtl(const CommandContext& context, const ast::TableName& name,
                      std::span<const ast::Property> properties);

// Segments and indexes that were built without write times cannot tell which rows have expired.
// This takes such segments out of use, and warns about such indexes.
void retireWithoutWriteTimes(const CommandContext& context, const TablePtr& table);

}  // namespace bennu
