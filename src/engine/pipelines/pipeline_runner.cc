#include "engine/pipelines/pipeline_runner.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "engine/pipelines/kafka_library.h"
#include "engine/pipelines/pipeline_task.h"

namespace bennu {
namespace {

// The thread of one pipeline. After an error it starts again from what has been committed.
class PipelineThread {
 public:
  PipelineThread(Engine& engine, ListedPipeline pipeline)
      : engine_(engine),
        pipeline_(std::move(pipeline)),

        thread_(startThread("bennu-pipeline", [this] { run(); })) {}
  PipelineThread(const PipelineThread&) = delete;
  PipelineThread& operator=(const PipelineThread&) = delete;
  ~PipelineThread() { join(); }

  void interrupt() {
    const std::scoped_lock lock(mutex_);
    cancellation_.cancel();
    interrupted_.notify_all();
  }

  // The log callback runs on the pipeline's thread, and may stop the pipeline or end the process.
  [[nodiscard]] bool isCurrentThread() const {
    return thread_.get_id() == std::this_thread::get_id();
  }

  void join() {
    interrupt();
    if (thread_.joinable() && !isCurrentThread()) thread_.join();
  }

  [[nodiscard]] PipelineStatus status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
  }

 private:
  void run() {
    constexpr std::chrono::milliseconds shortestPause(100);
    constexpr std::chrono::milliseconds longestPause(5000);
    for (std::chrono::milliseconds pause = shortestPause; attempt();
         pause = std::min(2 * pause, longestPause)) {
      std::unique_lock lock(mutex_);
      if (std::exchange(hasRun_, false)) pause = shortestPause;
      if (interrupted_.wait_for(lock, pause, [&] { return cancellation_.flag()->load(); })) return;
    }
  }

  // Returns whether to try again.
  bool attempt() try {
    PipelineTask task(engine_, pipeline_, cancellation_,
                      [this](const PipelineStatus& status) { report(status); });
    (pipeline_.table->is<StreamDefinition>() ? publishStream : consumeTopic)(task);
    return false;
  } catch (const std::exception& error) {
    const auto* known = dynamic_cast<const SQLException*>(&error);
    if (known && hasCode(*known, ErrorCode::Cancelled)) return false;
    const bool isFinal = known && (hasCode(*known, ErrorCode::HistoryGone) ||
                                   hasCode(*known, ErrorCode::LimitExceeded) ||
                                   hasCode(*known, ErrorCode::TakenOver));
    report({isFinal ? PipelineStatus::State::Failed : PipelineStatus::State::Waiting, status().lag,
            known ? std::string(known->getReason()) : error.what()});
    return !isFinal;
  }

  void report(const PipelineStatus& status) {
    std::unique_lock lock(mutex_);
    const bool isNewTrouble = !status.error.empty() && status.state != status_.state;
    hasRun_ |= status.state == PipelineStatus::State::Running;
    status_ = status;
    lock.unlock();
    if (isNewTrouble)
      engine_.monitor().logFailure("The pipeline " + quoteIfNeeded(pipeline_.definition->name),
                                   std::runtime_error(status.error));
  }

  Engine& engine_;
  ListedPipeline pipeline_;

  Cancellation cancellation_;
  mutable std::mutex mutex_;
  std::condition_variable interrupted_;
  PipelineStatus status_;
  bool hasRun_ = false;
  std::thread thread_;
};

class PipelineRunner final : public PipelineHost {
 public:
  explicit PipelineRunner(Engine& engine) : engine_(engine) {}
  PipelineRunner(const PipelineRunner&) = delete;
  PipelineRunner& operator=(const PipelineRunner&) = delete;
  ~PipelineRunner() override { stop(); }

  void refresh() override { follow(0); }
  void restart(PipelineId pipeline) override { follow(pipeline); }

  void stop() override {
    const std::scoped_lock changing(changeMutex_);
    isStopped_ = true;
    for (const auto& [id, thread] : threads_) thread->interrupt();
    for (const auto& [id, thread] : threads_) thread->join();
    for (const std::unique_ptr<PipelineThread>& thread : ending_) thread->join();
  }

  [[nodiscard]] std::optional<PipelineStatus> statusOf(PipelineId pipeline) const override {
    const std::scoped_lock lock(threadsMutex_);
    const auto found = threads_.find(pipeline);
    return found == threads_.end() ? std::nullopt : std::optional(found->second->status());
  }

 private:
  // `restarted` is zero if no pipeline is to start afresh.
  void follow(PipelineId restarted) {
    if (engine_.isReadOnly()) return;
    const std::scoped_lock changing(changeMutex_);
    if (isStopped_) return;
    std::map<PipelineId, ListedPipeline> defined;
    for (const ListedPipeline& pipeline :
         listPipelines(engine_.catalogManager().current()->catalog))
      defined[pipeline.definition->id] = pipeline;

    for (auto running = threads_.begin(); running != threads_.end();) {
      const auto found = defined.find(running->first);
      if (found != defined.end() && !found->second.definition->isPaused &&
          running->first != restarted) {
        ++running;
        continue;
      }
      running->second->join();
      const std::scoped_lock lock(threadsMutex_);
      if (running->second->isCurrentThread()) ending_.push_back(std::move(running->second));
      running = threads_.erase(running);
    }
    for (const auto& [id, pipeline] : defined) {
      if (pipeline.definition->isPaused || threads_.contains(id) || !kafka::isInstalled()) continue;
      const std::scoped_lock lock(threadsMutex_);
      threads_.emplace(id, std::make_unique<PipelineThread>(engine_, pipeline));
    }
    Storage& storage = engine_.catalogManager().storage();
    for (const PipelineId id : pipelinesWithRecords(storage.metadata())) {
      if (!defined.contains(id)) removePipelineRecords(storage, id);
    }
  }

  Engine& engine_;
  // The first mutex is held for the whole of a change, and the second only while the map changes or
  // is read by others.
  std::mutex changeMutex_;
  mutable std::mutex threadsMutex_;
  std::map<PipelineId, std::unique_ptr<PipelineThread>> threads_;
  std::vector<std::unique_ptr<PipelineThread>> ending_;  // These have stopped themselves.
  bool isStopped_ = false;
};

}  // namespace

std::unique_ptr<PipelineHost> makePipelineRunner(Engine& engine) {
  return std::make_unique<PipelineRunner>(engine);
}

}  // namespace bennu
