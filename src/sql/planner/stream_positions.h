#pragma once

#include "sql/binder/bind_context.h"
#include "sql/logical/logical.h"
#include "storage/table/catalog_version.h"

namespace bennu {

// Makes each condition that asks for what follows a position of a change stream fail if some of
// that has expired, so that a reader never misses changes in silence. Filters must have been pushed
// down.
[[nodiscard]] logical::NodePtr guardStreamPositions(const BindContext& context,
                                                    const CatalogVersion& version,
                                                    const logical::NodePtr& root);

}  // namespace bennu
