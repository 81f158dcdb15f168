#pragma once

#include <vector>

#include "sql/binder/scope.h"

namespace bennu {

// Binds BM25. The statistics of its corpus come from an init plan, which aggregates over the text's
// table. The planner answers that from a full-text index if there is one.
[[nodiscard]] ExprPtr callBm25(BindContext& context, const Scope& scope,
                               std::vector<ExprPtr> arguments, Position at);

}  // namespace bennu
