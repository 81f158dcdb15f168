// Which of a table's indexes can serve a query, and which of its expressions they hold.
#pragma once

#include <span>
#include <vector>

#include "sql/logical/logical.h"
#include "sql/planner/requirements.h"

namespace bennu {

class IndexMatcher {
 public:
  // `terms` are those of the WHERE clause. The arguments must outlive the matcher.
  IndexMatcher(const logical::Get& get, std::span<const ExprPtr> terms,
               const PlannerOptions& options);

  [[nodiscard]] const logical::Get& get() const { return get_; }
  [[nodiscard]] SlotId slotOf(ColumnId column) const { return bennu::slotOf(get_.columns, column); }
  [[nodiscard]] const Column& columnIn(SlotId slot) const;

  // The active indexes that have every row that passes the terms.
  [[nodiscard]] std::span<const Index* const> usable() const { return usable_; }

  // `expression`, with each formula that a usable index has read from its slot.
  [[nodiscard]] ExprPtr substituteIndexedExpressions(const ExprPtr& expression) const;
  // The same for a term that is tested on the entries of `index`. Null if all of them pass it.
  [[nodiscard]] ExprPtr termOn(const Index& index, const ExprPtr& term) const;
  // The reverse: with each formula's slot computed from the columns.
  [[nodiscard]] ExprPtr expandIndexedExpressions(const ExprPtr& expression) const;

  [[nodiscard]] ExprPtr read(const Column& column) const;

 private:
  [[nodiscard]] ExprPtr overSlots(const StoredExpression& storedExpression) const;
  [[nodiscard]] ExprPtr substitute(const ExprPtr& expression,
                                   std::span<const Index* const> indexes) const;

  const logical::Get& get_;
  std::vector<const Index*> usable_;
};

}  // namespace bennu
