// Works out which of a table's indexes can serve a query, and which of the query's expressions they
// store.
#pragma once

#include <span>
#include <vector>

#include "sql/logical/logical.h"
#include "sql/planner/requirements.h"

namespace bennu {

class IndexMatcher {
 public:
  // `terms` are the conjuncts of the WHERE clause. The arguments must outlive the matcher.
  IndexMatcher(const logical::Get& get, std::span<const ExprPtr> terms,
               const PlannerOptions& options);

  [[nodiscard]] const logical::Get& get() const { return get_; }
  [[nodiscard]] SlotId slotOf(ColumnId column) const { return bennu::slotOf(get_.columns, column); }
  [[nodiscard]] const Column& columnIn(SlotId slot) const;

  // Return the active indexes that hold every row that passes the terms: those that are sorted by a
  // key, and those that have postings.
  [[nodiscard]] std::span<const Index* const> usable() const { return usable_; }
  [[nodiscard]] std::span<const Index* const> searchable() const { return searchable_; }

  // Returns `expression`, with each subexpression that a usable index stores replaced by a read of
  // its slot.
  [[nodiscard]] ExprPtr substituteIndexedExpressions(const ExprPtr& expression) const;
  // Rewrites `term` to be tested on the entries of `index`, substituting the expressions that the
  // index stores. Returns null if the term is part of the index's condition, so that every entry
  // passes.
  [[nodiscard]] ExprPtr termOn(const Index& index, const ExprPtr& term) const;
  // Reverses the substitution: replaces each read of a stored expression's slot with the expression
  // over the table's columns.
  [[nodiscard]] ExprPtr expandIndexedExpressions(const ExprPtr& expression) const;

  // Returns an expression that reads the slot of `column`.
  [[nodiscard]] ExprPtr read(const Column& column) const;

 private:
  [[nodiscard]] ExprPtr overSlots(const StoredExpression& storedExpression) const;
  [[nodiscard]] ExprPtr substitute(const ExprPtr& expression,
                                   std::span<const Index* const> indexes) const;

  const logical::Get& get_;
  std::vector<const Index*> usable_;
  std::vector<const Index*> searchable_;
};

}  // namespace bennu
