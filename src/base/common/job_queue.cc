#include "base/common/job_queue.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>

#include "base/common/threads.h"

namespace bennu {

JobQueue::~JobQueue() {
  {
    const std::scoped_lock lock(mutex_);
    isStopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void JobQueue::raiseLimit(int threads) { limit_ = std::max<int>(limit_, threads); }

std::size_t JobQueue::size() const {
  const std::scoped_lock lock(mutex_);
  return jobs_.size();
}

void JobQueue::add(Job job) {
  std::unique_lock lock(mutex_);
  if (idle_ <= jobs_.size() && std::ssize(threads_) < std::max(limit(), 1)) {
    // The room is made first, because a running thread must not be dropped.
    threads_.reserve(threads_.size() + 1);
    try {
      threads_.push_back(startThread(threadName_, [this] { serve(); }));
    } catch (const std::system_error&) {
      if (threads_.empty()) throw;
    }
  }
  jobs_.push_back(std::move(job));
  lock.unlock();
  wake_.notify_one();
}

int JobQueue::remove(const void* tag) {
  std::unique_lock lock(mutex_);
  const auto tagged =
      std::ranges::stable_partition(jobs_, [&](const Job& job) { return job.tag != tag; });
  const std::vector<Job> removed(tagged.begin(), tagged.end());
  jobs_.erase(tagged.begin(), tagged.end());
  lock.unlock();
  for (const Job& job : removed) {
    if (job.abandon) job.abandon();
  }
  return static_cast<int>(removed.size());
}

void JobQueue::forEach(std::size_t count, std::size_t width,
                       const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto takeTurns = [&] {
    const absl::Cleanup stopOthers = [&] { next = count; };
    for (std::size_t number = next++; number < count; number = next++) work(number);
  };
  std::vector<std::future<void>> helpers;
  {
    const absl::Cleanup waitForHelpers = [&] {
      for (const std::future<void>& helper : helpers) helper.wait();
    };
    helpers.reserve(width);
    while (helpers.size() + 1 < std::min(count, width)) helpers.push_back(submit(takeTurns));
    takeTurns();
  }
  for (std::future<void>& helper : helpers) helper.get();
}

void JobQueue::serve() {
  for (std::unique_lock lock(mutex_);; lock.lock()) {
    ++idle_;
    wake_.wait(lock, [&] { return isStopping_ || !jobs_.empty(); });
    --idle_;
    if (jobs_.empty()) return;
    const Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job.run();
  }
}

}  // namespace bennu
