// Sits between an ordinary (not bulk) commit and its batch, and checks the commit's unique indexes.
#pragma once

#include <optional>
#include <vector>

#include "base/common/arena.h"
#include "storage/locks/lock_keys.h"
#include "storage/table/catalog_version.h"
#include "storage/table/row_sink.h"
#include "storage/write_set/pending_rows.h"

namespace bennu {

class UniqueCheckSink final : public RowSink {
 public:
  // Passes every change on to `next`.
  explicit UniqueCheckSink(RowSink& next) : next_(next) {}

  // Starts to collect the changes that `rows` make to the table's unique indexes. Call this before
  // writing them.
  void watch(const CatalogVersion& version, const Table& table, std::span<const PendingRow> rows);
  void write(Store& store, std::string_view key, std::string_view value) override;
  void noteExpired(Store& index, std::string_view entryKey) override;

  // Returns the locks on the values that the changes add. Call this after all the writes.
  [[nodiscard]] std::vector<LockKey> valueLocks() const;
  // Throws ConstraintViolated for a duplicate. The caller holds those locks until the changes are
  // stored, so if two commits race for a value, the second sees the entry of the first.
  void check();

 private:
  struct Watched {
    const Table* table;
    const Index* index;
    Store* rows;
    Store* store;
    // The key of each changed entry, and whether the entry gives up its value.
    std::vector<std::pair<std::string_view, bool>> changes;
  };

  RowSink& next_;
  std::vector<Watched> watched_;
  Arena bytes_;
};

}  // namespace bennu
