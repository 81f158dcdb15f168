#pragma once

#include <map>
#include <memory>

#include "storage/scan/store_reads.h"
#include "storage/table/catalog_transaction.h"

namespace bennu {

// What a serializable transaction has read.
//
// A transaction that writes is serializable if all its reads would give the same results at the
// moment of its commit, because it might then have run entirely at that moment. One that only reads
// has run at the moment of its snapshot, and needs no check.
class ReadSet {
 public:
  [[nodiscard]] bool empty() const { return stores_.empty(); }
  // Returns the record of the reads from one of a table's stores, as of `snapshot`.
  [[nodiscard]] std::shared_ptr<StoreReads> of(const Table& table, const RowLayout& layout,
                                               const Snapshot& snapshot);
  [[nodiscard]] std::vector<TableId> tables() const;

  // Throws Conflict if another commit has changed anything that was read. The caller holds the
  // latches of tables() exclusively.
  void validate(const CatalogTransaction& catalog, const Cancellation& cancellation) const;

  void clear() noexcept { stores_.clear(); }

 private:
  struct Entry {
    TableId table = 0;
    TableId writtenWith = 0;  // The table whose commits change the store: for a stream, its source.
    QualifiedName name;
    std::int64_t purgedUntil = 0;
    const Snapshot* snapshot = nullptr;
    std::shared_ptr<StoreReads> reads;
  };

  std::map<StoreId, Entry> stores_;
};

}  // namespace bennu
