#include <optional>
#include <utility>
#include <vector>

#include "execution/aggregate/aggregates.h"
#include "execution/aggregate/group_table.h"
#include "execution/pipeline/read_ahead.h"

namespace bennu {
namespace {

constexpr std::size_t maxGroupsAhead = 65'536;

// Groups an input in which each group's rows are adjacent. Every group but the latest is complete
// and is emitted at once, so memory does not grow with the number of groups. The pool groups the
// next morsels in advance. A group that spans two morsels is combined when their tables are merged
// in order.
class StreamingAggregate final : public Operator {
 public:
  StreamingAggregate(const plan::Aggregate& aggregate, PipelinePtr input)
      : aggregate_(aggregate),
        input_(std::move(input)),
        context_(input_->context()),
        readAhead_(*input_, [this](std::size_t worker) { fill(worker); }),
        partials_(readAhead_.workerCount()) {}

  void open() override {
    input_->open();
    groups_ = makeTable();
    complete_ = emitted_ = 0;
    isAtEnd_ = false;
  }

  const Batch* next() override {
    if (emitted_ == complete_ && !isAtEnd_) completeMoreGroups();
    if (emitted_ == complete_) return nullptr;
    groups_->emit(emitted_, complete_, batch_);
    emitted_ += batch_.size;
    return &batch_;
  }

  void close() noexcept override {
    readAhead_.stop();
    for (Partial& partial : partials_) partial.groups = nullptr;
    groups_ = nullptr;
    worker_.reset();
    input_->close();
  }

 private:
  struct Partial {
    std::optional<GroupInputs> inputs;
    std::unique_ptr<GroupTable> groups;
  };

  [[nodiscard]] std::unique_ptr<GroupTable> makeTable() const {
    return std::make_unique<GroupTable>(aggregate_, context_);
  }

  void completeMoreGroups() {
    if (complete_ > 0) {
      const std::unique_ptr<GroupTable> spent = std::exchange(groups_, makeTable());
      groups_->absorb(*spent, complete_);
    }
    while (groups_->size() < 2 && !isAtEnd_) consumeMore();
    complete_ = groups_->size() - (isAtEnd_ ? 0 : 1);
    emitted_ = 0;
  }

  void consumeMore() {
    if (worker_) {
      if (!addBatch(*worker_, *groups_)) worker_.reset();
      return;
    }
    const std::optional<ReadAhead::Turn> turn = readAhead_.nextTurn();
    isAtEnd_ = !turn;
    if (turn) worker_ = turn->worker;
    if (turn && turn->isFilled)
      groups_->absorb(*std::exchange(partials_[turn->worker].groups, nullptr));
  }

  // Adds the worker's next batch to `groups`. Returns false at the end of the worker's morsel.
  bool addBatch(std::size_t worker, GroupTable& groups) {
    const Batch* batch = input_->worker(worker).next();
    std::optional<GroupInputs>& inputs = partials_[worker].inputs;
    if (!inputs) inputs.emplace(aggregate_, context_.run);
    if (batch && batch->size > 0) groups.add(*inputs, *batch);
    return batch != nullptr;
  }

  void fill(std::size_t worker) {
    GroupTable& groups = *(partials_[worker].groups = makeTable());
    const std::size_t share = context_.memory.limit() / 16 / partials_.size();
    while (groups.size() < maxGroupsAhead && groups.bytesHeld() < share &&
           !readAhead_.isStopping()) {
      if (!addBatch(worker, groups)) return;
    }
  }

  const plan::Aggregate& aggregate_;
  PipelinePtr input_;
  ExecutionContext& context_;
  ReadAhead readAhead_;
  std::vector<Partial> partials_;
  std::unique_ptr<GroupTable> groups_;
  std::optional<std::size_t> worker_;
  std::size_t complete_ = 0;
  std::size_t emitted_ = 0;
  bool isAtEnd_ = false;
  Batch batch_;
};

}  // namespace

OperatorPtr makeStreamingAggregate(const plan::Aggregate& aggregate, PipelinePtr input) {
  return std::make_unique<StreamingAggregate>(aggregate, std::move(input));
}

}  // namespace bennu
