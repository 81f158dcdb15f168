// Implements WITH RECURSIVE. Rows are emitted as they are produced, so a LIMIT above the operator
// ends a recursion that would otherwise be endless.
#include "base/common/limits.h"
#include "base/types/row_set.h"
#include "execution/executor/operators.h"
#include "execution/pipeline/row_spool.h"
#include "execution/pipeline/steps.h"

namespace bennu {
namespace {

class Recursive final : public Operator {
 public:
  Recursive(const plan::Recursive& plan, std::span<const Slot> output, OperatorPtr anchor,
            OperatorPtr step, ExecutionContext& context)
      : isDistinct_(plan.isDistinct),
        types_(typesOf(output)),
        anchor_(std::move(anchor)),
        step_(std::move(step)),
        context_(context),
        published_(context.workTables[plan.id]),
        memory_(context.memory) {
    context.opensLate = true;
  }

  void open() override {
    if (isDistinct_) seen_.emplace(types_);
    nextWorkTable_ = std::make_unique<RowSpool>(types_, context_);
    steps_ = rows_ = 0;
    input_ = anchor_.get();
    input_->open();
  }

  const Batch* next() override {
    while (input_) {
      const Batch* batch = input_->next();
      if (!batch) {
        startStep();
        continue;
      }
      if (isDistinct_) batch = &newRowsOf(*batch);
      rows_ += batch->size;
      if (rows_ > limits::recursionRows) failEndless(limits::recursionRows, "rows");
      nextWorkTable_->append(*batch);
      if (batch->size > 0) return batch;
    }
    return nullptr;
  }

  void close() noexcept override {
    anchor_->close();
    step_->close();
    workTable_ = nullptr;
    nextWorkTable_ = nullptr;
    seen_.reset();
    memory_.release();
  }

 private:
  [[noreturn]] static void failEndless(std::uint64_t limit, std::string_view unit) {
    fail(ErrorCode::LimitExceeded, "A recursive query has passed {} {}. Does it have an end?",
         limit, unit);
  }

  void startStep() {
    std::exchange(input_, nullptr)->close();
    nextWorkTable_->finish();
    if (nextWorkTable_->blockCount() == 0) return;
    if (++steps_ > limits::recursionSteps) failEndless(limits::recursionSteps, "steps");

    workTable_ = std::exchange(nextWorkTable_, std::make_unique<RowSpool>(types_, context_));
    published_ = workTable_.get();
    input_ = step_.get();
    input_->open();
  }

  // Returns the rows of `batch` that have not been seen before.
  const Batch& newRowsOf(const Batch& batch) {
    const std::size_t known = seen_->size();
    numbers_.resize(batch.size);
    seen_->insert(batch.columns, numbers_);
    memory_.resize(seen_->bytesHeld(), "a recursive UNION");
    seen_->rows().view(batch_, known);
    return batch_;
  }

  bool isDistinct_;
  std::vector<DataType> types_;
  OperatorPtr anchor_;
  OperatorPtr step_;
  ExecutionContext& context_;
  const RowSpool*& published_;

  Operator* input_ = nullptr;
  std::unique_ptr<RowSpool> workTable_;      // The work table, which the current iteration reads.
  std::unique_ptr<RowSpool> nextWorkTable_;  // The rows that the current iteration has produced.
  std::uint64_t steps_ = 0;
  std::uint64_t rows_ = 0;

  std::optional<RowSet> seen_;
  MemoryReservation memory_;
  std::vector<RowIndex> numbers_;
  Batch batch_;
};

class WorkTableScan final : public Operator {
 public:
  explicit WorkTableScan(const RowSpool* const& rows) : rows_(rows) {}

  void open() override { block_ = 0; }
  const Batch* next() override {
    return block_ < rows_->blockCount() ? &cursor_.read(*rows_, block_++) : nullptr;
  }
  void close() noexcept override {}

 private:
  const RowSpool* const& rows_;
  RowSpool::Cursor cursor_;
  std::size_t block_ = 0;
};

}  // namespace

OperatorPtr makeRecursive(const plan::Recursive& recursive, std::span<const Slot> output,
                          OperatorPtr anchor, OperatorPtr step, ExecutionContext& context) {
  return std::make_unique<Recursive>(recursive, output, std::move(anchor), std::move(step),
                                     context);
}

OperatorPtr makeWorkTableScan(const plan::WorkTableScan& scan, ExecutionContext& context) {
  return std::make_unique<WorkTableScan>(context.workTables[scan.id]);
}

}  // namespace bennu
