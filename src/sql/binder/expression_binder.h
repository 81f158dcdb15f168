#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sql/binder/grouping_sets.h"
#include "sql/binder/scope.h"
#include "sql/binder/sequence_calls.h"
#include "sql/binder/subquery_joins.h"
#include "sql/binder/typing.h"

namespace bennu {

// An item of a select list, bound over the query's input and its aggregates.
struct SelectedItem {
  ExprPtr expression;
  ResultColumn column;
  bool hasAlias = false;
  Position position;
  std::string_view text;  // The item as it was written. It is empty for a column of a star.
};

// The window function calls of a query, grouped by window, and the input values that they read.
struct WindowSet {
  std::vector<Computed> inputs;
  std::vector<logical::Window> windows;
};

// Describes the clause that an expression is in, which decides what the expression may refer to.
struct Clause {
  std::string_view name;  // The name of the clause in error messages.
  // Collects the aggregate calls. If this is null, an aggregate throws `aggregateError`.
  std::vector<AggregateCall>* aggregates = nullptr;
  ErrorCode aggregateError = ErrorCode::AggregateNotAllowed;
  // The select items whose aliases are visible.
  std::span<const SelectedItem> aliases;
  // Says whether an alias takes precedence over a column of the same name. The column is null if
  // its name is ambiguous. If this function is empty, no alias does.
  std::function<bool(const Expr* column)> prefersAlias;

  // These collect subquery joins, window calls and sequence calls, and are null where the clause
  // allows none. `innerSubqueryJoins` collects the subqueries inside aggregate arguments.
  std::vector<SubqueryJoin>* subqueryJoins = nullptr;
  std::vector<SubqueryJoin>* innerSubqueryJoins = nullptr;
  WindowSet* windows = nullptr;
  SequenceCalls* sequenceCalls = nullptr;
  std::vector<GroupingCall>* groupings = nullptr;
  logical::Unnest* setCalls = nullptr;  // This collects the calls of functions that return rows.
};

// Turns the AST of an expression into a typed expression. Shorthand (BETWEEN, row values, IS TRUE,
// ILIKE) is expanded here, so later stages never see it.
class ExpressionBinder {
 public:
  ExpressionBinder(BindContext& context, const Scope& scope, Clause clause)
      : context_(context), scope_(scope), clause_(std::move(clause)) {}

  [[nodiscard]] ExprPtr bind(const ast::Expression& expression) const;
  [[nodiscard]] ExprPtr bindCondition(const ast::Expression& expression) const;
  // Binds a condition that is only used to filter rows, so that its IN and EXISTS conjuncts can
  // become Semi and Anti joins.
  [[nodiscard]] ExprPtr bindFilter(const ast::Expression& expression) const;
  // Binds a select list, and expands its stars.
  [[nodiscard]] std::vector<SelectedItem> bindItems(std::span<const ast::SelectItem> items) const;

  using Operands = std::span<const ast::Expression>;
  [[nodiscard]] std::vector<ExprPtr> bindAll(Operands operands) const;

 private:
  // Binds the fields of a row value or the columns of a subquery. Any other operand is one field.
  [[nodiscard]] std::vector<ExprPtr> bindFields(const ast::Expression& operand) const;
  [[nodiscard]] std::vector<ExprPtr> bindConditions(Operands operands, std::string_view user) const;
  [[nodiscard]] Field resolveColumn(const ast::ColumnName& name) const;
  [[nodiscard]] ExprPtr bindColumn(const ast::ColumnName& name) const;
  // Returns the table whose ctid a name stands for, or null. `name` may be null.
  [[nodiscard]] const TableScope* tableOfAddress(const ast::ColumnName* name) const;
  // Binds ctid = constant as a condition on the key. Returns null for any other comparison.
  [[nodiscard]] ExprPtr bindAddressLookup(const ast::Compare& node,
                                          const ast::Expression& whole) const;
  // Returns whether a name should mean a select item, if one has that label.
  [[nodiscard]] bool prefersAliasFor(const ast::ColumnName& name) const;
  [[nodiscard]] ExprPtr bindOperator(const ast::Operator& node, const ast::Expression& whole) const;
  [[nodiscard]] ExprPtr bindLike(const ast::Like& node, const ast::Expression& whole) const;
  [[nodiscard]] ExprPtr bindIsNull(const ast::IsNull& node, const ast::Expression& operand) const;
  [[nodiscard]] ExprPtr bindIsDistinct(const ast::Expression& whole) const;
  [[nodiscard]] ExprPtr bindBetween(const ast::Expression& whole) const;
  [[nodiscard]] ExprPtr bindIn(const ast::Expression& whole) const;
  [[nodiscard]] ExprPtr bindCase(const ast::Case& node, const ast::Expression& whole) const;
  [[nodiscard]] ExprPtr bindSequenceValue(const ast::SequenceValue& node,
                                          const ast::Expression& whole) const;

