#include <optional>
#include <utility>
#include <vector>

#include "exec/group_table.h"
#include "exec/operators.h"

namespace bennu {
namespace {

// Each thread groups the rows that it scans, and the tables are merged at the end.
class HashAggregate final : public Operator {
 public:
  HashAggregate(const plan::Aggregate& aggregate, PipelinePtr input)
      : aggregate_(aggregate),
        input_(std::move(input)),
        context_(input_->context()),
        partials_(context_.pool.parallelism()) {}

  void open() override { input_->open(); }

  const Batch* next() override {
    if (!result_) consume();
    if (emitted_ == result_->size()) return nullptr;
    result_->emit(emitted_, result_->size(), batch_);
    emitted_ += batch_.size;
    return &batch_;
  }

  void close() noexcept override {
    for (Partial& partial : partials_) partial.groups = nullptr;
    result_ = nullptr;
    input_->close();
  }

 private:
  struct Partial {
    std::optional<GroupInputs> inputs;
    std::unique_ptr<GroupTable> groups;
  };

  void consume() {
    input_->drain([&](std::size_t lane, const Batch& batch) {
      auto& [inputs, groups] = partials_[lane];
      if (!inputs) inputs.emplace(aggregate_, context_.run);
      if (!groups) groups = std::make_unique<GroupTable>(aggregate_, context_.memory);
      groups->add(*inputs, batch);
    });
    for (auto& [inputs, groups] : partials_) {
      if (groups && (!result_ || groups->size() > result_->size())) std::swap(groups, result_);
      if (groups) result_->merge(*std::exchange(groups, nullptr));
      context_.cancellation->check();
    }
    if (!result_) result_ = std::make_unique<GroupTable>(aggregate_, context_.memory);
    emitted_ = 0;
  }

  const plan::Aggregate& aggregate_;
  PipelinePtr input_;
  ExecutionContext& context_;
  std::vector<Partial> partials_;
  std::unique_ptr<GroupTable> result_;
  std::size_t emitted_ = 0;
  Batch batch_;
};

}  // namespace

OperatorPtr makeHashAggregate(const plan::Aggregate& aggregate, PipelinePtr input) {
  return std::make_unique<HashAggregate>(aggregate, std::move(input));
}

}  // namespace bennu
