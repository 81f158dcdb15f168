// Finds tables and columns by name. An error suggests the name that was probably meant.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sql/binder/bind_context.h"
#include "sql/logical/logical.h"
#include "storage/catalog/listing.h"

namespace bennu {

// A tenant's own view or index goes before what is shared. Absent if there is none of the name.
[[nodiscard]] std::optional<Relation> findRelation(const Catalog& catalog, const OwnedName& name);
// Throws 1012.
[[nodiscard]] Relation resolveRelation(const BindContext& context, const ast::TableName& name);
// Throws 1012 too for an index.
[[nodiscard]] TablePtr resolveTableOrView(const BindContext& context, const ast::TableName& name);
// Throws 505 for all but a table or a change stream.
[[nodiscard]] TablePtr resolveUserTable(const BindContext& context, const ast::TableName& name);

// Whether the qualifiers of a column name the table, or one of its families.
[[nodiscard]] bool namesTable(std::span<const std::string> qualifiers, const Table& table,
                              const std::optional<std::string>& alias);
[[nodiscard]] bool namesFamily(std::span<const std::string> qualifiers, const Table& table,
                               const std::optional<std::string>& alias);
[[noreturn]] void failQualifier(std::span<const std::string> qualifiers, const Table& table,
                                const std::optional<std::string>& alias, Position at);
[[nodiscard]] bool hasFamily(const Table& table, std::string_view family);

// The column that a new one named [family.]name would clash with, or null.
[[nodiscard]] const Column* findNameConflict(const Table& table, const ast::ColumnName& name);

// Null if there is no such column. `alias`, if there is one, stands for the table's name. A name
// that several families have, and the default one does not, is 502.
[[nodiscard]] const Column* findColumn(const Table& table, const ast::ColumnName& name,
                                       const std::optional<std::string>& alias = {});
// Throws 504, or 1001 for an unknown qualifier, in place of returning null.
[[nodiscard]] const Column& resolveColumn(const Table& table, const ast::ColumnName& name,
                                          const std::optional<std::string>& alias = {});

// What to add to the message about a column that is not there.
[[nodiscard]] std::string hintForColumn(const ast::Name& name,
                                        const std::vector<std::string>& known);

}  // namespace bennu
