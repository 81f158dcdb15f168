// Adds and drops CHECK constraints, UNIQUE constraints and foreign keys.
#pragma once

#include <span>
#include <vector>

#include "engine/statement/command_context.h"
#include "sql/parser/ast.h"

namespace bennu {

// The constraints that a change has added to a table, and that its rows have yet to be tried
// against.
struct UntriedConstraints {
  bool hasRowConstraints = false;  // NOT NULL or CHECK.
  std::vector<StoreId> indexes;    // Complete indexes whose stores are still empty.
  std::vector<std::uint32_t> foreignKeys;
};

// Returns the constraints of some columns, followed by `others`.
[[nodiscard]] std::vector<ast::Constraint> constraintsOf(
    std::span<const ast::ColumnDefinition> columns, std::span<const ast::Constraint> others = {});

// Adds constraints to a table that is in the draft.
UntriedConstraints addConstraints(const CommandContext& context, SchemaChange& change,
                                  TableId table, std::span<const ast::Constraint> constraints);

// Tries constraints on the rows as the transaction sees them, once the change has been applied.
// Throws ConstraintViolated at the first row that fails.
void tryConstraints(const CommandContext& context, TableId table,
                    const UntriedConstraints& untried);

// These two serve a change that may remove rows or values that other tables refer to. The first
// comes before the change, and the second tries the foreign keys after it has been applied.
void excludeWritersOfChildren(SchemaChange& change, const Table& parent);
void tryReferencesTo(const CommandContext& context, TableId parent);

// Drops the foreign keys that a change to `parent`, which may have been dropped, has broken.
void dropBrokenForeignKeys(SchemaChange& change, TableId parent);

// Removes a CHECK, UNIQUE or foreign key from `table`, which is a copy. Returns false if there is
// none of this name.
bool removeConstraint(Table& table, const std::string& name);

// A table's primary key, checks, unique constraints and foreign keys share one set of names.
[[nodiscard]] bool hasConstraint(const Catalog& catalog, const Table& table,
                                 const std::string& name);
void requireFreeConstraintName(const Catalog& catalog, const Table& table, const ast::Name& name);
[[noreturn]] void failNoConstraint(const Table& table, const ast::Name& name);

}  // namespace bennu
