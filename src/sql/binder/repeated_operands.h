// BETWEEN and similar forms are expanded into simpler operations that use an operand more than
// once. RepeatedOperands ensures that a volatile operand is still evaluated only once for each row.
#pragma once

#include <vector>

#include "base/expr/expr.h"

namespace bennu {

class RepeatedOperands {
 public:
  // Returns the expression to use in place of an operand. It is valid only inside the body that is
  // passed to around().
  [[nodiscard]] ExprPtr placeholder(ExprPtr operand) {
    if (operand->dependence != Dependence::Volatile) return operand;
    const DataType type = operand->type;
    values_.push_back(std::move(operand));
    return makeExpr(expr::LetValue{values_.size() - 1}, type);
  }
  [[nodiscard]] std::vector<ExprPtr> placeholders(std::vector<ExprPtr> operands) {
    for (ExprPtr& operand : operands) operand = placeholder(std::move(operand));
    return operands;
  }

  // Wraps `body` in a Let that evaluates the volatile operands, if there are any.
  [[nodiscard]] ExprPtr around(ExprPtr body) const {
    if (values_.empty()) return body;
    const DataType type = body->type;
    std::vector<ExprPtr> arguments = values_;
    arguments.push_back(std::move(body));
    return makeExpr(expr::Let(), type, std::move(arguments));
  }

 private:
  std::vector<ExprPtr> values_;
};

}  // namespace bennu
