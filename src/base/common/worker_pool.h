#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace bennu {

// The threads that all of a database's statements share. A statement's own thread works too, and
// never waits for a task that has not started, so a busy pool slows a statement but cannot stall
// it.
class WorkerPool {
 public:
  // `parallelism` counts the calling thread. Threads start when they are first needed.
  explicit WorkerPool(std::size_t parallelism) : parallelism_(parallelism) {}
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  // Waits for running tasks, and drops the others.
  ~WorkerPool();

  [[nodiscard]] std::size_t parallelism() const { return parallelism_; }

  // Offers `task`, which must not throw, to the pool. It may never run.
  void offer(std::function<void()> task);

  // Calls work(0) on this thread, and work(1) to work(width - 1) on those of the pool that come
  // free before work(0) returns. So the calls must share their work, and any one must be able to
  // finish it. Returns when all have, and throws the first error.
  void share(std::size_t width, const std::function<void(std::size_t)>& work);

  // Calls work(i) once for each i below `count`, in parallel.
  void forEach(std::size_t count, const std::function<void(std::size_t)>& work);

 private:
  void serve();

  const std::size_t parallelism_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> tasks_;
  std::vector<std::thread> threads_;
  std::size_t idle_ = 0;
  bool stopping_ = false;
};

}  // namespace bennu
