#include "sql/binder/privileges.h"

#include <bit>

#include "base/common/error.h"

namespace bennu {

void requirePrivileges(const BindContext& context, const ObjectDetails& object, Privileges wanted,
                       std::string_view what, Position at, Privileges usual) {
  const auto missing =
      static_cast<Privileges>(wanted & ~context.principal.privilegesOn(object, usual));
  if (missing == 0 || !context.checksPrivileges) return;
  if ((missing & ownership) != 0)
    failAt(at, ErrorCode::NotPrivileged, "The user {} does not own {}.", context.principal.user,
           what);
  failAt(at, ErrorCode::NotPrivileged, "The user {} lacks the privilege {} on {}.",
         context.principal.user, privileges::names.at(std::countr_zero(missing)), what);
}

void requirePrivilegesOnSchema(const BindContext& context, const std::string& schema,
                               Privileges wanted, Position at) {
  if (context.principal.isPrivileged) return;
  requirePrivileges(context, context.catalog.detailsOfSchema(schema), wanted,
                    "the schema " + (schema.empty() ? "public" : quoteIfNeeded(schema)), at,
                    introspection::usualPrivilegesOn(schema));
}

void requirePrivileges(const BindContext& context, const Relation& relation, Privileges wanted,
                       Position at) {
  if (context.principal.isPrivileged || relation.table->temporary) return;
  requirePrivilegesOnSchema(context, relation.name.name.schema, privileges::usage, at);
  const Table& table = *relation.table;
  if (!table.is<SystemTable>())
    return requirePrivileges(context, table.details, wanted, relation.name.name.toSql(), at);
  // These two show the keys of every table and the position of every sequence.
  const bool showsData = table.as<SystemTable>() == SystemTable::Stats ||
                         table.as<SystemTable>() == SystemTable::Sequence;
  requirePrivileges(context, {}, wanted, relation.name.name.toSql(), at,
                    showsData ? 0 : privileges::select);
}

}  // namespace bennu
