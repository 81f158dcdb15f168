#pragma once

// What a connection may know of the catalog. The system tables, SHOW and the metadata all start
// here, so that none tells a tenant more than another does.

#include <optional>
#include <string>
#include <vector>

#include "storage/catalog/catalog.h"

namespace bennu {

struct ListedColumn {
  const Column* column = nullptr;
  std::string name;
  std::optional<std::size_t> keyPosition;  // Among the listed columns of the key, from 0.
  bool isDescending = false;
  bool isIndexed = false;  // In an index: it is no mere part of the table's key.
};

// A table, view or change stream, or an index seen as a table.
struct Relation {
  OwnedName name;
  TablePtr table;
  const Index* index = nullptr;

  // As JDBC's getTables has it.
  [[nodiscard]] std::string_view typeName() const;
  // Of the table or view that an index is on.
  [[nodiscard]] const QualifiedName& indexedName() const {
    return index->view ? index->view->name.name : table->name;
  }
  // A tenant does not see the tenant column.
  [[nodiscard]] std::vector<ListedColumn> columnsFor(const std::string& tenant) const;
};

// Those that a connection of `tenant`, which may be empty, can name, in the order of their names.
[[nodiscard]] std::vector<Relation> relationsSeenBy(const Catalog& catalog,
                                                    const std::string& tenant);
// With those of every tenant.
[[nodiscard]] std::vector<Relation> allRelations(const Catalog& catalog);

}  // namespace bennu
