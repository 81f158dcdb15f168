// Typed expressions. They are immutable, and shared freely between plans and threads.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/functions/scalar_function.h"
#include "base/types/cast.h"
#include "base/types/value.h"

namespace bennu {

// Identifies a column of some operator's output. It is unique within a statement.
enum class SlotId : std::uint32_t {};

enum class Comparison : std::uint8_t {
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
};

// mirrored() returns the equivalent comparison for swapped operands. negated() returns the
// comparison that is true when the given comparison is false.
[[nodiscard]] Comparison mirrored(Comparison comparison);
[[nodiscard]] Comparison negated(Comparison comparison);

struct Expr;
using ExprPtr = std::shared_ptr<const Expr>;

// The kinds of expression node. A list in square brackets shows a node's arguments. Arguments that
// a node compares or chooses between have the same physical type.
namespace expr {

struct Constant {
  Value value;
};
struct Column {
  SlotId slot;
  std::string name;  // The name to show in plans and messages.
};
struct Parameter {
  std::size_t index;  // The index in RunValues::parameters, counting from 0.
};
// As a DATE, this is the time of the statement. As a TIMESTAMP, it is the start of its transaction.
struct StatementTime {};
struct Convert {  // [value]
  Cast cast;
};
struct Call {  // [argument...]
  const ScalarFunction* function;
  // Owns the function if it is not in a registry. Two owned functions count as the same function if
  // their names are equal.
  std::shared_ptr<const ScalarFunction> owner;
};
struct Compare {  // [left, right]
  Comparison comparison;
};
// [condition, condition...] A later condition is not evaluated for rows that are already decided.
struct And {};
// [condition, condition...] Conditions are skipped as they are in And.
struct Or {};
struct Not {};       // [condition]
struct IsNull {};    // [value]
struct In {};        // [value, item...] The items are constant during an execution.
struct Case {};      // [when, then, ..., else]
struct Coalesce {};  // [value...] There is at least one value.
// [value] A runtime filter from a join. It is TRUE for every value among the join's keys, and may
// be TRUE for any other, so it can be left out of a condition.
struct InRuntimeFilter {
  std::size_t index;  // The index in RunValues::runtimeFilters.
};
// [value..., body] Evaluates each volatile value once per row, however often the body reads it.
struct Let {};
struct LetValue {
  // The index among the values of the innermost Let whose body contains this node.
  std::size_t index;
};

}  // namespace expr

// What an expression's value depends on. Run means values that are constant during one execution,
// such as parameters. Each level includes the levels before it.
enum class Dependence : std::uint8_t { Nothing, Run, Row, Volatile };

struct Expr {
  using Node = std::variant<expr::Constant, expr::Column, expr::Parameter, expr::StatementTime,
                            expr::Convert, expr::Call, expr::Compare, expr::And, expr::Or,
                            expr::Not, expr::IsNull, expr::In, expr::Case, expr::Coalesce,
                            expr::InRuntimeFilter, expr::Let, expr::LetValue>;

  Node node;
  DataType type;
  std::vector<ExprPtr> arguments;
  Dependence dependence = Dependence::Nothing;
  std::size_t nodeCount = 1;  // The size of the tree. A shared subtree counts once for each use.
  // The slot of the only column that the expression reads, if nothing else varies by row.
  std::optional<SlotId> soleSlot;

  template <typename Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&node);
  }
  // Returns whether the expression is constant during one execution of the statement.
  [[nodiscard]] bool isFixed() const { return dependence <= Dependence::Run; }
};

[[nodiscard]] ExprPtr makeExpr(Expr::Node node, const DataType& type,
                               std::vector<ExprPtr> arguments = {});
[[nodiscard]] ExprPtr makeConstant(Value value, const DataType& type);
[[nodiscard]] inline ExprPtr makeBoolean(bool value) {
  return makeConstant(Value::boolean(value), TypeId::Boolean);
}
[[nodiscard]] ExprPtr makeComparison(Comparison comparison, ExprPtr left, ExprPtr right);
// Negates a condition, and pushes the NOT down through AND, OR and comparisons.
[[nodiscard]] ExprPtr makeNot(ExprPtr condition);
// makeAnd() and makeOr() accept any number of conditions. They flatten nested nodes of the same
// kind, and fold the constants TRUE and FALSE.
[[nodiscard]] ExprPtr makeAnd(std::vector<ExprPtr> conditions);
[[nodiscard]] ExprPtr makeOr(std::vector<ExprPtr> conditions);

// Returns the conjuncts of an AND, or else the condition itself. Returns an empty list for a null
// pointer or TRUE.
[[nodiscard]] std::vector<ExprPtr> conjunctsOf(const ExprPtr& condition);

// Returns whether the two expressions are structurally equal.
[[nodiscard]] bool isSameExpr(const Expr& left, const Expr& right);
[[nodiscard]] bool areSameExprs(std::span<const ExprPtr> left, std::span<const ExprPtr> right);
[[nodiscard]] bool containsExpr(std::span<const ExprPtr> list, const Expr& wanted);
// Returns whether the expression is free of parameters, the statement time and volatile functions.
[[nodiscard]] bool dependsOnRowAlone(const Expr& root);

// Returns whether it is harmless to evaluate the expression more often than the query asks: it
// calls no function that is volatile or is not built in.
[[nodiscard]] bool isRepeatable(const Expr& root);

void forEachColumn(const Expr& root, const std::function<void(const expr::Column&)>& visit);

// Rewrites `root` from the top down. If `replace` returns an expression for a subtree, that
// expression replaces the subtree. If it returns null, the subtree's arguments are rewritten.
[[nodiscard]] ExprPtr rewrite(const ExprPtr& root,
                              const std::function<ExprPtr(const ExprPtr&)>& replace);

// Returns the slot of an expression that is just a column, possibly under a lossless widening cast.
[[nodiscard]] std::optional<SlotId> comparedSlot(const Expr& expression);

}  // namespace bennu
