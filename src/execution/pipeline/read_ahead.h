#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "execution/pipeline/pipeline.h"

namespace bennu {

// Hands a pipeline's morsels to one consumer in order, while the pool works on the next few.
//
// The pool calls `fill` for a worker, which reads part of that worker's morsel into a bounded
// buffer and returns. When the morsel's turn comes, the consumer takes the buffer and reads the
// rest itself. A slow consumer therefore holds a bounded amount of memory, and no thread of the
// pool.
class ReadAhead {
 public:
  // A fill should return soon after isStopping() becomes true.
  using Fill = std::function<void(std::size_t worker)>;

  // The worker that holds the next morsel, and whether `fill` has run for that morsel.
  struct Turn {
    std::size_t worker = 0;
    bool isFilled = false;
  };

  ReadAhead(Pipeline& pipeline, Fill fill);
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead();

  // Worker numbers are less than this count.
  [[nodiscard]] std::size_t workerCount() const;
  // Returns the next morsel's turn, or nullopt at the end. Requires that the previous morsel has
  // been read to its end. Rethrows any exception that `fill` threw for the morsel.
  std::optional<Turn> nextTurn();

  // Waits for the fills in progress, and resets the state for another execution.
  void stop() noexcept;
  [[nodiscard]] bool isStopping() const;

 private:
  class Tasks;

  Pipeline& pipeline_;
  Fill fill_;
  std::shared_ptr<Tasks> tasks_;  // Null until the execution is large enough to run in parallel.
  std::deque<std::size_t> order_;
  std::vector<std::size_t> freeWorkers_;
};

}  // namespace bennu
