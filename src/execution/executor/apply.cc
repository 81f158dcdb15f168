// Runs a subquery once for each row of its input, as a nested loop does.

#include "base/types/batch_bytes.h"
#include "base/types/row_buffer.h"
#include "execution/executor/operators.h"
#include "execution/pipeline/steps.h"

namespace bennu {
namespace {

class Apply final : public Operator {
 public:
  Apply(const plan::Apply& plan, OperatorPtr input, ExecutionContext& context)
      : plan_(plan),
        input_(std::move(input)),
        outer_(context),
        inner_{context.pool, context.memory, context.cacheBytes, context.transaction,
               context.profile},
        subquery_(buildOperator(*plan.subquery, inner_)),
        arguments_(plan.arguments, layoutOf(*plan.input), context.run),
        found_(typesOf(plan.subquery->output)),
        indexes_(plan.input->output.size()) {
    inner_.spillDirectory = context.spillDirectory;
    inner_.tenant = context.tenant;
    for (const auto& [id, store] : inner_.readStores)
      (void)context.willRead(*store.table, *store.layout);
  }

  void open() override {
    inner_.run.parameters = outer_.run.parameters;
    inner_.run.statementTime = outer_.run.statementTime;
    inner_.run.transactionStart = outer_.run.transactionStart;
    inner_.point = outer_.point;
    inner_.cancellation = outer_.cancellation;
    for (auto& [id, store] : inner_.readStores)
      store.pinned = outer_.view(outer_.readStores.at(id));
    input_->open();
  }

  const Batch* next() override {
    found_.reset();
    outerRows_.clear();
    while (outerRows_.empty()) {
      if (!hasRowsLeft() && !readInput()) return nullptr;
      collect();
    }
    output_.size = outerRows_.size();
    output_.columns.clear();
    for (std::size_t i = 0; i < indexes_.size(); ++i) {
      Vector& column = output_.columns.emplace_back(rows_->columns[i]);
      indexes_[i].clear();
      for (const RowIndex row : outerRows_) indexes_[i].push_back(column.indexes[row]);
      column.indexes = indexes_[i].data();
    }
    for (std::size_t i = 0; i < found_.columnCount(); ++i)
      output_.columns.push_back(found_.column(i).view());
    return &output_;
  }

  void close() noexcept override {
    subquery_->close();
    input_->close();
    for (auto& [id, store] : inner_.readStores) store.pinned.reset();
    inner_.point = {};
    rows_ = result_ = nullptr;
    isRunning_ = false;
  }

 private:
  [[nodiscard]] bool hasRowsLeft() const { return rows_ && row_ < rows_->size; }

  bool readInput() {
    rows_ = input_->next();
    row_ = 0;
    if (rows_) values_ = arguments_.evaluateAll(*rows_);
    return rows_ != nullptr;
  }

  // Runs the subquery for the rows of the current batch, until the output is full.
  void collect() {
    while (hasRowsLeft() && found_.bytesUsed() < batchBytes) {
      if (!isRunning_) startSubquery();
      if (!result_) result_ = subquery_->next();
      if (!result_) {
        subquery_->close();
        isRunning_ = false;
        ++row_;
        continue;
      }
      if (outerRows_.size() + result_->size > batchRows) return;
      outerRows_.insert(outerRows_.end(), result_->size, row_);
      found_.append(*std::exchange(result_, nullptr));
    }
  }

  void startSubquery() {
    outer_.cancellation->check();
    for (std::size_t i = 0; i < values_.size(); ++i)
      inner_.run.parameters[plan_.firstParameter + i] = values_[i].valueAt(row_);
    ++inner_.run.number;
    subquery_->open();
    isRunning_ = true;
  }

  const plan::Apply& plan_;
  OperatorPtr input_;
  ExecutionContext& outer_;
  // The subquery has a context of its own, because other threads may be reading the outer
  // parameters.
  ExecutionContext inner_;
  OperatorPtr subquery_;
  EvaluatorList arguments_;

  const Batch* rows_ = nullptr;
  std::span<const Vector> values_;
  RowIndex row_ = 0;
  bool isRunning_ = false;
  const Batch* result_ = nullptr;  // A batch of the subquery that has not been added yet.

  RowBuffer found_;
  std::vector<RowIndex> outerRows_;  // The input row that each row of `found_` belongs to.
  std::vector<std::vector<RowIndex>> indexes_;
  Batch output_;
};

}  // namespace

OperatorPtr makeApply(const plan::Apply& apply, OperatorPtr input, ExecutionContext& context) {
  return std::make_unique<Apply>(apply, std::move(input), context);
}

}  // namespace bennu
