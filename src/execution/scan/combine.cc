// Computes the union of several inputs without duplicates, or the intersection of two inputs.
#include "base/types/row_set.h"
#include "execution/pipeline/steps.h"
#include "execution/scan/access_paths.h"

namespace bennu {
namespace {

using Kind = plan::Combine::Kind;

class Combine final : public Operator {
 public:
  Combine(Kind kind, std::span<const Slot> output, std::vector<OperatorPtr> inputs,
          MemoryBudget& budget)
      : kind_(kind),
        types_(typesOf(output)),
        inputs_(std::move(inputs)),
        memory_(budget),
        indexes_(output.size()) {}

  void open() override {
    for (const OperatorPtr& input : inputs_) input->open();
    seen_.emplace(types_);
    current_ = 0;
  }

  const Batch* next() override {
    while (current_ < inputs_.size()) {
      const Batch* batch = inputs_[current_]->next();
      if (!batch) {
        ++current_;

      } else if (keepWanted(*batch)) {
        return &batch_;
      }
    }
    return nullptr;
  }

  void close() noexcept override {
    for (const OperatorPtr& input : inputs_) input->close();
    seen_.reset();
    memory_.release();
  }

 private:
  // Puts the rows of `batch` that belong in the result into batch_, and returns whether there are
  // any. Relies on no input repeating a row.
  bool keepWanted(const Batch& batch) {
    const std::size_t known = seen_->size();
    const bool isLast = current_ + 1 == inputs_.size();
    numbers_.resize(batch.size);
    isLast ? seen_->find(batch.columns, numbers_) : seen_->insert(batch.columns, numbers_);
    memory_.resize(seen_->bytesHeld(), "combining indexes");

    rows_.clear();
    for (RowIndex row = 0; row < batch.size; ++row) {
      const bool wasSeen = numbers_[row] < known;
      if (kind_ == Kind::Union ? !wasSeen : wasSeen && isLast) rows_.push_back(row);
    }
    batch_.size = rows_.size();
    batch_.columns.clear();
    for (std::size_t i = 0; i < batch.columns.size(); ++i) {
      batch_.columns.push_back(batch.columns[i].select(rows_, indexes_[i]));
    }
    return !rows_.empty();
  }

  Kind kind_;
  std::vector<DataType> types_;
  std::vector<OperatorPtr> inputs_;
  std::size_t current_ = 0;
  std::optional<RowSet> seen_;
  MemoryReservation memory_;
  std::vector<RowIndex> numbers_;
  std::vector<RowIndex> rows_;
  std::vector<std::vector<RowIndex>> indexes_;
  Batch batch_;
};

}  // namespace

OperatorPtr makeCombine(const plan::Combine& combine, std::span<const Slot> output,
                        std::vector<OperatorPtr> inputs, ExecutionContext& context) {
  return std::make_unique<Combine>(combine.kind, output, std::move(inputs), context.memory);
}

}  // namespace bennu
