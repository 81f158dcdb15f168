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
#include "storage/bucket/volume.h"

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

std::shared_ptr<Volume> openVolume(const Settings& settings) {
  if (!settings.bucket) return nullptr;
  BucketOptions options = *settings.bucket;
  options.isReadOnly = settings.session.isReadOnly;
  return Volume::open(options);
}

StorageOptions storageOptionsOf(const Settings& settings, std::shared_ptr<Volume> volume) {
  return {.directory = settings.directory,
          .volume = std::move(volume),
          .isReadOnly = settings.session.isReadOnly,
          .cacheBytes = settings.engine.cacheBytes.value_or(quarterOfMemory()),
          .threads = settings.engine.threads.value_or(usableCores()),
          .keepsCounters = settings.engine.keepsMetrics.value_or(true),
          .salvages = settings.engine.salvages,
          .ownFamilies = settings.engine.ownFamilies.value_or(StorageOptions::defaultOwnFamilies),
          .fixedTime = settings.bucket ? settings.bucket->asOf : std::nullopt};
}

// The files of a read-only database are opened by its follower.
StorageOptions withoutFilesIfReadOnly(StorageOptions options) {
  if (!options.isReadOnly) return options;
  options.directory.reset();
  options.volume.reset();
  return options;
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
  engine->requireSame(settings);
  return engine;
}

Engine::Engine(const Settings& settings)
    : monitor_(settings.engine.keepsMetrics.value_or(true),
               std::chrono::milliseconds(settings.engine.slowMillis.value_or(defaultSlowMillis))),
      functions_(settings.engine.functionFolder),
      volume_(openVolume(settings)),
      storage_(withoutFilesIfReadOnly(storageOptionsOf(settings, volume_))),
      catalogManager_(storage_, bindStoredExpressions,
                      settings.engine.chunkRows.value_or(Sealer::defaultChunkRows)),
      memory_(settings.engine.memoryBytes.value_or(quarterOfMemory())),
      pool_(storage_.options().threads),
      admissionControl_(usableCores() * queriesPerCore, queryTimeSlice),
      sealer_(catalogManager_, memory_, pool_, catalogManager_.files().chunkRows()) {
  if (isReadOnly() && (settings.directory || volume_))
    follower_.emplace(storageOptionsOf(settings, volume_), catalogManager_, monitor_);
  if (isReadOnly()) return;
  if (volume_)
    volume_->writer()->reportFailuresTo(std::bind_front(&Monitor::logFailure, &monitor_));
  maintenance_.emplace(catalogManager_, sealer_, monitor_,
                       ExpirySchedule(catalogManager_, memory_, pool_),
                       TierSchedule(catalogManager_, memory_, pool_));
  indexBuilder_.emplace(catalogManager_, memory_, pool_, [this](const std::exception& error) {
    monitor_.logFailure("The build of an index", error);
  });
  if (!catalogManager_.current()->stores.empty()) startMaintenance();
}

void Engine::startPipelines(std::unique_ptr<PipelineHost> (*make)(Engine&)) {
  std::call_once(pipelinesMade_, [&] {
    pipelines_ = make(*this);
    pipelines_->refresh();
  });
}

void Engine::prepareForExit() {
  if (pipelines_) pipelines_->stop();
  if (maintenance_) maintenance_->stop();
  if (indexBuilder_) indexBuilder_->stop();
  if (follower_) follower_->stop();
  storage_.prepareForExit();
}

void Engine::failInherited() {
  fail(ErrorCode::CannotOpen,
       "The database was opened before this process was forked, and belongs to the parent. Open "
       "databases after fork(), or reach this one through a server.");
}

void Engine::requireSame(const Settings& all) const {
  const EngineSettings& settings = all.engine;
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
  if (!volume_) return;
  const BucketOptions& asked = *all.bucket;
  const BucketOptions& actual = volume_->options();
  const auto differs = [](const auto& wanted, const auto& given) {
    return wanted && wanted != given;
  };
  if (differs(asked.asOf, actual.asOf) || differs(asked.localFolder, actual.localFolder) ||
      differs(asked.cacheBytes, actual.cacheBytes) || differs(asked.retention, actual.retention) ||
      (asked.timeout != actual.timeout && asked.timeout != Bucket::defaultTimeout))
    fail(ErrorCode::BadProperty,
         "The database is already open, and only its opener can set AsOf, LocalFolder, "
         "LocalCacheSize, Retention and BucketTimeout.");
}

}  // namespace bennu
