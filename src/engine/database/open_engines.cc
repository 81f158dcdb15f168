#include "engine/database/open_engines.h"

#include <condition_variable>
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>

namespace bennu {
namespace {

// Returns what the openings that share an engine have in common, or nothing if this one shares with
// no other. An opening with another LocalFolder stands for another machine.
std::optional<std::string> placeOf(const Settings& settings) {
  if (settings.directory) return *settings.directory;
  if (!settings.bucket || settings.bucket->asOf) return std::nullopt;
  return settings.bucket->url + ';' + settings.bucket->localFolder.value_or("").string();
}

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
    if (!placeOf(settings)) return make(settings, /*isShared=*/false);
    const std::string place = *placeOf(settings);
    std::unique_lock lock(mutex_);
    // An entry with no engine belongs to a database that is being opened or closed.
    for (auto entry = writers_.find(place); entry != writers_.end(); entry = writers_.find(place)) {
      if (std::shared_ptr<Engine> engine = entry->second.lock()) return engine;
      changed_.wait(lock);
    }
    // A read-only engine lags behind its writer, and a new opening must see every commit so far.
    const bool isShared = !settings.session.isReadOnly;
    if (isShared) writers_[place];
    lock.unlock();
    if (!isShared) return make(settings, isShared);

    std::shared_ptr<Engine> engine;
    try {
      engine = make(settings, isShared);
    } catch (...) {
      forget(place);
      throw;
    }
    lock.lock();
    writers_[place] = engine;
    changed_.notify_all();
    return engine;
  }

 private:
  std::shared_ptr<Engine> make(const Settings& settings, bool isShared) {
    const std::optional<std::string> place = isShared ? placeOf(settings) : std::nullopt;
    std::shared_ptr<Engine> engine(new Engine(settings),
                                   [this, place](Engine* closing) { close(closing, place); });
    // This runs before the destructors of the static objects that an opening creates.
    [[maybe_unused]] static const int isWatching = std::atexit([] { instance().prepareForExit(); });
    const std::scoped_lock lock(mutex_);
    running_.insert(engine.get());
    return engine;
  }

  // An inherited engine is left alone, because its files and locks are the parent's. So is one in a
  // process that is ending: each commit is in the log, and the libraries below may be half
  // destroyed.
  void close(Engine* engine, const std::optional<std::string>& place) {
    if (engine->isInherited()) return;
    std::unique_lock lock(mutex_);
    if (isExiting_) {
      if (place) writers_[*place] = abandoned_.emplace_back(engine, [](Engine* /*kept*/) {});
      return changed_.notify_all();
    }
    running_.erase(engine);
    lock.unlock();
    delete engine;
    if (place) forget(*place);
  }

  void prepareForExit() {
    std::unique_lock lock(mutex_);
    isExiting_ = true;
    const std::set<Engine*> engines = running_;
    lock.unlock();
    for (Engine* engine : engines) engine->prepareForExit();
  }

  void forget(const std::string& place) {
    const std::scoped_lock lock(mutex_);
    writers_.erase(place);
    changed_.notify_all();
  }

  ProcessMark process_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, std::weak_ptr<Engine>> writers_;
  std::set<Engine*> running_;
  // A later static destructor may open one of these again.
  std::vector<std::shared_ptr<Engine>> abandoned_;
  bool isExiting_ = false;
};

}  // namespace

std::shared_ptr<Engine> openSharedEngine(const Settings& settings) {
  return OpenEngines::instance().open(settings);
}

}  // namespace bennu
