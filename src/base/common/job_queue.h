#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <type_traits>
#include <vector>

namespace bennu {

// Runs jobs in the order of their arrival, on threads that start when they are first needed. It is
// thread-safe.
class JobQueue {
 public:
  struct Job {
    std::function<void()> run;  // It must not throw.
    const void* tag = nullptr;
    std::function<void()> abandon;  // If it is set, remove() calls it in place of `run`.
  };

  JobQueue(const char* threadName, int threadLimit)
      : threadName_(threadName), limit_(threadLimit) {}
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;
  // Waits until every job has run.
  ~JobQueue();

  [[nodiscard]] int limit() const { return limit_; }
  void raiseLimit(int threads);
  [[nodiscard]] std::size_t size() const;

  // Throws std::system_error if it has no thread and cannot start one.
  void add(Job job);
  // Removes the jobs that have this tag and have not begun, and returns their number.
  int remove(const void* tag);

  // Adds a job whose result or exception goes to the future.
  template <typename Work>
  [[nodiscard]] std::future<std::invoke_result_t<Work>> submit(Work work) {
    const auto task =
        std::make_shared<std::packaged_task<std::invoke_result_t<Work>()>>(std::move(work));
    auto result = task->get_future();
    add({[task] { (*task)(); }});
    return result;
  }

  // Calls `work` with each number below `count`, on up to `width` threads of which one is the
  // caller's. After an exception it begins no more calls, and rethrows when the others have ended.
  void forEach(std::size_t count, std::size_t width, const std::function<void(std::size_t)>& work);

 private:
  void serve();

  const char* threadName_;
  std::atomic<int> limit_;
  mutable std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Job> jobs_;
  std::vector<std::thread> threads_;
  std::size_t idle_ = 0;
  bool isStopping_ = false;
};

}  // namespace bennu
