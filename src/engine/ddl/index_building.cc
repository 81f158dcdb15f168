#include "engine/ddl/index_building.h"

namespace bennu {

void publishAndBuild(const CommandContext& context, SchemaChange& change, BuildTarget target,
                     bool isAsync, OnBuildFailure onFailure) {
  Engine& engine = context.session.engine();
  change.draft()->stores.at(target.store)->build().isClaimed = !isAsync;
  context.publish(change);
  if (isAsync) return engine.indexBuilder().wake();

  bool isBuilt = false;
  try {
    isBuilt = buildIndex(context.buildResources(), target);
  } catch (const std::exception& error) {
    undoBuild(engine.catalogManager(), target, onFailure, error.what());
    context.session.transaction().followOwnSchemaChange();
    throw;
  }
  context.session.transaction().followOwnSchemaChange();
  if (!isBuilt) {
    fail(ErrorCode::TableChanged,
         "Another statement dropped, emptied or altered the index while it was being built.");
  }
}

}  // namespace bennu
