#include "engine/ddl/index_building.h"

#include <absl/cleanup/cleanup.h>

#include "storage/dml/unique_values.h"

namespace bennu {
namespace {

void buildOnline(const CommandContext& context, BuildTarget target, OnBuildFailure onFailure) {
  const BuildResources resources = context.buildResources();
  try {
    if (buildIndex(resources, target)) return;
  } catch (const std::exception& error) {
    // The statement may have failed because it was cancelled, which must not stop this too.
    const absl::Cleanup restore = [&,
                                   cancellation = resources.locks.exchangeCancellation(nullptr)] {
      resources.locks.exchangeCancellation(cancellation);
    };
    undoBuild(resources, target, onFailure, error.what());
    throw;
  }
  fail(ErrorCode::TableChanged,
       "Another statement dropped, emptied or altered the index while it was being built.");
}

}  // namespace

void applyAndBuild(const CommandContext& context, SchemaChange& change, BuildTarget target,
                   bool isAsync, OnBuildFailure onFailure) {
  Table table = *change.catalog().findTable(target.table);
  if (context.isImmediate && !table.temporary) {
    change.draft()->stores.at(target.store)->build().isClaimed = !isAsync;
    context.apply(change);
    // The commit comes before the statement ends, so the context is still there.
    context.transaction().catalog().afterCommit([&context, target, isAsync, onFailure] {
      isAsync ? context.session.engine().indexBuilder().wake()
              : buildOnline(context, target, onFailure);
    });
    return;
  }
  change.excludeWriters(table);
  finishBuild(table, table.findIndex(target.store)->name);
  change.put(std::move(table));
  context.apply(change);
  buildInTransaction(context, target);
}

void buildInTransaction(const CommandContext& context, BuildTarget target) {
  Transaction& transaction = context.transaction();
  ReadPoint point = transaction.latestPoint();
  const TablePtr table = point.version->catalog.shareTable(target.table);
  const Index& index = *table->findIndex(target.store);
  loadIndex(transaction.resources(), point, *table, index,
            transaction.viewOfLatest(*table, table->layout, point).pending);
  transaction.noteIndexLoaded();

  // Deriving the entries of the uncommitted rows also evaluates the index's expressions on them.
  point = transaction.latestPoint();
  UniqueValues entries(transaction, point, *table, index);
  if (index.isUnique) entries.requireAllUnique();
}

}  // namespace bennu
