#pragma once

#include <span>

#include "sql/binder/bind_context.h"
#include "sql/planner/requirements.h"
#include "storage/table/catalog_version.h"

namespace bennu {

// Optimises a logical tree, and returns a plan whose root produces at least `slots`. `context` must
// be the context that `root` was bound in. Planning reads no data, and only the plans of joins
// depend on the sizes of tables.
[[nodiscard]] plan::Statement planStatement(BindContext& context, const CatalogVersion& version,
                                            const logical::NodePtr& root,
                                            std::span<const SlotId> slots,
                                            const PlannerOptions& options);

// Returns whether a table has grown or shrunk so much since planning that another plan may be
// better.
[[nodiscard]] bool needsReplanning(const plan::Statement& plan, const CatalogVersion& version);

// Returns whether an execution reads at most one stored row, and so needs no snapshot.
[[nodiscard]] bool readsOneRowAtMost(const plan::Node& root);

}  // namespace bennu
