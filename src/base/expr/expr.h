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

// Names a column of some operator's output. It is unique within a statement.
enum class SlotId : std::uint32_t {};

enum class Comparison : std::uint8_t {
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
};

// What holds with the operands swapped, and what holds when the comparison is false.
[[nodiscard]] Comparison mirrored(Comparison comparison);
[[nodiscard]] Comparison negated(Comparison comparison);

struct Expr;
using ExprPtr = std::shared_ptr<const Expr>;

// The kinds of node. Each says what its arguments are; those that it compares or chooses between
// share one physical type.
namespace expr {

struct Constant {
  Value value;
};
struct Column {
  SlotId slot;
  std::string name;  // For plans and messages.
};
struct Parameter {
  std::size_t index;  // From 0.
};
struct StatementTime {};
struct Convert {  // [value]
  Cast cast;
};
struct Call {  // The function's arguments.
  const ScalarFunction* function;
  // Holds a function that is in no registry. Two of those are the same if their names are.
  std::shared_ptr<const ScalarFunction> owner;
};
struct Compare {  // [left, right]
  Comparison comparison;
};
struct And {};       // Two or more. A later one is not evaluated for rows that are already decided.
struct Or {};        // As And.
struct Not {};       // [condition]
struct IsNull {};    // [value]
struct In {};        // [value, item...], where the items are fixed for the run.
struct Case {};      // [when, then, ..., else]
struct Coalesce {};  // One or more.
// [value] Advice from a join to a scan: rows whose value is not among its keys are of no use.
struct InRuntimeFilter {
  std::size_t index;  // In RunValues::runtimeFilters.
};
// [value..., body] Evaluates values that depend on chance once, however often the body reads them.
struct Let {};
struct LetValue {
  std::size_t index;  // Among the values of the nearest Let whose body this is in.
};

}  // namespace expr

// What an expression's value depends on. Each includes those before it.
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
  std::size_t nodeCount = 1;       // A subtree that is shared counts each time.
  std::optional<SlotId> soleSlot;  // Set if its value in a row depends on that one column alone.

  template <typename Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&node);
  }
  // Whether it has one value for a whole run of the statement.
  [[nodiscard]] bool isFixed() const { return dependence <= Dependence::Run; }
};

[[nodiscard]] ExprPtr makeExpr(Expr::Node node, const DataType& type,
                               std::vector<ExprPtr> arguments = {});
[[nodiscard]] ExprPtr makeConstant(Value value, const DataType& type);
[[nodiscard]] inline ExprPtr makeBoolean(bool value) {
  return makeConstant(Value::boolean(value), TypeId::Boolean);
}
[[nodiscard]] ExprPtr makeComparison(Comparison comparison, ExprPtr left, ExprPtr right);
[[nodiscard]] ExprPtr makeNot(ExprPtr condition);
// These flatten nested ones, and take any number of conditions.
[[nodiscard]] ExprPtr makeAnd(std::vector<ExprPtr> conditions);
[[nodiscard]] ExprPtr makeOr(std::vector<ExprPtr> conditions);

// The terms of an AND, or the condition itself. None for a null pointer or TRUE.
[[nodiscard]] std::vector<ExprPtr> conjunctsOf(const ExprPtr& condition);

// Whether the two are the same tree.
[[nodiscard]] bool isSameExpr(const Expr& left, const Expr& right);
// Whether it has no bind, clock or chance in it.
[[nodiscard]] bool dependsOnRowAlone(const Expr& root);

void forEachColumn(const Expr& root, const std::function<void(const expr::Column&)>& visit);

// Rebuilds `root` from the top. Where `replace` returns an expression, that stands for the subtree.
[[nodiscard]] ExprPtr rewrite(const ExprPtr& root,
                              const std::function<ExprPtr(const ExprPtr&)>& replace);

// The slot that an expression reads, if it is only that, perhaps widened with no loss.
[[nodiscard]] std::optional<SlotId> comparedSlot(const Expr& expression);

}  // namespace bennu
