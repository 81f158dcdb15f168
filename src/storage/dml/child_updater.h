#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "storage/dml/reassigned_rows.h"
#include "storage/dml/reference_queue.h"
#include "storage/dml/statement_writes.h"
#include "storage/index/row_finder.h"

namespace bennu {

// Carries out CASCADE, SET NULL or SET DEFAULT for one foreign key and one kind of event. It finds
// the children as the transaction saw them when it began, so a row that it changes is not found
// again under its new values.
class ChildUpdater {
 public:
  // `point` is a latestPoint() that has `child`, whose writers' lock the transaction holds.
  // `onChange` receives the changes to the children.
  ChildUpdater(Transaction& transaction, ReadPoint point, TablePtr child, const ForeignKey& key,
               ReferentialAction action, std::int64_t now, ReassignedRows& reassigned,
               ChangeListener onChange);

  void apply(const reference_queue::Group& group);
  void finish() { writes_.finish(); }

 private:
  // Locks the children that have been found, and changes those that still have the values.
  void changeFound(const reference_queue::Group& group);
  // Returns the values that a child's columns take. `newValues` are those of the parent.
  [[nodiscard]] std::map<ColumnId, Value> assignmentsFor(std::string_view newValues) const;
  void stageUpdate(std::string_view key, const std::map<ColumnId, Value>& assignments);

  Transaction& transaction_;
  ReadPoint point_;
  TablePtr child_;
  const ForeignKey& key_;
  ReferentialAction action_;
  std::int64_t now_;
  ReassignedRows& reassigned_;
  bool movesRows_;
  RowFinder finder_;
  StatementWrites writes_;
  std::vector<std::string> found_;
};

}  // namespace bennu
