#include <vector>

#include "base/types/row_buffer.h"
#include "execution/executor/operators.h"
#include "execution/pipeline/read_ahead.h"
#include "execution/pipeline/steps.h"

namespace bennu {
namespace {

constexpr std::size_t mostBytesAhead = std::size_t{4} << 20;

class Gather final : public Operator {
 public:
  Gather(PipelinePtr input, std::span<const Slot> output)
      : input_(std::move(input)),
        types_(typesOf(output)),
        readAhead_(*input_, [this](std::size_t lane) { fill(lane); }) {}

  void open() override { input_->open(); }

  const Batch* next() override {
    while (lane_ || startTurn()) {
      if (filled_ && emitted_ < filled_->size()) {
        filled_->view(batch_, emitted_);
        emitted_ += batch_.size;
        return &batch_;
      }
      const Batch* batch = lane_->next();
      if (batch && batch->size > 0) return batch;
      if (!batch) lane_ = nullptr;
    }
    return nullptr;
  }

  void close() noexcept override {
    readAhead_.stop();
    buffers_.clear();
    lane_ = nullptr;
    input_->close();
  }

 private:
  struct Buffer {
    RowBuffer rows;
    MemoryReservation memory;
  };

  bool startTurn() {
    if (buffers_.empty() && input_->deservesHelp()) {
      for (std::size_t lane = 0; lane < readAhead_.laneCount(); ++lane) {
        buffers_.push_back({RowBuffer(types_), MemoryReservation(input_->context().memory)});
      }
    }
    const std::optional<ReadAhead::Turn> turn = readAhead_.nextTurn();
    if (!turn) return false;
    lane_ = &input_->lane(turn->lane);
    filled_ = turn->isFilled ? &buffers_[turn->lane].rows : nullptr;
    emitted_ = 0;
    return true;
  }

  void fill(std::size_t lane) {
    auto& [rows, memory] = buffers_[lane];
    rows.reset();
    while (rows.bytesUsed() < mostBytesAhead && memory.tryResize(rows.bytesHeld()) &&
           !readAhead_.isStopping()) {
      const Batch* batch = input_->lane(lane).next();
      if (!batch) return;
      if (batch->size > 0) rows.append(*batch);
    }
  }

  PipelinePtr input_;
  std::vector<DataType> types_;
  std::vector<Buffer> buffers_;
  ReadAhead readAhead_;
  Pipeline::Lane* lane_ = nullptr;
  const RowBuffer* filled_ = nullptr;
  std::size_t emitted_ = 0;
  Batch batch_;
};

}  // namespace

OperatorPtr makeGather(PipelinePtr input, std::span<const Slot> output) {
  return std::make_unique<Gather>(std::move(input), output);
}

}  // namespace bennu
