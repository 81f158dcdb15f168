// The operators for VALUES.
#include <algorithm>
#include <utility>

#include "execution/executor/operators.h"
#include "execution/pipeline/steps.h"

namespace bennu {
namespace {

// The fast path for one row, as in a prepared single-row UPSERT. The batch uses the evaluators' own
// vectors, so nothing is copied.
class OneRowOfValues final : public Operator {
 public:
  OneRowOfValues(std::span<const ExprPtr> cells, const RunValues& run) {
    for (const ExprPtr& cell : cells) cells_.push_back(Evaluator::compile(cell, {}, run));
    batch_.columns.resize(cells.size());
    batch_.size = 1;
  }

  void open() override { isDone_ = false; }

  const Batch* next() override {
    if (std::exchange(isDone_, true)) return nullptr;
    for (std::size_t i = 0; i < cells_.size(); ++i) batch_.columns[i] = cells_[i]->evaluateFixed();
    return &batch_;
  }

  void close() noexcept override {}

 private:
  std::vector<std::unique_ptr<Evaluator>> cells_;
  Batch batch_;
  bool isDone_ = false;
};

class ManyRowsOfValues final : public Operator {
 public:
  ManyRowsOfValues(const plan::Values& values, std::span<const Slot> output, const RunValues& run)
      : rows_(values.rows), buffer_(typesOf(output)) {
    for (const std::vector<ExprPtr>& row : rows_) {
      for (const ExprPtr& cell : row) {
        evaluators_.push_back(cell->as<expr::Constant>() ? nullptr
                                                         : Evaluator::compile(cell, {}, run));
      }
    }
  }

  void open() override { nextRow_ = 0; }

  const Batch* next() override {
    const std::size_t count = std::min(batchRows, rows_.size() - nextRow_);
    if (count == 0) return nullptr;
    buffer_.reset(count);
    const std::size_t width = buffer_.columnCount();
    for (RowIndex row = 0; row < count; ++row, ++nextRow_) {
      for (std::size_t column = 0; column < width; ++column) {
        if (Evaluator* evaluator = evaluators_[nextRow_ * width + column].get()) {
          buffer_.column(column).scatter(evaluator->evaluateFixed(), {&row, 1});
        } else {
          buffer_.column(column).setValue(row,
                                          rows_[nextRow_][column]->as<expr::Constant>()->value);
        }
      }
    }
    buffer_.view(batch_);
    return &batch_;
  }

  void close() noexcept override {}

 private:
  const std::vector<std::vector<ExprPtr>>& rows_;
  // One evaluator for each cell, row by row. It is null if the cell is a constant.
  std::vector<std::unique_ptr<Evaluator>> evaluators_;
  RowBuffer buffer_;
  Batch batch_;
  std::size_t nextRow_ = 0;
};

}  // namespace

OperatorPtr makeValues(const plan::Values& values, std::span<const Slot> output,
                       ExecutionContext& context) {
  if (values.rows.size() == 1) return std::make_unique<OneRowOfValues>(values.rows[0], context.run);
  return std::make_unique<ManyRowsOfValues>(values, output, context.run);
}

}  // namespace bennu
