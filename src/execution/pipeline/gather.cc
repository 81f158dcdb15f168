#include <vector>

#include "base/types/row_buffer.h"
#include "execution/pipeline/gather.h"
#include "execution/pipeline/read_ahead.h"
#include "execution/pipeline/steps.h"

namespace bennu {
namespace {

constexpr std::size_t maxBytesAhead = std::size_t{4} << 20;

class Gather final : public Operator {
 public:
  Gather(PipelinePtr input, std::span<const Slot> output)
      : input_(std::move(input)),
        types_(typesOf(output)),
        readAhead_(*input_, [this](std::size_t worker) { fill(worker); }) {}

  void open() override { input_->open(); }

  const Batch* next() override {
    while (worker_ || startTurn()) {
      if (filled_ && emitted_ < filled_->size()) {
        filled_->view(batch_, emitted_);
        emitted_ += batch_.size;
        return &batch_;
      }
      const Batch* batch = worker_->next();
      if (batch && batch->size > 0) return batch;
      if (!batch) worker_ = nullptr;
    }
    return nullptr;
  }

  void close() noexcept override {
    readAhead_.stop();
    buffers_.clear();
    worker_ = nullptr;
    input_->close();
  }

 private:
  struct Buffer {
    RowBuffer rows;
    MemoryReservation memory;
  };

  bool startTurn() {
    if (buffers_.empty() && input_->shouldRunInParallel()) {
      for (std::size_t worker = 0; worker < readAhead_.workerCount(); ++worker) {
        buffers_.push_back({RowBuffer(types_), MemoryReservation(input_->context().memory)});
      }
    }
    const std::optional<ReadAhead::Turn> turn = readAhead_.nextTurn();
    if (!turn) return false;
    worker_ = &input_->worker(turn->worker);
    filled_ = turn->isFilled ? &buffers_[turn->worker].rows : nullptr;
    emitted_ = 0;
    return true;
  }

  void fill(std::size_t worker) {
    auto& [rows, memory] = buffers_[worker];
    rows.reset();
    while (rows.bytesUsed() < maxBytesAhead && memory.tryResize(rows.bytesHeld()) &&
           !readAhead_.isStopping()) {
      const Batch* batch = input_->worker(worker).next();
      if (!batch) return;
      if (batch->size > 0) rows.append(*batch);
    }
  }

  PipelinePtr input_;
  std::vector<DataType> types_;
  std::vector<Buffer> buffers_;
  ReadAhead readAhead_;
  Pipeline::Worker* worker_ = nullptr;
  const RowBuffer* filled_ = nullptr;
  std::size_t emitted_ = 0;
  Batch batch_;
};

}  // namespace

OperatorPtr makeGather(PipelinePtr input, std::span<const Slot> output) {
  return std::make_unique<Gather>(std::move(input), output);
}

}  // namespace bennu
