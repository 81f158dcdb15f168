// The names and the columns of the tables in pg_catalog and information_schema, as PostgreSQL 15
// has them.
#pragma once

#include <span>
#include <string_view>

#include "base/types/postgres_types.h"

namespace bennu::introspection {

struct Layout {
  std::string_view name;
  postgres::Oid oid;  // This is zero for a view.
  // The names of the columns, with spaces between them. A colon and a type follow each name, unless
  // the type is that of the column before. An exclamation mark after the type says that it is never
  // NULL.
  std::string_view columns;
};

// `schema` is a stored name. The result is empty unless it is one of the two schemas.
[[nodiscard]] std::span<const Layout> layoutsIn(std::string_view schema);

}  // namespace bennu::introspection
