#pragma once

#include <list>
#include <optional>
#include <string>
#include <vector>

#include "storage/index/index_entries.h"
#include "storage/txn/transaction.h"
#include "storage/write_set/duplicate_key_action.h"

namespace bennu {

// Finds the row that a proposed row conflicts with. It first waits for any transaction that is
// adding or removing one of the same keys, and if there is no conflict it keeps others from adding
// them.
class ConflictFinder {
 public:
  struct Row {
    std::string key;
    std::string value;
  };

  // With `locksRow`, the row that is found stays locked. The references must outlive the finder.
  ConflictFinder(Transaction& transaction, const Table& table, const Arbiters& arbiters,
                 bool locksRow);

  // `point` is the statement's read point.
  [[nodiscard]] std::optional<Row> find(const RowImage& proposed, const ReadPoint& point);

 private:
  struct Arbiter {
    const Index* index;
    IndexEntryMaker maker;
    // The value of the proposed row, which is empty if it can conflict with nothing.
    std::string value;
  };

  void follow(TablePtr definition);
  void lockKeysOf(const RowImage& proposed);
  [[nodiscard]] std::optional<Row> findAt(const RowImage& proposed, const ReadPoint& latest);

  Transaction& transaction_;
  TableId tableId_;
  const Arbiters& arbiters_;
  bool locksRow_;
  TablePtr table_;  // The latest definition, which `indexes_` belong to.
  std::list<Arbiter> indexes_;
};

}  // namespace bennu
