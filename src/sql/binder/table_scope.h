#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sql/binder/resolved_table.h"
#include "sql/logical/logical.h"

namespace bennu {

// The columns of one table, each with the slot that it is read into.
class TableScope {
 public:
  TableScope(BindContext& context, ResolvedTable resolved, std::optional<std::string> alias = {});

  [[nodiscard]] const ResolvedTable& resolved() const { return *resolved_; }
  [[nodiscard]] const Table& table() const { return resolved_->visible; }
  // Returns the name by which the query refers to the table.
  [[nodiscard]] const std::string& name() const { return alias_ ? *alias_ : table().name.name; }
  [[nodiscard]] const std::vector<ColumnSlot>& slots() const { return slots_; }

  // Returns a node that reads the visible rows into all the slots. Throws HistoryGone if the rows
  // as of the context's time are not available.
  [[nodiscard]] logical::NodePtr rows(const BindContext& context, ScanHints hints) const;
  // Works like rows(), but keeps the expired rows that are still stored.
  [[nodiscard]] logical::NodePtr storedRows(const BindContext& context, ScanHints hints) const;

  [[nodiscard]] bool has(const ast::ColumnName& name) const;
  // Returns whether the qualifiers name the table or one of its column families.
  [[nodiscard]] bool answersTo(std::span<const std::string> qualifiers) const;
  [[nodiscard]] const Column& resolve(const ast::ColumnName& name) const;
  // Returns the columns of *, t.* or family.*.
  [[nodiscard]] std::vector<const Column*> expandStar(const ast::SelectItem& star) const;

  [[nodiscard]] ExprPtr read(const Column& column) const;
  // Returns the column if the expression is a plain read of one, and otherwise null.
  [[nodiscard]] const Column* columnOf(const Expr& expression) const;
  // Rewrites an expression over this scope's slots to read the stored columns by their ids.
  [[nodiscard]] ExprPtr overStoredColumns(const ExprPtr& expression) const;

 private:
  [[nodiscard]] logical::NodePtr rowsWhere(const BindContext& context, ScanHints hints,
                                           std::span<const ExprPtr> conditions) const;
  [[nodiscard]] SlotId slotOf(ColumnId column) const;
  [[nodiscard]] ExprPtr overSlots(const ExprPtr& expression) const;

  std::shared_ptr<const ResolvedTable> resolved_;
  std::optional<std::string> alias_;
  std::vector<ColumnSlot> slots_;  // These ascend by both slot id and column id.
};

}  // namespace bennu
