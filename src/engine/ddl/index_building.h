// The two ways in which DDL fills an index.
#pragma once

#include "engine/statement/command_context.h"
#include "storage/index/index_states.h"

namespace bennu {

// Applies `change`, in which the target index is BUILDING, and arranges for the index to be built.
//
// If the statement is committed at once, the build follows the commit, and the table's writers go
// on meanwhile. It runs in the background if `isAsync` is set. In any other transaction the writers
// are excluded, and the index is complete when this returns.
void applyAndBuild(const CommandContext& context, SchemaChange& change, BuildTarget target,
                   bool isAsync, OnBuildFailure onFailure);

// Fills the empty store of an index that has been applied as complete, and checks it against the
// rows as the transaction sees them. The transaction must exclude the table's writers.
void buildInTransaction(const CommandContext& context, BuildTarget target);

}  // namespace bennu
