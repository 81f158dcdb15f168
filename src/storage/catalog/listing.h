#pragma once

// Lists the catalog objects that a connection may see. The system tables, SHOW and the metadata API
// are all built on these lists, so none of them reveals more to a tenant than the others do.

#include <optional>
#include <string>
#include <vector>

#include "storage/catalog/catalog.h"

namespace bennu {

struct ListedColumn {
  const Column* column = nullptr;
  std::string name;
  // The column's position among the listed key columns, counted from 0.
  std::optional<std::size_t> keyPosition;
  bool isDescending = false;
  // Set for an indexed column of an index, as opposed to one that is in the index's key only
  // because it is in the table's key.
  bool isIndexed = false;
};

// A table, a view, a change stream, or an index that is presented as a table.
struct Relation {
  OwnedName name;
  TablePtr table;
  const Index* index = nullptr;

  // Returns the table type, as JDBC's getTables() reports it.
  [[nodiscard]] std::string_view typeName() const;
  // Returns the name of the table or view that the index is on. Requires that `index` is set.
  [[nodiscard]] const QualifiedName& indexedName() const {
    return index->view ? index->view->name.name : table->name;
  }
  // Lists the columns that a connection of `tenant` sees. A tenant does not see the tenant column.
  [[nodiscard]] std::vector<ListedColumn> columnsFor(const std::string& tenant) const;
};

// Returns the relations that a connection of `tenant` can name, sorted by name. `tenant` is empty
// for a connection that has none.
[[nodiscard]] std::vector<Relation> relationsSeenBy(const Catalog& catalog,
                                                    const std::string& tenant);
// Returns all relations, including those of every tenant, sorted by name.
[[nodiscard]] std::vector<Relation> allRelations(const Catalog& catalog);

}  // namespace bennu
