#pragma once

#include <map>
#include <span>
#include <vector>

#include "storage/index/index_entries.h"
#include "storage/table/catalog_version.h"
#include "storage/table/index_router.h"
#include "storage/table/row_sink.h"
#include "storage/table/ttl_check.h"
#include "storage/write_set/pending_rows.h"

namespace bennu {

// Returns what a commit must do for an index. The caller holds the table latch.
[[nodiscard]] IndexBuildState::Phase maintenancePhaseOf(const CatalogVersion& version,
                                                        const Index& index);

// Derives the changes to all of a table's indexes from the changes that one commit makes to its
// rows. The caller holds the table latch and the row locks.
class IndexMaintainer {
 public:
  // Returns the stores of the indexes that a commit to `table` writes to.
  [[nodiscard]] static std::vector<Store*> storesOf(const CatalogVersion& version,
                                                    const Table& table);

  // The arguments must outlive the maintainer.
  IndexMaintainer(const CatalogVersion& version, const Table& table, TtlCheck& ttlCheck,
                  RowSink& sink);

  // Starts on a group of rows. The functions below apply only to the indexes that may hold them.
  void select(std::span<const PendingRow> rows);
  // Returns whether there is an index to write to. If there is none, update() needs no row images.
  [[nodiscard]] bool writesEntries() const { return !selected_.empty(); }
  // Writes the entries that change. `images` has two images for each row: the row before the
  // commit, and then the row after it.
  void update(std::span<const RowImage> images);
  // Tells each index build that is still reading its snapshot that these rows have changed.
  void recordForBuilds(std::span<const PendingRow> rows) const;

 private:
  struct MaintainedIndex {
    const Index* definition = nullptr;
    Store* store = nullptr;
    IndexEntryMaker maker;
    // If set, an entry is written even if its key and fields have not changed.
    bool rewritesAll = false;
  };

  const CatalogVersion& version_;
  TtlCheck& ttlCheck_;
  RowSink& sink_;
  std::shared_ptr<const IndexRouter> router_;  // It is null if the table has no index.
  std::map<const Index*, MaintainedIndex> maintained_;
  std::vector<MaintainedIndex*> selected_;
  std::vector<IndexBuildState*> recordingBuilds_;
};

}  // namespace bennu
