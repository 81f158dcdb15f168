#pragma once

#include <cstddef>
#include <functional>

#include "base/common/job_queue.h"

namespace bennu {

// The thread pool that all of a database's statements share. A statement's own thread also does
// work, and never waits for a task that has not started. A busy pool can therefore slow a statement
// down, but cannot stall it.
class WorkerPool {
 public:
  // `parallelism` includes the calling thread. Threads start when they are first needed.
  explicit WorkerPool(std::size_t parallelism)
      : parallelism_(parallelism), tasks_("bennu-worker", static_cast<int>(parallelism) - 1) {}
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  // Waits for the running tasks, and discards the queued tasks.
  ~WorkerPool() { tasks_.remove(/*tag=*/nullptr); }

  [[nodiscard]] std::size_t parallelism() const { return parallelism_; }

  // Offers `task` to the pool. The task must not throw, and there is no guarantee that it runs.
  void offer(std::function<void()> task);

  // Calls work(0) on this thread, and work(1) to work(width - 1) on any pool threads that become
  // free before work(0) returns. The calls must therefore take their work from a shared source, and
  // any single call must be able to finish all of it. Waits for every call that has started, and
  // then rethrows the first exception, if any.
  void share(std::size_t width, const std::function<void(std::size_t)>& work);

  // Calls work(i) once for each i below `count`, in parallel.
  void forEach(std::size_t count, const std::function<void(std::size_t)>& work);

 private:
  const std::size_t parallelism_;
  JobQueue tasks_;
};

}  // namespace bennu
