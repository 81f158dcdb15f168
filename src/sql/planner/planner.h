#pragma once

#include <span>

#include "sql/binder/bind_context.h"
#include "sql/planner/requirements.h"
#include "storage/table/catalog_version.h"

namespace bennu {

// A plan whose root has at least `slots`. `context` is the one that `root` was bound in. Planning
// reads no data, and only joins depend on the sizes of tables.
[[nodiscard]] plan::Statement planStatement(BindContext& context, const CatalogVersion& version,
                                            const logical::NodePtr& root,
                                            std::span<const SlotId> slots,
                                            const PlannerOptions& options);

// Whether a table has grown or shrunk so much that another plan may be better.
[[nodiscard]] bool isOutgrown(const plan::Statement& plan, const CatalogVersion& version);

// Whether a run reads at most one stored row, and so needs no snapshot.
[[nodiscard]] bool readsOneRowAtMost(const plan::Node& root);

}  // namespace bennu
