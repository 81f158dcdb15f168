#include "execution/pipeline/pipeline.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "execution/pipeline/profiling.h"

namespace bennu {
namespace {

// Waking a thread costs about as much as reading a few hundred rows.
constexpr std::size_t rowsBeforeHelp = 4096;
// Every batch counts as at least this many rows, because a scan may have worked through a whole
// block to produce an empty batch.
constexpr std::size_t leastCostOfBatch = 64;

class OperatorSource final : public Source {
 public:
  explicit OperatorSource(OperatorPtr input) : input_(std::move(input)) {}

  void open() override {
    isTaken_ = false;
    input_->open();
  }
  void close() noexcept override { input_->close(); }
  [[nodiscard]] std::unique_ptr<Reader> makeReader() override {
    return std::make_unique<OnlyReader>(*this);
  }
  [[nodiscard]] bool isParallel() const override { return false; }

 private:
  class OnlyReader final : public Reader {
   public:
    explicit OnlyReader(OperatorSource& source) : source_(source) {}

    bool takeMorsel() override { return !std::exchange(source_.isTaken_, true); }
    const Batch* read() override { return source_.input_->next(); }

   private:
    OperatorSource& source_;
  };

  OperatorPtr input_;
  bool isTaken_ = false;
};

}  // namespace

Pipeline::Worker::Worker(Pipeline& pipeline)
    : pipeline_(pipeline), reader_(pipeline.source_->makeReader()) {
  for (const StepMaker& make : pipeline.makers_) stages_.push_back({make()});
}

bool Pipeline::Worker::takeMorsel() {
  pipeline_.context_.cancellation->check();
  const std::scoped_lock lock(pipeline_.morselMutex_);
  return reader_->takeMorsel();
}

const Batch* Pipeline::Worker::next() {
  const Batch* batch = &resumed_;
  std::size_t stage = 0;
  if (rests_.empty()) {
    batch = reader_->read();
    if (!batch) return nullptr;
    rowsRead_ += std::max(batch->size, leastCostOfBatch);
  } else {
    stage = rests_.back().stagesPassed;
    resumed_ = std::move(rests_.back().rows);
    rests_.pop_back();
  }
  pipeline_.context_.cancellation->check();
  for (; stage < stages_.size() && batch->size > 0; ++stage) batch = &apply(stage, *batch);
  if (batch->size <= 1) return batch;
  return &takeSlice(*batch, countRowsWithin(batch->columns, allRows(batch->size), batchBytes),
                    stage, output_);
}

const Batch& Pipeline::Worker::apply(std::size_t stage, const Batch& input) {
  auto& [step, sliceSize, slice] = stages_[stage];
  while (true) {
    const std::size_t count = std::min({input.size, sliceSize.rows(), step->maxRows()});
    try {
      const Batch& output = step->apply(takeSlice(input, count, stage, slice));
      sliceSize.noteSuccess();
      return output;
    } catch (const Arena::LimitReached&) {
      if (count < input.size) rests_.pop_back();
      sliceSize.shrink(count);
    }
  }
}

const Batch& Pipeline::Worker::takeSlice(const Batch& rows, std::size_t count,
                                         std::size_t stagesPassed, Batch& slice) {
  if (count == rows.size) return rows;  // NOLINT(bugprone-return-const-ref-from-parameter)
  Batch& rest = rests_.emplace_back(stagesPassed, Batch{rows.columns, rows.size - count}).rows;
  for (Vector& column : rest.columns) column = column.skip(count);
  slice = {rows.columns, count};
  return slice;
}

void Pipeline::Worker::stop() noexcept {
  reader_->stop();
  rests_.clear();
  rowsRead_ = 0;
}

Pipeline::Pipeline(ExecutionContext& context, std::unique_ptr<Source> source)
    : context_(context), source_(std::move(source)) {}

Pipeline::Pipeline(ExecutionContext& context, OperatorPtr input)
    : Pipeline(context, std::make_unique<OperatorSource>(std::move(input))) {}

void Pipeline::close() noexcept {
  // A small execution keeps its worker for the next execution. A large one frees its buffers.
  if (workers_.size() == 1 && workers_[0]->rowsExamined() < rowsBeforeHelp) {
    workers_[0]->stop();
  } else {
    workers_.clear();
  }
  source_->close();
}

Pipeline::Worker& Pipeline::worker(std::size_t index) {
  while (workers_.size() <= index) workers_.push_back(std::make_unique<Worker>(*this));
  return *workers_[index];
}

bool Pipeline::shouldRunInParallel() const {
  return !workers_.empty() && workers_[0]->rowsExamined() >= rowsBeforeHelp &&
         source_->isParallel() && context_.pool.parallelism() > 1;
}

void Pipeline::drain(const Sink& sink) {
  std::atomic<bool> hasFailed = false;
  // Returns false if the worker stopped in the middle of a morsel so that other threads can join
  // in.
  const auto run = [&](std::size_t index, bool isInMorsel, bool isAlone) {
    Worker& own = *workers_[index];
    for (; isInMorsel || own.takeMorsel(); isInMorsel = false) {
      while (const Batch* batch = own.next()) {
        if (batch->size > 0) sink(index, *batch);
        if (hasFailed.load(std::memory_order_relaxed)) return true;
        if (isAlone && shouldRunInParallel()) return false;
      }
    }
    return true;
  };
  worker(0);
  if (run(0, false, true)) return;
  const std::size_t width = context_.pool.parallelism();
  worker(width - 1);
  context_.pool.share(width, [&, consumer = ProfileTimer::current()](std::size_t index) {
    const ProfileTimer timer(consumer);
    try {
      run(index, index == 0, false);
    } catch (...) {
      hasFailed = true;
      throw;
    }
  });
}

std::unique_ptr<Source> makeSerialSource(OperatorPtr input) {
  return std::make_unique<OperatorSource>(std::move(input));
}

}  // namespace bennu
