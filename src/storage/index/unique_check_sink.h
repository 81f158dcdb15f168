// Stands between an ordinary commit and its batch, and checks its unique indexes.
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

  // Comes before the table's changes.
  void watch(const CatalogVersion& version, const Table& table);
  void write(Store& store, std::string_view key, std::string_view value) override;

  // Comes after all of them. It locks the values that are taken, until the guard goes, so of two
  // commits that race for one the second sees the first. Throws 218.
  void check(RowLocks& locks);

 private:
  struct Watched {
    const Table* table;
    const Index* index;
    Store* rows;
    Store* store;
    std::vector<std::pair<std::string_view, bool>>
        changes;  // An entry's key, and if it is removed.
  };

  RowSink& next_;
  std::vector<Watched> watched_;
  Arena bytes_;
  std::optional<RowLocks::Guard> lock_;
};

}  // namespace bennu
