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
  // What a query calls it.
  [[nodiscard]] const std::string& name() const { return alias_ ? *alias_ : table().name.name; }
  [[nodiscard]] const std::vector<ColumnSlot>& slots() const { return slots_; }

  // The rows that show, with all the slots. Throws 9007 if those of the context's time are gone.
  [[nodiscard]] logical::NodePtr rows(const BindContext& context, ScanHints hints) const;

  [[nodiscard]] bool has(const ast::ColumnName& name) const;
  // Whether these name the table, or one of its families.
  [[nodiscard]] bool answersTo(std::span<const std::string> qualifiers) const;
  [[nodiscard]] const Column& resolve(const ast::ColumnName& name) const;
  // The columns of *, t.* or family.*.
  [[nodiscard]] std::vector<const Column*> expandStar(const ast::SelectItem& star) const;

  [[nodiscard]] ExprPtr read(const Column& column) const;
  // The column that an expression is, if it is nothing more.
  [[nodiscard]] const Column* columnOf(const Expr& expression) const;
  // An expression of the slots, as one that reads the stored columns by their ids.
  [[nodiscard]] ExprPtr overStoredColumns(const ExprPtr& expression) const;

 private:
  [[nodiscard]] SlotId slotOf(ColumnId column) const;
  [[nodiscard]] ExprPtr overSlots(const ExprPtr& expression) const;

  std::shared_ptr<const ResolvedTable> resolved_;
  std::optional<std::string> alias_;
  std::vector<ColumnSlot> slots_;  // In ascending order, of both.
};

}  // namespace bennu
