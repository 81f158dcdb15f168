// Finds tables and columns by name. An error suggests the name that was probably meant.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "binder/bind_context.h"
#include "binder/logical.h"

namespace bennu {

// Throws 1012.
[[nodiscard]] TablePtr resolveTable(const BindContext& context, const ast::TableName& name);
// Throws 505 too, for a system table.
[[nodiscard]] TablePtr resolveUserTable(const BindContext& context, const ast::TableName& name);

// Null if there is no such column. `alias`, if there is one, stands for the table's name. A name
// that several families have, and the default one does not, is 502.
[[nodiscard]] const Column* findColumn(const Table& table, const ast::ColumnName& name,
                                       const std::optional<std::string>& alias = {});
// Throws 504, or 1001 for an unknown qualifier, in place of returning null.
[[nodiscard]] const Column& resolveColumn(const Table& table, const ast::ColumnName& name,
                                          const std::optional<std::string>& alias = {});

// What to add to the message about a column that is not there.
[[nodiscard]] std::string hintForColumn(const ast::Name& name,
                                        const std::vector<std::string>& known);

// The columns of one table, each with the slot that it is read into.
class TableScope {
 public:
  TableScope(BindContext& context, TablePtr table, std::optional<std::string> alias);
  // For what a FROM names: a table, or an index. An index has the names ":KEY" and "FAMILY:COLUMN".
  TableScope(BindContext& context, const ast::TableReference& from);

  [[nodiscard]] const TablePtr& table() const { return table_; }
  // What a query calls it.
  [[nodiscard]] const std::string& name() const { return alias_ ? *alias_ : table_->name.name; }
  [[nodiscard]] const std::vector<ColumnSlot>& slots() const { return slots_; }
  // What reads the slots.
  [[nodiscard]] logical::Get source(ScanHints hints) const {
    return {index_ ? indexedTable_ : table_, slots_, std::move(hints), index_};
  }

  [[nodiscard]] bool has(const ast::ColumnName& name) const;
  // Whether these name the table, or one of its families.
  [[nodiscard]] bool answersTo(std::span<const std::string> qualifiers) const;
  [[nodiscard]] const Column& resolve(const ast::ColumnName& name) const;
  // The columns of *, t.* or family.*.
  [[nodiscard]] std::vector<const Column*> expandStar(const ast::SelectItem& star) const;

  [[nodiscard]] ExprPtr read(const Column& column) const;
  // The column that an expression is, if it is nothing more.
  [[nodiscard]] const Column* columnOf(const Expr& expression) const;
  [[nodiscard]] const Column* columnIn(SlotId slot) const;

 private:
  TablePtr table_;  // For an index, that index in the form of a table.
  TablePtr indexedTable_;
  const Index* index_ = nullptr;
  std::optional<std::string> alias_;
  std::vector<ColumnSlot> slots_;
};

}  // namespace bennu
