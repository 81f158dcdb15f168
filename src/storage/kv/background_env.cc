#include "storage/kv/background_env.h"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <vector>

#include "base/common/threads.h"

namespace bennu {
namespace {

// The jobs of one priority, and the threads that run them.
class JobQueue {
 public:
  struct Job {
    void (*run)(void* argument);
    void* argument;
    void* tag;
    void (*abandon)(void* argument);
  };

  explicit JobQueue(const char* threadName) : threadName_(threadName) {}
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;

  ~JobQueue() {
    {
      const std::scoped_lock lock(mutex_);
      isStopping_ = true;
    }
    wake_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  [[nodiscard]] int limit() const { return limit_; }
  void raiseLimit(int threads) { limit_ = std::max<int>(limit_, threads); }

  [[nodiscard]] std::size_t size() const {
    const std::scoped_lock lock(mutex_);
    return jobs_.size();
  }

  void add(const Job& job) {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(job);
    if (idle_ < jobs_.size() && std::ssize(threads_) < std::max(limit(), 1))
      threads_.push_back(startThread(threadName_, [this] { serve(); }));
    wake_.notify_one();
  }

  int remove(const void* tag) {
    std::unique_lock lock(mutex_);
    const auto tagged =
        std::ranges::stable_partition(jobs_, [&](const Job& job) { return job.tag != tag; });
    const std::vector<Job> removed(tagged.begin(), tagged.end());
    jobs_.erase(tagged.begin(), tagged.end());
    lock.unlock();
    for (const Job& job : removed) {
      if (job.abandon) job.abandon(job.argument);
    }
    return static_cast<int>(removed.size());
  }

 private:
  void serve() {
    for (std::unique_lock lock(mutex_);; lock.lock()) {
      ++idle_;
      wake_.wait(lock, [&] { return isStopping_ || !jobs_.empty(); });
      --idle_;
      if (jobs_.empty()) return;
      const Job job = jobs_.front();
      jobs_.pop_front();
      lock.unlock();
      job.run(job.argument);
    }
  }

  const char* threadName_;
  std::atomic<int> limit_ = 0;
  mutable std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Job> jobs_;
  std::vector<std::thread> threads_;
  std::size_t idle_ = 0;
  bool isStopping_ = false;
};

class BackgroundEnv final : public rocksdb::EnvWrapper {
 public:
  using EnvWrapper::EnvWrapper;

  [[nodiscard]] const char* Name() const override { return "BackgroundEnv"; }

  void Schedule(void (*run)(void*), void* argument, Priority priority, void* tag,
                void (*abandon)(void*)) override {
    queueOf(priority).add({run, argument, tag, abandon});
  }
  int UnSchedule(void* tag, Priority priority) override { return queueOf(priority).remove(tag); }
  [[nodiscard]] unsigned GetThreadPoolQueueLen(Priority priority) const override {
    return static_cast<unsigned>((priority == HIGH ? flushes_ : compactions_).size());
  }

  // RocksDB uses the two other priorities only if they have threads.
  int GetBackgroundThreads(Priority priority) override {
    return priority == HIGH || priority == LOW ? queueOf(priority).limit() : 0;
  }
  void SetBackgroundThreads(int threads, Priority priority) override {
    queueOf(priority).raiseLimit(threads);
  }
  void IncBackgroundThreadsIfNeeded(int threads, Priority priority) override {
    queueOf(priority).raiseLimit(threads);
  }
  int ReserveThreads(int /*threads*/, Priority /*priority*/) override { return 0; }
  int ReleaseThreads(int /*threads*/, Priority /*priority*/) override { return 0; }

 private:
  JobQueue& queueOf(Priority priority) { return priority == HIGH ? flushes_ : compactions_; }

  JobQueue flushes_{"bennu-flush"};
  JobQueue compactions_{"bennu-compact"};
};

}  // namespace

std::unique_ptr<rocksdb::Env> withOwnThreads(rocksdb::Env& base) {
  return std::make_unique<BackgroundEnv>(&base);
}

}  // namespace bennu
