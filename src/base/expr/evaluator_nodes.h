// Declares how each kind of expression is compiled. This header is internal to the evaluator.
#pragma once

#include <memory>
#include <vector>

#include "base/expr/evaluator.h"

namespace bennu::evaluation {

using EvaluatorPtr = std::unique_ptr<Evaluator>;

struct LetValues;

// The context in which expressions are compiled into evaluators.
struct Compiler {
  const SlotLayout& layout;
  const RunValues& run;
  // Whether the expression is inside one that compilePerEntry() is already handling.
  bool isPerEntry = false;
  const LetValues* letValues = nullptr;  // The values of the innermost enclosing Let.

  [[nodiscard]] EvaluatorPtr compile(const ExprPtr& expression) const;
  [[nodiscard]] std::vector<EvaluatorPtr> compileArguments(const Expr& parent) const;
};

// The base class of nodes that evaluate all their arguments, and then compute each row's result
// from the arguments in that row.
class EagerNode : public Evaluator {
 public:
  EagerNode(const Expr& expression, const Compiler& compiler);

  Vector evaluate(const Batch& batch, Selection rows) final;

 protected:
  virtual void compute(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) = 0;

  std::span<const Vector> evaluateArguments(const Batch& batch, Selection rows) {
    return arguments_.evaluate(batch, rows);
  }

 private:
  EvaluatorList arguments_;
  VectorBuffer result_;
  bool isVolatile_;
};

// Compiles an expression that has a soleSlot, so that it is evaluated once per dictionary entry
// when its column is a dictionary vector.
[[nodiscard]] EvaluatorPtr compilePerEntry(const ExprPtr& expression, const Compiler& compiler);
// Wraps an evaluator that may throw Arena::LimitReached, and gives it a few rows at a time if it
// does.
[[nodiscard]] EvaluatorPtr inSlices(EvaluatorPtr evaluator, const DataType& type);
// Compiles the arguments of an AND or an OR. Many comparisons of one row value with fixed rows, as
// IN and NOT IN make, become one lookup in a set.
[[nodiscard]] std::vector<EvaluatorPtr> compileTerms(const Expr& connective,
                                                     const Compiler& compiler);
[[nodiscard]] EvaluatorPtr compileComparison(const Expr& expression, const Compiler& compiler);
[[nodiscard]] EvaluatorPtr compileIn(const Expr& expression, const Compiler& compiler);
[[nodiscard]] EvaluatorPtr compileAnd(const Expr& expression, const Compiler& compiler);
[[nodiscard]] EvaluatorPtr compileOr(const Expr& expression, const Compiler& compiler);
[[nodiscard]] EvaluatorPtr compileCase(const Expr& expression, const Compiler& compiler);
[[nodiscard]] EvaluatorPtr compileCoalesce(const Expr& expression, const Compiler& compiler);
[[nodiscard]] EvaluatorPtr compileLet(const Expr& expression, const Compiler& compiler);
[[nodiscard]] EvaluatorPtr compileLetValue(const expr::LetValue& value, const Compiler& compiler);

}  // namespace bennu::evaluation
