// BETWEEN and its like are spelt out in simpler operations, which name an operand more than once.
// One that depends on chance must still have a single value in each row.
#pragma once

#include <vector>

#include "base/expr/expr.h"

namespace bennu {

class RepeatedOperands {
 public:
  // What to write in place of an operand. It is valid only in what is given to around().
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
