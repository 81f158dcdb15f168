#include "execution/pipeline/read_ahead.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <utility>

#include "execution/pipeline/profiling.h"

namespace bennu {

// Tracks the fills of one execution. The pool may start a task after the execution is over, in
// which case the task finds nothing queued.
class ReadAhead::Tasks {
 public:
  Tasks(const Fill& fill, std::size_t workers) : fill_(fill), states_(workers) {}

  void queue(std::size_t worker) {
    const std::scoped_lock lock(mutex_);
    queued_.push_back(worker);
  }

  void runOne() {
    std::unique_lock lock(mutex_);
    if (!queued_.empty()) runFirst(lock);
  }

  // Waits for the worker's fill, and returns true. If the fill has not begun, cancels it and
  // returns false.
  bool collect(std::size_t worker) {
    std::unique_lock lock(mutex_);
    if (std::erase(queued_, worker) > 0) return false;
    while (states_[worker].isRunning) {
      queued_.empty() ? finished_.wait(lock) : runFirst(lock);
    }
    if (states_[worker].error)
      std::rethrow_exception(std::exchange(states_[worker].error, nullptr));
    return true;
  }

  void stop() {
    isStopping_ = true;
    std::unique_lock lock(mutex_);
    queued_.clear();
    finished_.wait(lock, [&] { return std::ranges::none_of(states_, &State::isRunning); });
  }

  [[nodiscard]] bool isStopping() const { return isStopping_.load(std::memory_order_relaxed); }

 private:
  struct State {
    bool isRunning = false;
    std::exception_ptr error;
  };

  void runFirst(std::unique_lock<std::mutex>& lock) {
    const std::size_t worker = queued_.front();
    queued_.pop_front();
    states_[worker].isRunning = true;
    lock.unlock();
    std::exception_ptr error;
    try {
      const ProfileTimer timer(consumer_);
      fill_(worker);
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    states_[worker] = {false, std::exchange(error, nullptr)};
    finished_.notify_all();
  }

  const Fill& fill_;
  NodeProfile* consumer_ = ProfileTimer::current();
  std::mutex mutex_;
  std::condition_variable finished_;
  std::deque<std::size_t> queued_;
  std::vector<State> states_;
  std::atomic<bool> isStopping_ = false;
};

ReadAhead::ReadAhead(Pipeline& pipeline, Fill fill) : pipeline_(pipeline), fill_(std::move(fill)) {}

ReadAhead::~ReadAhead() { stop(); }

std::size_t ReadAhead::workerCount() const { return pipeline_.context().pool.parallelism() + 2; }

std::optional<ReadAhead::Turn> ReadAhead::nextTurn() {
  if (!tasks_) {
    if (!pipeline_.shouldRunInParallel()) {
      return pipeline_.worker(0).takeMorsel() ? std::optional(Turn()) : std::nullopt;
    }
    tasks_ = std::make_shared<Tasks>(fill_, workerCount());
    pipeline_.worker(workerCount() - 1);
    for (std::size_t worker = 0; worker < workerCount(); ++worker) freeWorkers_.push_back(worker);
  }
  while (!freeWorkers_.empty() && pipeline_.worker(freeWorkers_.back()).takeMorsel()) {
    order_.push_back(freeWorkers_.back());
    freeWorkers_.pop_back();
    tasks_->queue(order_.back());
    pipeline_.context().pool.offer([tasks = tasks_] { tasks->runOne(); });
  }
  if (order_.empty()) return std::nullopt;
  const std::size_t worker = order_.front();
  order_.pop_front();
  freeWorkers_.push_back(worker);
  return Turn{worker, tasks_->collect(worker)};
}

void ReadAhead::stop() noexcept {
  if (!tasks_) return;
  tasks_->stop();
  tasks_ = nullptr;
  order_.clear();
  freeWorkers_.clear();
}

bool ReadAhead::isStopping() const { return tasks_->isStopping(); }

}  // namespace bennu
