#include <algorithm>

#include "execution/executor/operators.h"
#include "execution/pipeline/steps.h"
#include "sql/physical/row_counts.h"

namespace bennu {
namespace {

// Emits the rows that LIMIT and OFFSET select, and then stops pulling so that the scans below can
// end early.
class Limit final : public Operator {
 public:
  Limit(const plan::LimitOffset& limitOffset, OperatorPtr input, const RunValues& run)
      : limitOffset_(limitOffset), input_(std::move(input)), run_(run) {}

  void open() override {
    const RowCounts counts = countsOf(limitOffset_, run_);
    toSkip_ = counts.offset;
    toEmit_ = counts.limit.value_or(UINT64_MAX);
    input_->open();
  }

  const Batch* next() override {
    while (const Batch* batch = toEmit_ > 0 ? input_->next() : nullptr) {
      const std::size_t skipped = std::min<std::uint64_t>(toSkip_, batch->size);
      const std::size_t kept = std::min<std::uint64_t>(toEmit_, batch->size - skipped);
      toSkip_ -= skipped;
      toEmit_ -= kept;
      if (kept == batch->size) return batch;
      if (kept == 0) continue;
      part_ = *batch;
      part_.size = kept;
      for (Vector& column : part_.columns) column = column.skip(skipped);
      return &part_;
    }
    return nullptr;
  }

  void close() noexcept override { input_->close(); }

 private:
  const plan::LimitOffset& limitOffset_;
  OperatorPtr input_;
  const RunValues& run_;
  std::uint64_t toSkip_ = 0;
  std::uint64_t toEmit_ = 0;
  Batch part_;
};

class LimitWithTies final : public Operator {
 public:
  LimitWithTies(const plan::LimitWithTies& plan, OperatorPtr input, const RunValues& run)
      : limitOffset_(plan.limitOffset),
        position_(layoutOf(*plan.input).positionOf(plan.key)),
        input_(std::move(input)),
        run_(run) {}

  void open() override {
    toEmit_ = countsOf(limitOffset_, run_).end();
    isDone_ = toEmit_ == 0;
    input_->open();
  }

  const Batch* next() override {
    const Batch* batch = isDone_ ? nullptr : input_->next();
    if (!batch) return nullptr;
    const Vector& keys = batch->columns[position_];
    std::size_t kept = std::min<std::uint64_t>(toEmit_, batch->size);
    toEmit_ -= kept;
    if (kept > 0) lastKey_ = keys.at<double>(kept - 1);
    while (kept < batch->size && keys.at<double>(kept) == lastKey_) ++kept;
    isDone_ = kept < batch->size;
    part_ = *batch;
    part_.size = kept;
    return kept > 0 ? &part_ : nullptr;
  }

  void close() noexcept override { input_->close(); }

 private:
  const plan::LimitOffset& limitOffset_;
  std::size_t position_;
  OperatorPtr input_;
  const RunValues& run_;
  std::uint64_t toEmit_ = 0;
  double lastKey_ = 0;
  bool isDone_ = false;
  Batch part_;
};

}  // namespace

OperatorPtr makeLimitWithTies(const plan::LimitWithTies& limit, OperatorPtr input,
                              ExecutionContext& context) {
  return std::make_unique<LimitWithTies>(limit, std::move(input), context.run);
}

OperatorPtr makeLimit(const plan::Limit& limit, OperatorPtr input, ExecutionContext& context) {
  return std::make_unique<Limit>(limit.limitOffset, std::move(input), context.run);
}

}  // namespace bennu
