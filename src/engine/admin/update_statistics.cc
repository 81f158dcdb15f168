#include "engine/admin/admin.h"
#include "engine/ddl/parquet_tables.h"
#include "engine/ddl/table_properties.h"
#include "engine/ddl/views.h"
#include "sql/binder/name_resolution.h"
#include "storage/index/posting_merge.h"
#include "storage/tiers/archive_rewrite.h"
#include "storage/tiers/expiry.h"
#include "storage/tiers/own_family.h"

namespace bennu {

namespace {

// Gives a table that has grown large its own column families. Returns false if the table is
// temporary, or has uncommitted changes to its definition, because statistics are kept only for
// committed stores.
bool prepareTable(const CommandContext& context, const ast::TableName& name) {
  Transaction& transaction = context.transaction();
  const CatalogVersionPtr version = transaction.catalog().latest();
  const TableId table =
      storedTableOf(version->catalog,
                    resolveRelation(context.bindContext(version->catalog), name).table,
                    name.name.position)
          ->id;
  if (transaction.catalog().hasChanged(table)) return false;
  if (!transaction.hasSnapshot() && !transaction.hasPending())
    moveToOwnFamilies(context.buildResources(), table);
  return true;
}

}  // namespace

void execute(const CommandContext& context, const ast::UpdateStatistics& update) {
  context.session.requireWritable();
  CatalogManager& catalogManager = context.session.engine().catalogManager();
  if (!prepareTable(context, update.table)) return;
  const CatalogVersionPtr version = catalogManager.current();
  const BindContext binding = context.bindContext(version->catalog);
  const Position at = update.table.name.position;
  const Relation named = resolveRelation(binding, update.table);
  const TablePtr table = storedTableOf(version->catalog, named.table, at);
  if (table->is<SystemTable>())
    failAt(at, ErrorCode::ReadOnlyTable, "{} is read-only.", table->name.toSql());

  // A managed Parquet table needs no count, because its file records already hold the sizes.
  if (table->is<ExternalTable>())
    countExternalRows(catalogManager, context.cancellation, *version, *table, /*isSample=*/false);
  if (!table->hasRowStore()) return;

  std::vector<const RowLayout*> layouts;
  if (named.index) {
    if (named.index->isComplete() && !named.index->hasPostings()) layouts = {&named.index->layout};
  } else {
    layouts = table->completeLayouts();
    std::erase_if(layouts, [&](const RowLayout* layout) {
      return layout == &table->layout ? !update.coversTable : !update.coversIndexes;
    });
  }
  const std::uint64_t width =
      statisticsWidth(context, update.properties).value_or(guidepostWidthOf(*table));
  Engine& engine = context.session.engine();
  // A tenant does not remove expired rows, because an error could quote another tenant's row.
  if (binding.tenant.empty()) {
    removeExpiredRows(catalogManager, engine.memory(), engine.pool(), table, context.cancellation);
    rewriteArchives(context.buildResources(), table->id, RewriteCause::LateRows);
  }
  for (const Index& index : table->indexes) {
    const bool isCovered =
        named.index ? named.index->layout.store == index.layout.store : update.coversIndexes;
    if (!isCovered || !index.hasPostings() || !index.isComplete()) continue;
    mergePostings(catalogManager, *version, *table, index, MergeScope::AllLists,
                  context.cancellation);
    version->store(index.layout).keySpace().compactLevel0(context.cancellation);
  }
  engine.pool().forEach(layouts.size(), [&](std::size_t i) {
    version->store(*layouts[i]).keySpace().compactLevel0(context.cancellation);
  });
  // Collecting guideposts uses only one thread, so sealing runs alongside it.
  engine.pool().forEach(2 * layouts.size(), [&](std::size_t task) {
    const RowLayout& layout = *layouts[task / 2];
    task % 2 == 0
        ? engine.sealer().sealNow(version->sealTarget(*table, layout), context.cancellation)
        : catalogManager.collectGuideposts(*version, layout, width, context.cancellation);
  });
}

// Space is reclaimed in the background, so only ANALYZE has work to do.
void execute(const CommandContext& context, const ast::Vacuum& vacuum) {
  const CatalogVersionPtr version = context.transaction().catalog().latest();
  std::vector<ast::TableName> tables = vacuum.tables;
  for (const auto& [name, table] : version->catalog.tables()) {
    const bool isOwn =
        (context.session.settings().principal.privilegesOn(table->details) & ownership) != 0;
    if (vacuum.tables.empty() && table->is<BaseTable>() && isOwn)
      tables.push_back({name.schema, {name.name}});
  }
  for (const ast::TableName& name : tables) {
    const TablePtr table = resolveTableOrView(context.bindContext(version->catalog), name);
    if (vacuum.analyzes && table->hasStore()) execute(context, ast::UpdateStatistics{name});
  }
}

}  // namespace bennu
