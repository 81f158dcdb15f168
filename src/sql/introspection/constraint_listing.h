// Lists a table's constraints, for SYSTEM.CONSTRAINTS, SHOW CREATE TABLE and the metadata API.
#pragma once

#include <string>
#include <vector>

#include "storage/catalog/catalog.h"

namespace bennu {

struct ListedConstraint {
  std::string name;
  std::string_view type;   // The type as INFORMATION_SCHEMA names it, such as FOREIGN KEY.
  std::string definition;  // The SQL that follows CONSTRAINT and the name.
  std::vector<std::string> columns;
  // The rest is set only for a foreign key.
  const ForeignKey* key = nullptr;
  const Table* parent = nullptr;
  std::vector<std::string> parentColumns;
};

// The primary key comes first, if there is one. A tenant does not see the tenant column.
[[nodiscard]] std::vector<ListedConstraint> listConstraints(const Catalog& catalog,
                                                            const Table& table,
                                                            const std::string& tenant);

// Returns the clauses that follow a foreign key's columns. Each starts with a space.
[[nodiscard]] std::string textOfRules(const ReferenceRules& rules);

}  // namespace bennu