  // These functions are defined in call_binder.cc.
  [[nodiscard]] ExprPtr bindCall(const ast::Call& node, const ast::Expression& whole) const;
  [[nodiscard]] ExprPtr bindSpecialForm(const ast::Call& node, std::vector<ExprPtr> arguments,
                                        Position at) const;
  [[nodiscard]] ExprPtr bindGroupCall(const ast::Call& node, const ast::Expression& whole) const;
  [[nodiscard]] std::vector<Field> bindSetCall(const ast::Expression& whole) const;
  [[nodiscard]] ExprPtr bindFieldOf(const ast::FieldOf& node, const ast::Expression& record) const;
  [[nodiscard]] ExprPtr bindValueWord(const ast::Name& word) const;

  // These functions are defined in aggregate_binder.cc.
  [[nodiscard]] AggregateCall makeAggregateCall(const AggregateFunction& function,
                                                const ast::Call& node,
                                                const ast::Expression& whole) const;
  [[nodiscard]] ExprPtr takeSortKey(const ast::Call& node, std::vector<ExprPtr>& arguments,
                                    Position at) const;
  [[nodiscard]] ExprPtr bindGrouping(std::vector<ExprPtr> arguments, Position at) const;
  [[nodiscard]] ExprPtr bindAggregate(const AggregateFunction& function, const ast::Call& node,
                                      const ast::Expression& whole) const;

  // These functions are defined in window_binder.cc.
  [[nodiscard]] ExprPtr bindWindowCall(const ast::Call& node, const ast::Expression& whole) const;
  [[nodiscard]] std::vector<ExprPtr> bindWindowArguments(const ast::Call& node,
                                                         const ast::Expression& whole,
                                                         WindowCall& call) const;
  [[nodiscard]] FrameBound bindFrameBound(const ast::FrameBound& written, const ast::Window& window,
                                          WindowSet& set) const;

  // These functions are defined in subquery_binder.cc.
  [[nodiscard]] std::vector<ExprPtr> bindSubquery(const ast::Subquery& node, Position at) const;
  [[nodiscard]] ExprPtr bindAny(const ast::Any& node, const ast::Expression& whole,
                                bool onlyKeepsRows) const;
  [[nodiscard]] ExprPtr bindExistsFilter(const ast::Subquery& node, JoinKind kind,
                                         Position at) const;

  [[nodiscard]] Typing typingAt(const ast::Expression& place) const {
    return {context_, place.position};
  }

  BindContext& context_;
  const Scope& scope_;
  Clause clause_;
};

// Binds an expression that has no input row. If it names a column or an aggregate, throws `code`
// with a message that names `what`.
[[nodiscard]] ExprPtr bindRowless(BindContext& context, const ast::Expression& expression,
                                  ErrorCode code, std::string_view what,
                                  SequenceCalls* sequenceCalls = nullptr);

// A function that the binder expands itself, usually because it must not evaluate all of its
// arguments.
struct SpecialForm {
  std::string_view name;
  std::string_view summary;
};
[[nodiscard]] std::span<const SpecialForm> specialForms();

// Returns whether a name is one of the functions that are written without brackets, such as
// CURRENT_DATE.
[[nodiscard]] bool isValueWord(const ast::ColumnName& name, Dialect dialect);

// Returns the first name of a column in an expression, outside its subqueries, or null.
[[nodiscard]] const ast::ColumnName* findColumnName(const ast::Expression& expression,
                                                    Dialect dialect);

// Returns a row value, which is held as a JSON object, and is NULL where `mark` is. A field that
// has no name is called f1, f2 and so on.
[[nodiscard]] ExprPtr makeRecord(const Typing& typing, std::span<const Field> fields,
                                 const ExprPtr& mark = nullptr);

}  // namespace bennu
