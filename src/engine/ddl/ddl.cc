#include "engine/ddl/ddl.h"

#include "sql/binder/name_resolution.h"
#include "storage/catalog/system_tables.h"

namespace bennu {

bool isNameFree(const Catalog& catalog, const OwnedName& owned, Position at, bool ifNotExists) {
  const QualifiedName& name = owned.name;
  if (const std::optional<Relation> other = findRelation(catalog, owned)) {
    if (ifNotExists) return false;
    failAt(at, ErrorCode::TableExists, "There is already {} named {}.",
           other->index ? "an index" : "a table or view", name.toSql());
  }
  if (name.schema == systemSchema) {
    failAt(at, ErrorCode::ReadOnlyTable, "The schema {} is read-only.", systemSchema);
  }
  if (name.toString().find(':') != std::string::npos) {
    failAt(at, ErrorCode::IllegalData, "The name {} has a colon, which is not allowed.",
           name.toSql());
  }
  return true;
}

}  // namespace bennu
