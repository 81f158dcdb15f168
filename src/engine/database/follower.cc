#include "engine/database/follower.h"

#include <utility>

#include "base/common/threads.h"
#include "storage/bucket/volume.h"

namespace bennu {

Follower::Follower(StorageOptions options, CatalogManager& catalogManager, Monitor& monitor)
    : options_(std::move(options)), catalogManager_(catalogManager), monitor_(monitor) {
  options_.sharesCacheWith = &catalogManager.storage();
  publish(std::make_shared<Storage>(options_));
  thread_ = startThread("bennu-follow", [this] { run(); });
}

void Follower::stop() {
  {
    const std::scoped_lock lock(mutex_);
    isStopping_ = true;
  }
  wake_.notify_all();
  if (options_.volume) options_.volume->directory().bucket().stopRetrying();
  // The log callback runs on that thread, and may end the process.
  if (thread_.joinable() && thread_.get_id() != std::this_thread::get_id()) thread_.join();
}

void Follower::run() {
  constexpr std::chrono::milliseconds interval(250);
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, interval, [&] { return isStopping_; })) {
    lock.unlock();
    try {
      refresh();
    } catch (const std::exception& error) {
      monitor_.logFailure("Following the writer", error);
    }
    lock.lock();
  }
}

void Follower::refresh() {
  // The spare keeps the writer's old files alive, so it is not kept once the writer is quiet.
  constexpr std::chrono::seconds spareLifetime(2);
  const Clock::time_point started = Clock::now();
  reclaim();
  if (started - changedAt_ > spareLifetime) spare_ = nullptr;
  if (options_.volume) options_.volume->poll();

  // Each state has memtables and open files of its own, so the database rather falls behind than
  // have many.
  constexpr std::size_t maxStates = 8;
  if (states_.back().storage->isBehind()) {
    if (states_.size() >= maxStates) return;
    std::shared_ptr<Storage> storage = std::exchange(spare_, nullptr);
    if (storage && !storage->catchUp()) storage = nullptr;
    publish(storage ? std::move(storage) : std::make_shared<Storage>(options_));
  }
  currentAt_ = started;
}

void Follower::reclaim() {
  std::erase_if(states_, [&](const State& state) {
    const bool isUnused = state.catalogManager.use_count() == 1;
    if (isUnused) spare_ = state.storage;
    return isUnused;
  });
}

// A manager keeps its storage alive, because the last catalog version may outlive this object.
void Follower::publish(std::shared_ptr<Storage> storage) {
  const std::shared_ptr<CatalogManager> source(
      new CatalogManager(*storage, catalogManager_.expressionBinder(),
                         catalogManager_.files().chunkRows()),
      [storage](const CatalogManager* closing) { delete closing; });
  states_.push_back({std::move(storage), source});
  catalogManager_.follow(source);
  changedAt_ = Clock::now();
}

}  // namespace bennu
