#include "engine/database/seal_loaded.h"

namespace bennu {

void sealLoaded(Engine& engine, TableId table, const Cancellation& cancellation) {
  const CatalogVersionPtr version = engine.catalogManager().current();
  const Table* loaded = version->catalog.findTable(table);
  if (!loaded) return;
  try {
    for (const RowLayout* layout : loaded->completeLayouts()) {
      Store& store = version->store(*layout);
      const std::optional<Guideposts> keySample = store.exchangeKeySample(std::nullopt);
      if (const std::uint64_t width = guidepostWidthOf(*loaded);
          keySample && width >= 8 * Store::keySampleWidth) {
        store.changedBytes() = 0;
        engine.catalogManager().storeGuideposts(*version, *layout, keySample->thinned(width));
      }
      engine.sealer().sealNow(version->sealTarget(*loaded, *layout), cancellation,
                              keySample ? &*keySample : nullptr);
    }
  } catch (const SQLException&) {  // NOLINT(bugprone-empty-catch)
    // The error is ignored, because guideposts and segments affect only speed.
  }
}

}  // namespace bennu
