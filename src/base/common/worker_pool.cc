#include "base/common/worker_pool.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <memory>
#include <utility>

namespace bennu {
namespace {

// The state of one call of share(). A task that starts too late finds the job closed, and returns
// without touching the caller's data.
class SharedJob {
 public:
  explicit SharedJob(const std::function<void(std::size_t)>& work) : work_(&work) {}

  void run(std::size_t slot) {
    std::unique_lock lock(mutex_);
    if (closed_) return;
    ++running_;
    lock.unlock();
    std::exception_ptr error;
    try {
      (*work_)(slot);
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    if (!error_) error_ = std::move(error);
    error = nullptr;
    if (--running_ == 0) finished_.notify_all();
  }

  void finish() {
    std::unique_lock lock(mutex_);
    closed_ = true;
    finished_.wait(lock, [&] { return running_ == 0; });
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

 private:
  const std::function<void(std::size_t)>* work_;
  std::mutex mutex_;
  std::condition_variable finished_;
  std::size_t running_ = 0;
  bool closed_ = false;
  std::exception_ptr error_;
};

}  // namespace

void WorkerPool::offer(std::function<void()> task) {
  try {
    if (parallelism_ > 1) tasks_.add({std::move(task)});
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
    // No thread could be started, so the statement's own thread does the work.
  }
}

void WorkerPool::share(std::size_t width, const std::function<void(std::size_t)>& work) {
  width = std::min(width, parallelism_);
  if (width <= 1) return work(0);
  const auto job = std::make_shared<SharedJob>(work);
  for (std::size_t slot = 1; slot < width; ++slot) offer([job, slot] { job->run(slot); });
  job->run(0);
  job->finish();
}

void WorkerPool::forEach(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  share(count, [&](std::size_t /*slot*/) {
    try {
      for (std::size_t item = next++; item < count; item = next++) work(item);
    } catch (...) {
      next = count;
      throw;
    }
  });
}

}  // namespace bennu
