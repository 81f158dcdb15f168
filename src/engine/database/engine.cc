#include "engine/database/engine.h"

#include <sched.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <map>
#include <mutex>
#include <system_error>
#include <utility>

#include "base/common/system_memory.h"
#include "engine/database/open_engines.h"
#include "sql/binder/stored_expression_binder.h"

namespace bennu {
namespace {

// The defaults are modest, because the library shares its process with an application.
// The cache and the memory limit each get this much, which leaves half for memtables, the operating
// system's cache and the host program.
std::size_t quarterOfMemory() {
  constexpr std::size_t megabyte = std::size_t{1} << 20;
  return std::max<std::size_t>(usableMemory() / 4 / megabyte, 16) * megabyte;
}

constexpr std::size_t defaultSlowMillis = 100;

// Two queries for each core keep the cores busy while some queries wait for the disk.
constexpr std::size_t queriesPerCore = 2;
constexpr std::chrono::milliseconds queryTimeSlice(4);

std::size_t usableCores() {
  cpu_set_t cores;
  if (::sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(std::thread::hardware_concurrency(), 1U);
}

std::filesystem::path canonicalPath(const std::filesystem::path& path) {
  try {
    const std::filesystem::path resolved =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path));
    return resolved.has_filename() ? resolved : resolved.parent_path();
  } catch (const std::filesystem::filesystem_error& error) {
    fail(ErrorCode::CannotOpen, "Cannot open {}: {}.", path.string(), error.code().message());
  }
}

}  // namespace

std::shared_ptr<Engine> Engine::open(const Settings& settings) {
  Settings resolved = settings;
  if (settings.directory) resolved.directory = canonicalPath(*settings.directory);
  std::shared_ptr<Engine> engine = openSharedEngine(resolved);
  engine->requireSame(settings.engine);
  return engine;
}

Engine::Engine(const Settings& settings)
    : monitor_(settings.engine.keepsMetrics.value_or(true),
               std::chrono::milliseconds(settings.engine.slowMillis.value_or(defaultSlowMillis))),
      functions_(settings.engine.functionFolder),
      storage_({.directory = settings.directory,
                .isReadOnly = settings.session.isReadOnly,
                .cacheBytes = settings.engine.cacheBytes.value_or(quarterOfMemory()),
                .threads = settings.engine.threads.value_or(usableCores()),
                .keepsCounters = monitor_.isEnabled(),
                .salvages = settings.engine.salvages,
                .ownFamilies =
                    settings.engine.ownFamilies.value_or(StorageOptions::defaultOwnFamilies)}),
      catalogManager_(storage_, bindStoredExpressions,
                      settings.engine.chunkRows.value_or(Sealer::defaultChunkRows)),
      memory_(settings.engine.memoryBytes.value_or(quarterOfMemory())),
      pool_(storage_.options().threads),
      admissionControl_(usableCores() * queriesPerCore, queryTimeSlice),
      sealer_(catalogManager_, memory_, pool_, catalogManager_.files().chunkRows()) {
  if (isReadOnly()) return;
  maintenance_.emplace(catalogManager_, sealer_, monitor_,
                       ExpirySchedule(catalogManager_, memory_, pool_));
  indexBuilder_.emplace(catalogManager_, memory_, pool_, [this](const std::exception& error) {
    monitor_.logFailure("The build of an index", error);
  });
  if (!catalogManager_.current()->stores.empty()) startMaintenance();
}

void Engine::stopBackgroundWork() {
  if (maintenance_) maintenance_->stop();
  if (indexBuilder_) indexBuilder_->stop();
}

void Engine::failInherited() {
  fail(ErrorCode::CannotOpen,
       "The database was opened before this process was forked, and belongs to the parent. Open "
       "databases after fork(), or reach this one through a server.");
}

void Engine::requireSame(const EngineSettings& settings) const {
  const auto require = [](std::string_view name, std::optional<std::size_t> asked,
                          std::size_t actual) {
    if (asked.value_or(actual) == actual) return;
    fail(ErrorCode::BadProperty,
         "The database is already open with {} = {}, which cannot become {}.", name, actual,
         *asked);
  };
  require("Threads", settings.threads, pool_.parallelism());
  require("CacheSize", settings.cacheBytes, cacheBytes());
  require("MemoryLimit", settings.memoryBytes, memory_.limit());
  require("Metrics", settings.keepsMetrics, monitor_.isEnabled());
  require("SlowMillis", settings.slowMillis, monitor_.slowTime().count());
  require("OwnFamilies", settings.ownFamilies, storage_.options().ownFamilies);
  require("ChunkRows", settings.chunkRows, sealer_.chunkRows());
  if (settings.functionFolder && settings.functionFolder != functions_.folder())
    fail(ErrorCode::BadProperty,
         "The database is already open, and only its opener can set FunctionPath.");
}

}  // namespace bennu
