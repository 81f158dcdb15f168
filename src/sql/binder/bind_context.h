#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/expr/expr.h"
#include "base/functions/registry.h"
#include "base/functions/user_functions.h"
#include "sql/logical/id_allocator.h"
#include "sql/logical/logical.h"
#include "sql/parser/ast.h"
#include "storage/catalog/catalog.h"

namespace bennu {

class Sequences;

// What binding one statement needs, and what it learns on the way.
struct BindContext {
  const Catalog& catalog;
  std::string schema;  // Of names that have none.
  // A statement is bound for the types of the values that its binds hold, as if they were literals.
  std::vector<DataType> parameterTypes;

  std::string tenant;  // Whose rows show in multi-tenant tables. Empty for all.
  std::string owner =
      tenant;  // Whose views and sequences the names may be. A shared view has none.
  std::optional<std::int64_t> asOf;  // CurrentSCN
  Sequences* sequences = nullptr;
  const UserFunctions* userFunctions = nullptr;
  bool isReadOnly = false;
  bool bindsStoredExpression = false;  // What it binds must bind again whenever the database opens.
  TableId skipsConditionOf = 0;        // A view that is being defined.

  // For each bind that is NULL or has no value yet, the type that its place calls for.
  std::vector<DataType> expectedTypes = parameterTypes;
  const FunctionRegistry& functions = FunctionRegistry::builtIn();
  IdAllocator ids;

  std::vector<InitPlan> initPlans;                     // In the order in which they must run.
  std::size_t parameterCount = parameterTypes.size();  // With those that they give.
  std::set<TableId> namedSources;
  std::size_t relationCount = 0;
  int queryNesting = 0;
  int viewNesting = 0;
  const ast::Query* outermostQuery = nullptr;  // Only its rows may take values from sequences.
  std::vector<SequenceParameter> sequenceParameters;

  SlotId newSlot() { return ids.newSlot(); }

  // Null if there is none.
  [[nodiscard]] const AggregateFunction* findAggregate(std::string_view name) const {
    const AggregateFunction* added = userFunctions ? userFunctions->findAggregate(name) : nullptr;
    return added ? added : functions.findAggregate(name);
  }

  [[nodiscard]] QualifiedName qualify(const ast::TableName& name) const {
    return {name.schema.value_or(schema), name.name.text};
  }
};

}  // namespace bennu
