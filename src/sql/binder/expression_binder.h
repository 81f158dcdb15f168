#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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
  std::string_view text;  // As written. Empty for a column of a star.
};

// The window functions of a query, by their windows, and the values that they read.
struct WindowSet {
  std::vector<Computed> inputs;
  std::vector<logical::Window> windows;
};

// The place in a statement where an expression stands, which decides what it may name.
struct Clause {
  std::string_view name;  // For messages.
  // Collects the aggregates. If null, one is an error of the given code.
  std::vector<AggregateCall>* aggregates = nullptr;
  ErrorCode aggregateError = ErrorCode::AggregateNotAllowed;
  // The items whose aliases may be named, and whether one wins over a column of its name.
  std::span<const SelectedItem> aliases;
  bool prefersAliases = false;
  // These collect likewise. The second is for the subqueries inside aggregates.
  std::vector<SubqueryJoin>* subqueryJoins = nullptr;
  std::vector<SubqueryJoin>* innerSubqueryJoins = nullptr;
  WindowSet* windows = nullptr;
  SequenceCalls* sequenceCalls = nullptr;
};

// Turns the AST of an expression into a typed one. What is only shorthand (BETWEEN, row values,
// IS TRUE, ILIKE) is spelled out here, so later steps never meet it.
class ExpressionBinder {
 public:
  ExpressionBinder(BindContext& context, const Scope& scope, const Clause& clause)
      : context_(context), scope_(scope), clause_(clause) {}

  [[nodiscard]] ExprPtr bind(const ast::Expression& expression) const;
  [[nodiscard]] ExprPtr bindCondition(const ast::Expression& expression) const;
  // For a condition that only keeps rows. Its IN and EXISTS terms become Semi and Anti attachments.
  [[nodiscard]] ExprPtr bindFilter(const ast::Expression& expression) const;
  // Expands the stars.
  [[nodiscard]] std::vector<SelectedItem> bindItems(std::span<const ast::SelectItem> items) const;

 private:
  using Operands = std::span<const ast::Expression>;

  [[nodiscard]] std::vector<ExprPtr> bindAll(Operands operands) const;
  // The fields of a row value, or the one value that anything else is.
  [[nodiscard]] std::vector<ExprPtr> bindFields(const ast::Expression& operand) const;
  [[nodiscard]] std::vector<ExprPtr> bindConditions(Operands operands, std::string_view user) const;
  [[nodiscard]] ExprPtr bindColumn(const ast::ColumnName& name) const;
  [[nodiscard]] ExprPtr bindOperator(const ast::Operator& node, const ast::Expression& whole) const;
  [[nodiscard]] ExprPtr bindLike(const ast::Like& node, const ast::Expression& whole) const;
  [[nodiscard]] ExprPtr bindIsNull(const ast::IsNull& node, const ast::Expression& operand) const;
  [[nodiscard]] ExprPtr bindIsDistinct(const ast::Expression& whole) const;
  [[nodiscard]] ExprPtr bindBetween(const ast::Expression& whole) const;
  [[nodiscard]] ExprPtr bindIn(const ast::Expression& whole) const;
  [[nodiscard]] ExprPtr bindCase(const ast::Case& node, const ast::Expression& whole) const;
  [[nodiscard]] ExprPtr bindSequenceValue(const ast::SequenceValue& node,
                                          const ast::Expression& whole) const;
  [[nodiscard]] ExprPtr bindCall(const ast::Call& node, const ast::Expression& whole) const;

  // In aggregate_binder.cc.
  [[nodiscard]] AggregateCall makeAggregateCall(const AggregateFunction& function,
                                                const ast::Call& node,
                                                const ast::Expression& whole) const;
  [[nodiscard]] ExprPtr bindAggregate(const AggregateFunction& function, const ast::Call& node,
                                      const ast::Expression& whole) const;

  // In window_binder.cc.
  [[nodiscard]] ExprPtr bindWindowCall(const ast::Call& node, const ast::Expression& whole) const;
  [[nodiscard]] std::vector<ExprPtr> bindWindowArguments(const ast::Call& node,
                                                         const ast::Expression& whole,
                                                         WindowCall& call) const;
  [[nodiscard]] FrameBound bindFrameBound(const ast::FrameBound& written, const ast::Window& window,
                                          WindowSet& set) const;

  // In subquery_binder.cc.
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

// An expression that has no row to read. If it names a column or an aggregate, the error has the
// given code and says that `what` must be constant.
[[nodiscard]] ExprPtr bindRowless(BindContext& context, const ast::Expression& expression,
                                  ErrorCode code, std::string_view what,
                                  SequenceCalls* sequenceCalls = nullptr);

// Functions that the binder spells out itself, as they do not evaluate all of their arguments.
struct SpecialForm {
  std::string_view name;
  std::string_view summary;
};
[[nodiscard]] std::span<const SpecialForm> specialForms();

}  // namespace bennu
