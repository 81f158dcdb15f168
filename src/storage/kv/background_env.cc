#include "storage/kv/background_env.h"

#include "base/common/job_queue.h"

namespace bennu {
namespace {

class BackgroundEnv final : public rocksdb::EnvWrapper {
 public:
  using EnvWrapper::EnvWrapper;

  [[nodiscard]] const char* Name() const override { return "BackgroundEnv"; }

  void Schedule(void (*run)(void*), void* argument, Priority priority, void* tag,
                void (*abandon)(void*)) override {
    JobQueue::Job job{[=] { run(argument); }, tag};
    if (abandon) job.abandon = [=] { abandon(argument); };
    queueOf(priority).add(std::move(job));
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

  JobQueue flushes_{"bennu-flush", 0};
  JobQueue compactions_{"bennu-compact", 0};
};

}  // namespace

std::unique_ptr<rocksdb::Env> withOwnThreads(rocksdb::Env& base) {
  return std::make_unique<BackgroundEnv>(&base);
}

}  // namespace bennu
