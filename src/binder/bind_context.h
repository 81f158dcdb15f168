#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "binder/logical.h"
#include "catalog/catalog.h"
#include "expr/expr.h"
#include "functions/registry.h"
#include "parser/ast.h"

namespace bennu {

// What binding one statement needs, and what it learns on the way.
struct BindContext {
  const Catalog& catalog;
  std::string schema;  // Of names that have none.
  // A statement is bound for the types of the values that its binds hold, as if they were literals.
  std::vector<DataType> parameterTypes;
  // For each bind that is NULL or has no value yet, the type that its place calls for.
  std::vector<DataType> expectedTypes = parameterTypes;
  const FunctionRegistry& functions = FunctionRegistry::builtIn();
  std::uint32_t slotCount = 0;

  std::uint32_t idCount = 0;                           // Of shared rows and recursions.
  std::vector<EarlyQuery> earlyQueries;                // In the order in which they must run.
  std::size_t parameterCount = parameterTypes.size();  // With those that they give.
  std::set<TableId> namedSources;
  std::size_t relationCount = 0;
  int queryNesting = 0;

  SlotId newSlot() { return SlotId{slotCount++}; }

  [[nodiscard]] QualifiedName qualify(const ast::TableName& name) const {
    return {name.schema.value_or(schema), name.name.text};
  }
};

}  // namespace bennu
