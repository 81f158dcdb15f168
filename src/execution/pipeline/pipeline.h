// A pipeline is a source of rows with the filters and projections above it. Several threads can run
// it at once.
//
// The source divides its rows into morsels. Each thread has a worker, with its own reader and its
// own copy of each step. A worker takes a morsel, and returns that morsel's batches until there are
// no more.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "base/types/batch_bytes.h"
#include "execution/pipeline/operator.h"
#include "storage/scan/value_filter.h"

namespace bennu {

class Source {
 public:
  class Reader {
   public:
    virtual ~Reader() = default;

    // Takes the next morsel in the source's order, or returns false if none is left. No two readers
    // call this at the same time.
    virtual bool takeMorsel() = 0;
    // Returns the morsel's next batch, which may be empty, or null at the end of the morsel.
    virtual const Batch* read() = 0;
    virtual void stop() noexcept {}
    // A reader that wraps a worker of another pipeline returns the number of rows that the worker
    // has read. That worker may have dropped most of them.
    [[nodiscard]] virtual std::size_t rowsExamined() const { return 0; }
  };

  virtual ~Source() = default;

  virtual void open() = 0;
  virtual void close() noexcept = 0;
  [[nodiscard]] virtual std::unique_ptr<Reader> makeReader() = 0;
  [[nodiscard]] virtual bool isParallel() const = 0;
  // Lets a scan drop the rows that `filter` rejects. The filter must outlive the source.
  virtual void setTopNFilter(const TopNFilter& /*filter*/) {}
};

// Transforms one batch into another batch, which may be empty. A step may throw Arena::LimitReached
// for a batch of several rows, and is then given fewer.
class Step {
 public:
  virtual ~Step() = default;

  virtual const Batch& apply(const Batch& input) = 0;

  [[nodiscard]] virtual std::size_t maxRows() const { return SIZE_MAX; }
};

using StepMaker = std::function<std::unique_ptr<Step>()>;

class Pipeline {
 public:
  class Worker {
   public:
    explicit Worker(Pipeline& pipeline);

    bool takeMorsel();
    // Returns the next batch, or null at the end of the morsel. A batch may be empty, so that the
    // caller regains control even while a filter drops every row. A batch has about batchBytes of
    // strings at most, unless it is one row.
    const Batch* next();
    // Resets the worker for another execution.
    void stop() noexcept;
    // Returns roughly how many rows the worker has read in this execution.
    [[nodiscard]] std::size_t rowsExamined() const {
      return std::max(rowsRead_, reader_->rowsExamined());
    }

   private:
    struct Stage {
      std::unique_ptr<Step> step;
      SliceSize sliceSize;
      Batch slice;
    };
    // Rows that have passed the first `stagesPassed` stages, and were left out of a slice.
    struct Rest {
      std::size_t stagesPassed = 0;
      Batch rows;
    };

    const Batch& apply(std::size_t stage, const Batch& input);
    // Returns the first `count` rows, which it may put in `slice`, and keeps the others for later.
    const Batch& takeSlice(const Batch& rows, std::size_t count, std::size_t stagesPassed,
                           Batch& slice);

    Pipeline& pipeline_;
    std::unique_ptr<Source::Reader> reader_;
    std::vector<Stage> stages_;
    std::vector<Rest> rests_;  // A stack. A stage gets no new rows while a later one has any left.
    Batch resumed_;
    Batch output_;
    std::size_t rowsRead_ = 0;
  };

  using Sink = std::function<void(std::size_t worker, const Batch& batch)>;

  Pipeline(ExecutionContext& context, std::unique_ptr<Source> source);
  // Uses an operator as a source that has one morsel.
  Pipeline(ExecutionContext& context, OperatorPtr input);

  void addStep(StepMaker maker) { makers_.push_back(std::move(maker)); }
  [[nodiscard]] Source& source() { return *source_; }

  void open() { source_->open(); }
  void close() noexcept;

  [[nodiscard]] ExecutionContext& context() const { return context_; }
  // Returns the worker with this index, and creates it if necessary. Only the thread that owns the
  // pipeline may call this.
  Worker& worker(std::size_t index);
  // Returns whether worker 0 has read so much that starting other threads will repay its cost.
  [[nodiscard]] bool shouldRunInParallel() const;

  // Passes every non-empty batch to `sink`, in no particular order. Worker numbers are less than
  // the pool's parallelism, and calls for different workers may run at the same time.
  void drain(const Sink& sink);

 private:
  ExecutionContext& context_;
  std::unique_ptr<Source> source_;
  std::vector<StepMaker> makers_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::mutex morselMutex_;
};

using PipelinePtr = std::unique_ptr<Pipeline>;

// Wraps an operator as a source that has one morsel, and so runs on one thread.
[[nodiscard]] std::unique_ptr<Source> makeSerialSource(OperatorPtr input);

}  // namespace bennu
