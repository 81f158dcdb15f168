#include "engine/database/open_engines.h"

#include <condition_variable>
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>

namespace bennu {
namespace {

class OpenEngines {
 public:
  // The instance is never destroyed, because a connection in a static variable could outlive it. A
  // forked child gets a new one, as another thread may have held the mutex.
  static OpenEngines& instance() {
    static std::atomic<OpenEngines*> current = new OpenEngines();
    OpenEngines* engines = current;
    if (engines->process_.isInherited()) {
      auto fresh = std::make_unique<OpenEngines>();
      if (current.compare_exchange_strong(engines, fresh.get())) engines = fresh.release();
    }
    return *engines;
  }

  std::shared_ptr<Engine> open(const Settings& settings) {
    if (!settings.directory) return make(settings, /*isShared=*/false);
    const std::filesystem::path& directory = *settings.directory;
    std::unique_lock lock(mutex_);
    // An entry with no engine belongs to a database that is being opened or closed.
    for (auto entry = writers_.find(directory); entry != writers_.end();
         entry = writers_.find(directory)) {
      if (std::shared_ptr<Engine> engine = entry->second.lock()) return engine;
      changed_.wait(lock);
    }
    // A read-only engine sees the data only as of now, so later connections must not share it.
    const bool isShared = !settings.session.isReadOnly;
    if (isShared) writers_[directory];
    lock.unlock();
    if (!isShared) return make(settings, isShared);

    std::shared_ptr<Engine> engine;
    try {
      engine = make(settings, isShared);
    } catch (...) {
      forget(directory);
      throw;
    }
    lock.lock();
    writers_[directory] = engine;
    changed_.notify_all();
    return engine;
  }

 private:
  std::shared_ptr<Engine> make(const Settings& settings, bool isShared) {
    const std::optional<std::filesystem::path> directory =
        isShared ? settings.directory : std::nullopt;
    std::shared_ptr<Engine> engine(
        new Engine(settings), [this, directory](Engine* closing) { close(closing, directory); });
    // This runs before the destructors of the static objects that an opening creates.
    [[maybe_unused]] static const int isWatching = std::atexit([] { instance().prepareForExit(); });
    const std::scoped_lock lock(mutex_);
    running_.insert(engine.get());
    return engine;
  }

  // An inherited engine is left alone, because its files and locks are the parent's. So is one in a
  // process that is ending: each commit is in the log, and the libraries below may be half
  // destroyed.
  void close(Engine* engine, const std::optional<std::filesystem::path>& directory) {
    if (engine->isInherited()) return;
    std::unique_lock lock(mutex_);
    if (isExiting_) {
      if (directory)
        writers_[*directory] = abandoned_.emplace_back(engine, [](Engine* /*kept*/) {});
      return changed_.notify_all();
    }
    running_.erase(engine);
    lock.unlock();
    delete engine;
    if (directory) forget(*directory);
  }

  void prepareForExit() {
    std::unique_lock lock(mutex_);
    isExiting_ = true;
    const std::set<Engine*> engines = running_;
    lock.unlock();
    for (Engine* engine : engines) engine->stopBackgroundWork();
  }

  void forget(const std::filesystem::path& directory) {
    const std::scoped_lock lock(mutex_);
    writers_.erase(directory);
    changed_.notify_all();
  }

  ProcessMark process_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::filesystem::path, std::weak_ptr<Engine>> writers_;
  std::set<Engine*> running_;
  std::vector<std::shared_ptr<Engine>>
      abandoned_;  // A later static destructor may open one of these again.
  bool isExiting_ = false;
};

}  // namespace

std::shared_ptr<Engine> openSharedEngine(const Settings& settings) {
  return OpenEngines::instance().open(settings);
}

}  // namespace bennu
