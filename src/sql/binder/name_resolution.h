// Finds tables and columns by name. Error messages suggest the name that was probably meant.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sql/binder/bind_context.h"
#include "sql/binder/privileges.h"
#include "sql/logical/logical.h"
#include "storage/catalog/listing.h"

namespace bennu {

// Finds a table, view or index, or returns nothing. A tenant's own view or index takes precedence
// over a shared relation of the same name.
[[nodiscard]] std::optional<Relation> findRelation(const Catalog& catalog, const OwnedName& name);
// The next three functions throw NotPrivileged unless the user has the privileges `wanted`.

// Finds a table, view or index. Throws TableNotFound if there is none.
[[nodiscard]] Relation resolveRelation(const BindContext& context, const ast::TableName& name,
                                       Privileges wanted = ownership);
// Finds a table or view. Throws TableNotFound if there is none, or if the name is an index.
[[nodiscard]] TablePtr resolveTableOrView(const BindContext& context, const ast::TableName& name,
                                          Privileges wanted = ownership);
// Finds a table or change stream. Throws ReadOnlyTable for an index, a view or a system table.
[[nodiscard]] TablePtr resolveUserTable(const BindContext& context, const ast::TableName& name,
                                        Privileges wanted = ownership);

// These two functions return whether a column's qualifiers name the table, or one of its column
// families.
[[nodiscard]] bool namesTable(std::span<const std::string> qualifiers, const Table& table,
                              const std::optional<std::string>& alias);
[[nodiscard]] bool namesFamily(std::span<const std::string> qualifiers, const Table& table,
                               const std::optional<std::string>& alias);
[[noreturn]] void failQualifier(std::span<const std::string> qualifiers, const Table& table,
                                const std::optional<std::string>& alias, Position at);
[[nodiscard]] bool hasFamily(const Table& table, std::string_view family);

// Returns the column that a new column named [family.]name would conflict with, or null.
[[nodiscard]] const Column* findNameConflict(const Table& table, const ast::ColumnName& name);

// Returns null if there is no such column. `alias`, if given, replaces the table's name. Throws
// AmbiguousColumn if several families have the name and the default family does not.
[[nodiscard]] const Column* findColumn(const Table& table, const ast::ColumnName& name,
                                       const std::optional<std::string>& alias = {});
// Works like findColumn(), but throws ColumnNotFound instead of returning null, or FamilyNotFound
// if a qualifier is unknown.
[[nodiscard]] const Column& resolveColumn(const Table& table, const ast::ColumnName& name,
                                          const std::optional<std::string>& alias = {});

// Returns a suggestion to append to the error message about a missing column. It may be empty.
[[nodiscard]] std::string hintForColumn(const ast::Name& name,
                                        const std::vector<std::string>& known);

}  // namespace bennu
