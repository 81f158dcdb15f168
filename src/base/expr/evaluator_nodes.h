// How each kind of expression is compiled. For the evaluator's own files only.
#pragma once

#include <memory>
#include <vector>

#include "base/expr/evaluator.h"

namespace bennu::evaluation {

using EvaluatorPtr = std::unique_ptr<Evaluator>;

struct LetValues;

struct Compiler {
  const SlotLayout& layout;
  const RunValues& run;
  bool isPerEntry = false;               // Within an expression that compilePerEntry() has taken.
  const LetValues* letValues = nullptr;  // Of the nearest Let.

  [[nodiscard]] EvaluatorPtr compile(const ExprPtr& expression) const;
  [[nodiscard]] std::vector<EvaluatorPtr> compileArguments(const Expr& parent) const;
};

// A node whose result in a row depends on its arguments in that row, all of which it needs.
class StrictNode : public Evaluator {
 public:
  StrictNode(const Expr& expression, const Compiler& compiler);

  Vector evaluate(const Batch& batch, Selection rows) final;

 protected:
  virtual void compute(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) = 0;

  std::span<const Vector> evaluateArguments(const Batch& batch, Selection rows) {
    return arguments_.evaluate(batch, rows);
  }

 private:
  EvaluatorList arguments_;
  VectorBuffer result_;
  bool isRandom_;
};

[[nodiscard]] EvaluatorPtr compilePerEntry(const ExprPtr& expression, const Compiler& compiler);
[[nodiscard]] EvaluatorPtr compileComparison(const Expr& expression, const Compiler& compiler);
[[nodiscard]] EvaluatorPtr compileIn(const Expr& expression, const Compiler& compiler);
[[nodiscard]] EvaluatorPtr compileAnd(const Expr& expression, const Compiler& compiler);
[[nodiscard]] EvaluatorPtr compileOr(const Expr& expression, const Compiler& compiler);
[[nodiscard]] EvaluatorPtr compileCase(const Expr& expression, const Compiler& compiler);
[[nodiscard]] EvaluatorPtr compileCoalesce(const Expr& expression, const Compiler& compiler);
[[nodiscard]] EvaluatorPtr compileLet(const Expr& expression, const Compiler& compiler);
[[nodiscard]] EvaluatorPtr compileLetValue(const expr::LetValue& value, const Compiler& compiler);

}  // namespace bennu::evaluation
