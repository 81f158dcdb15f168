// The code that CREATE INDEX and ALTER INDEX ... REBUILD share.
#pragma once

#include "engine/statement/command_context.h"
#include "storage/index/index_states.h"

namespace bennu {

// Publishes `change`, in which the target index is BUILDING, and builds the index. The build runs
// in the background if `isAsync` is set, and otherwise finishes before this returns.
void publishAndBuild(const CommandContext& context, SchemaChange& change, BuildTarget target,
                     bool isAsync, OnBuildFailure onFailure);

}  // namespace bennu
