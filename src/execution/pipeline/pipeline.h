// A source of rows with the filters and projections above it, which several threads can run.
//
// The source comes in units. Each thread has a lane: its own reader and its own copy of each step.
// A lane takes a unit, and yields that unit's batches until there are no more.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "execution/pipeline/operator.h"
#include "storage/scan/value_filter.h"

namespace bennu {

class Source {
 public:
  class Reader {
   public:
    virtual ~Reader() = default;

    // Takes the next unit, in the source's order. No two readers call this at once.
    virtual bool takeMorsel() = 0;
    // The unit's next batch, which may be empty, or null.
    virtual const Batch* read() = 0;
    virtual void stop() noexcept {}
    // For one that wraps a lane: the effort of that lane, which may have dropped most of its rows.
    [[nodiscard]] virtual std::size_t rowsExamined() const { return 0; }
  };

  virtual ~Source() = default;

  virtual void open() = 0;
  virtual void close() noexcept = 0;
  [[nodiscard]] virtual std::unique_ptr<Reader> makeReader() = 0;
  [[nodiscard]] virtual bool isParallel() const = 0;
  // Lets a scan drop the rows that `filter`, which must outlive it, turns away.
  virtual void follow(const TopNFilter& /*filter*/) {}
};

// Turns one batch into one batch, which may be empty.
class Step {
 public:
  virtual ~Step() = default;

  virtual const Batch& apply(const Batch& input) = 0;
};

using StepMaker = std::function<std::unique_ptr<Step>()>;

class Pipeline {
 public:
  class Worker {
   public:
    explicit Worker(Pipeline& pipeline);

    bool takeMorsel();
    // Null at the end of the unit. A batch may be empty, so that the caller regains control even
    // while a filter drops everything.
    const Batch* next();
    // Makes it ready for another run.
    void stop() noexcept;
    // How much it has read in this run, in rows.
    [[nodiscard]] std::size_t rowsExamined() const {
      return std::max(rowsRead_, reader_->rowsExamined());
    }

   private:
    Pipeline& pipeline_;
    std::unique_ptr<Source::Reader> reader_;
    std::vector<std::unique_ptr<Step>> steps_;
    std::size_t rowsRead_ = 0;
  };

  using Sink = std::function<void(std::size_t worker, const Batch& batch)>;

  Pipeline(ExecutionContext& context, std::unique_ptr<Source> source);
  // An operator as a source of one unit.
  Pipeline(ExecutionContext& context, OperatorPtr input);

  void addStep(StepMaker maker) { makers_.push_back(std::move(maker)); }
  [[nodiscard]] Source& source() { return *source_; }

  void open() { source_->open(); }
  void close() noexcept;

  [[nodiscard]] ExecutionContext& context() const { return context_; }
  // For the thread that owns the pipeline. Makes the lane if need be.
  Worker& worker(std::size_t index);
  // Whether lane 0 has read so much that help from other threads will repay its cost.
  [[nodiscard]] bool shouldRunInParallel() const;

  // Gives every batch to `sink`, in no order. Lanes are numbered below the pool's parallelism, and
  // calls for different ones may run at once.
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
