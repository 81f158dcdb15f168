#include "binder/name_resolution.h"
#include "commands/table_properties.h"

namespace bennu {

void execute(const DefinitionContext& context, const ast::UpdateStatistics& update) {
  context.session.requireWritable();
  TableDirectory& directory = context.session.engine().tables();
  const EditionPtr edition = directory.current();
  const BindContext binding = context.bindContext(edition->catalog);
  const QualifiedName name = binding.qualify(update.table);

  std::vector<const RowLayout*> layouts;
  TablePtr table = edition->catalog.findTableOfIndex(name);
  if (table) {
    const Index& index = *table->findIndex(name.name);
    if (index.isComplete()) layouts = {&index.layout};
  } else {
    table = resolveUserTable(binding, update.table);
    layouts = table->filledLayouts();
    std::erase_if(layouts, [&](const RowLayout* layout) {
      return layout == &table->layout ? !update.coversTable : !update.coversIndexes;
    });
  }
  const std::uint64_t width =
      statisticsWidth(context, update.properties).value_or(guidepostWidthOf(*table));
  Engine& engine = context.session.engine();
  engine.pool().forEach(layouts.size(), [&](std::size_t i) {
    edition->store(*layouts[i]).family().mergeNewestFiles(context.cancellation);
  });
  // Collecting is the work of one thread, so sealing goes on beside it.
  engine.pool().forEach(2 * layouts.size(), [&](std::size_t task) {
    const RowLayout& layout = *layouts[task / 2];
    task % 2 == 0 ? engine.sealer().sealNow(*edition, *table, layout, context.cancellation)
                  : directory.collectGuideposts(*edition, layout, width, context.cancellation);
  });
}

}  // namespace bennu
