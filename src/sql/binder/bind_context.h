#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/expr/expr.h"
#include "base/functions/registry.h"
#include "base/functions/user_functions.h"
#include "base/types/postgres_text.h"
#include "sql/introspection/viewpoint.h"
#include "sql/logical/id_allocator.h"
#include "sql/logical/logical.h"
#include "sql/parser/ast.h"
#include "storage/catalog/catalog.h"

namespace bennu {

class CurrentValues;
class ExpressionVersion;
class NameUses;
class Sequences;

// Holds the inputs for binding one statement, and the state that binding accumulates.
struct BindContext {
  const Catalog& catalog;
  std::string schema;  // The schema of unqualified names.
  // The types of the current parameter values. A statement is bound for these types, as if the
  // values were literals.
  std::vector<DataType> parameterTypes;

  // The tenant whose rows are visible in multi-tenant tables. If it is empty, all rows are visible.
  std::string tenant;
  // The tenant whose views and sequences a name may refer to. It is empty inside a shared view.
  std::string owner = tenant;
  std::optional<std::int64_t> asOf;  // The time that CurrentSCN sets, if any.
  Sequences* sequences = nullptr;
  CurrentValues* currentValues = nullptr;
  const UserFunctions* userFunctions = nullptr;
  bool isReadOnly = false;
  Principal principal;
  SessionAccess* session = nullptr;
  // In the statement of a pipeline, these rows hide any table of their name.
  RowSupplierPtr messages;
  Dialect dialect = Dialect::Phoenix;
  std::shared_ptr<const postgres::Style> style = std::make_shared<const postgres::Style>();
  // If this is not empty, unqualified names are looked for in these schemas, and not only in
  // `schema`.
  std::vector<std::string> searchPath;
  bool insertsAsUpsert = false;  // The setting bennu.insert_as_upsert.
  // This is not set inside a view or a default, which act for their definers.
  bool checksPrivileges = true;
  bool mayLockRows = false;  // Whether FOR UPDATE is allowed.
  // Whether the expression is part of an index or a TTL, and so must bind again whenever the
  // database opens.
  bool bindsStoredExpression = false;
  ExpressionVersion* version = nullptr;  // If set, it is told what the expression calls.
  TableId skipsConditionOf = 0;  // A view that is being defined, whose WHERE is not applied.
  NameUses* nameUses = nullptr;  // If set, it is told of the names in the outermost view.

  // For each parameter that is NULL or has no value yet, the type that its context calls for.
  std::vector<DataType> expectedTypes = parameterTypes;
  const FunctionRegistry& functions = FunctionRegistry::builtIn();
  IdAllocator ids;

  std::vector<InitPlan> initPlans;  // The init plans, in the order in which they must run.
  // The number of parameters, including those that init plans and sequences fill.
  std::size_t parameterCount = parameterTypes.size();
  std::set<TableId> namedSources;  // The tables and views that have been resolved so far.
  std::size_t relationCount = 0;
  int queryNesting = 0;
  int viewNesting = 0;
  // The only query whose select list may call sequences.
  const ast::Query* outermostQuery = nullptr;
  std::vector<SequenceParameter> sequenceParameters;

  // Whether the plan holds rows that were made while it was bound, so that it must not be run
  // again.
  bool holdsRows = false;
  bool readsTransactionStart = false;
  introspection::ViewpointPtr sharedViewpoint;

  SlotId newSlot() { return ids.newSlot(); }

  // Returns where to note the names of the text that is being bound, or null.
  [[nodiscard]] NameUses* currentNameUses() const { return viewNesting == 1 ? nameUses : nullptr; }

  [[nodiscard]] bool isPostgres() const { return dialect == Dialect::Postgres; }

  // Throws NonDeterministicIndex in a stored expression, which has no session.
  [[nodiscard]] const introspection::ViewpointPtr& viewpoint(Position at);

  // Finds a user-defined or built-in aggregate, in that order. Returns null if there is none.
  [[nodiscard]] const AggregateFunction* findAggregate(std::string_view name) const {
    const AggregateFunction* added = userFunctions ? userFunctions->findAggregate(name) : nullptr;
    return added ? added : functions.findAggregate(name);
  }

  // Qualifies the name of something that exists. A temporary table hides any other of its name,
  // except inside a view.
  [[nodiscard]] QualifiedName qualify(const ast::TableName& name) const;
  // Works like qualify(), for a sequence.
  [[nodiscard]] QualifiedName qualifySequence(const ast::TableName& name) const;
  [[nodiscard]] QualifiedName qualifyPermanent(const ast::TableName& name) const {
    return {name.schema.value_or(schema), name.name.text};
  }
};

}  // namespace bennu
