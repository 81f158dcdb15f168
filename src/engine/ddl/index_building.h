// What CREATE INDEX and ALTER INDEX ... REBUILD share.
#pragma once

#include "engine/statement/command_context.h"
#include "storage/index/index_states.h"

namespace bennu {

// Publishes `change`, in which the target is BUILDING, and builds it: in the background if
// `isAsync`, and else before it returns.
void publishAndBuild(const CommandContext& context, SchemaChange& change, BuildTarget target,
                     bool isAsync, OnBuildFailure onFailure);

}  // namespace bennu
