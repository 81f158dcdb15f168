#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "execution/pipeline/pipeline.h"

namespace bennu {

// Gives a pipeline's units to one consumer in order, while the pool works on those just ahead.
//
// Work ahead means calling `fill` for a lane, which reads some of the lane's unit into a bounded
// buffer and returns. When the unit's turn comes, the consumer takes the buffer and reads the rest
// itself. So a slow consumer holds a bounded amount of memory, and no thread of the pool.
class ReadAhead {
 public:
  // Should return soon after isStopping().
  using Fill = std::function<void(std::size_t worker)>;

  struct Turn {
    std::size_t worker = 0;
    bool isFilled = false;
  };

  ReadAhead(Pipeline& pipeline, Fill fill);
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead();

  // Lanes are numbered below this.
  [[nodiscard]] std::size_t workerCount() const;
  // The next unit. Requires that the last one has been read to its end. Throws what `fill` threw.
  std::optional<Turn> nextTurn();

  // Waits for the fills in progress, and makes ready for another run.
  void stop() noexcept;
  [[nodiscard]] bool isStopping() const;

 private:
  class Tasks;

  Pipeline& pipeline_;
  Fill fill_;
  std::shared_ptr<Tasks> tasks_;  // Null until a run deserves help.
  std::deque<std::size_t> order_;
  std::vector<std::size_t> freeWorkers_;
};

}  // namespace bennu
