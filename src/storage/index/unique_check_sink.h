// Sits between an ordinary (not bulk) commit and its batch, and checks the commit's unique indexes.
#pragma once

#include <optional>
#include <vector>

#include "base/common/arena.h"
#include "storage/locks/row_locks.h"
#include "storage/table/catalog_version.h"
#include "storage/table/row_sink.h"

namespace bennu {

class UniqueCheckSink final : public RowSink {
 public:
  // Passes every change on to `next`.
  explicit UniqueCheckSink(RowSink& next) : next_(next) {}

  // Starts to collect the changes to the table's unique indexes. Call this before writing the
  // table's changes.
  void watch(const CatalogVersion& version, const Table& table);
  void write(Store& store, std::string_view key, std::string_view value) override;

  // Checks the collected changes, and throws ConstraintViolated for a duplicate. Call this after
  // all the writes. The added values stay locked until the sink is destroyed, so if two commits
  // race for a value, the second sees the entry of the first.
  void check(RowLocks& locks);

 private:
  struct Watched {
    const Table* table;
    const Index* index;
    Store* rows;
    Store* store;
    // The key of each changed entry, and whether the entry is removed.
    std::vector<std::pair<std::string_view, bool>> changes;
  };

  RowSink& next_;
  std::vector<Watched> watched_;
  Arena bytes_;
  std::optional<RowLocks::Guard> lock_;
};

}  // namespace bennu
