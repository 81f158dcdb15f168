// Binds the sources that are not stored: the tables of pg_catalog and information_schema, and a
// sequence that is read as a table.
#pragma once

#include "sql/binder/source_binder.h"

namespace bennu {

// A table or a view of the database hides any such source of the same name.
[[nodiscard]] bool isCatalogSource(const BindContext& context, const ast::TableName& name);

// Requires isCatalogSource(context, source.name).
[[nodiscard]] BoundSource bindCatalogSource(BindContext& context, const ast::TableReference& source,
                                            OuterScopes outerScopes);

}  // namespace bennu
