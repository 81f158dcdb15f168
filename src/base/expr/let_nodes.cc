#include "base/expr/evaluator_nodes.h"

namespace bennu::evaluation {

// The values that a Let has evaluated for the current batch.
struct LetValues {
  std::vector<Vector> vectors;
  // Maps each evaluated row of the batch to its position in `vectors`.
  std::vector<RowIndex> positionOfRow;
};

namespace {

class LetNode final : public Evaluator {
 public:
  LetNode(const Expr& expression, const Compiler& compiler) {
    const std::span<const ExprPtr> arguments = expression.arguments;
    for (const ExprPtr& value : arguments.first(arguments.size() - 1)) {
      sources_.push_back(compiler.compile(value));
    }
    Compiler inner = compiler;
    inner.letValues = &values_;
    body_ = inner.compile(arguments.back());
  }

  Vector evaluate(const Batch& batch, Selection rows) override {
    values_.vectors.clear();
    for (const EvaluatorPtr& source : sources_) {
      values_.vectors.push_back(source->evaluate(batch, rows));
    }
    values_.positionOfRow.resize(rows.back() + 1);
    for (const RowIndex position : allRows(rows.size()))
      values_.positionOfRow[rows[position]] = position;
    return body_->evaluate(batch, rows);
  }

 private:
  std::vector<EvaluatorPtr> sources_;
  LetValues values_;
  EvaluatorPtr body_;
};

// Reads one value of a Let. The body may ask for only some of the rows that the Let evaluated.
class LetValueNode final : public Evaluator {
 public:
  LetValueNode(const LetValues& values, std::size_t index) : values_(values), index_(index) {}

  Vector evaluate(const Batch& /*batch*/, Selection rows) override {
    positions_.clear();
    for (const RowIndex row : rows) positions_.push_back(values_.positionOfRow[row]);
    return values_.vectors[index_].select(positions_, indexes_);
  }

 private:
  const LetValues& values_;
  std::size_t index_;
  std::vector<RowIndex> positions_;
  std::vector<RowIndex> indexes_;
};

}  // namespace

EvaluatorPtr compileLet(const Expr& expression, const Compiler& compiler) {
  return std::make_unique<LetNode>(expression, compiler);
}

EvaluatorPtr compileLetValue(const expr::LetValue& value, const Compiler& compiler) {
  return std::make_unique<LetValueNode>(*compiler.letValues, value.index);
}

}  // namespace bennu::evaluation
