#include <bennu/database.h>

#include <mutex>
#include <utility>

#include "engine/database/metrics.h"
#include "engine/ddl/user_functions.h"
#include "engine/pipelines/pipeline_runner.h"
#include "interfaces/client/connection_state.h"
#include "sql/parser/parser.h"

namespace bennu {

struct detail::DatabaseState {
  struct Opening {
    Settings settings;
    std::shared_ptr<Engine> engine;
  };

  std::mutex openingMutex;
  std::shared_ptr<const Opening> opening;
  // This is held while the handle is promoted or set up.
  std::mutex changeMutex;
  // What has been done to the engine, and must be done again to that of a promotion.
  std::vector<std::function<void(Engine&)>> functions;
  std::optional<LogCallback> logCallback;
};

namespace {

using Opening = detail::DatabaseState::Opening;

std::shared_ptr<const Opening> openingOf(const std::unique_ptr<detail::DatabaseState>& state) {
  if (!state) fail(ErrorCode::ConnectionClosed, "The database handle is closed.");
  const std::scoped_lock lock(state->openingMutex);
  state->opening->engine->requireOwnProcess();
  return state->opening;
}

std::shared_ptr<const Opening> openWith(const Settings& settings) {
  std::shared_ptr<Engine> engine = Engine::open(settings);
  engine->startPipelines(makePipelineRunner);
  return std::make_shared<const Opening>(settings, std::move(engine));
}

// Returns a lock that keeps the handle's engine as it is.
std::unique_lock<std::mutex> lockForChange(const std::unique_ptr<detail::DatabaseState>& state) {
  (void)openingOf(state);
  return std::unique_lock(state->changeMutex);
}

template <typename... Definition>
void addUserFunction(const std::unique_ptr<detail::DatabaseState>& state, std::string_view spelling,
                     Definition... definition) {
  const auto add = [name = foldName(spelling),
                    ... definition = std::move(definition)](Engine& engine) {
    requireFreeFunctionName(engine, engine.catalogManager().current()->catalog, name);
    engine.functions().add(name, definition...);
  };
  const std::unique_lock lock = lockForChange(state);
  add(*openingOf(state)->engine);
  state->functions.emplace_back(add);
}

}  // namespace

Database Database::open(std::string_view url, const Properties& properties) {
  Settings settings = Settings::fromUrl(url);
  settings.apply(properties);
  auto state = std::make_unique<detail::DatabaseState>();
  state->opening = openWith(settings);
  return Database(std::move(state));
}

Database::Database(std::unique_ptr<detail::DatabaseState> state) noexcept
    : state_(std::move(state)) {}
Database::Database(Database&& other) noexcept = default;
Database& Database::operator=(Database&& other) noexcept = default;
Database::~Database() = default;

Connection Database::connect(const Properties& properties) const {
  const std::shared_ptr<const Opening> opening = openingOf(state_);
  Settings settings = opening->settings;
  settings.apply(properties);
  opening->engine->requireSame(settings);
  return Connection(
      std::make_shared<detail::ConnectionState>(opening->engine, std::move(settings.session)));
}

void Database::addFunction(std::string_view name, detail::ScalarDefinition definition,
                           Determinism determinism) {
  addUserFunction(state_, name, std::move(definition), determinism);
}

void Database::addAggregate(std::string_view name, detail::AggregateDefinition definition) {
  addUserFunction(state_, name, std::move(definition));
}

std::string Database::getMetrics() const { return metricsText(*openingOf(state_)->engine); }

void Database::setLogCallback(LogCallback callback) {
  const std::unique_lock lock = lockForChange(state_);
  state_->logCallback = callback;
  openingOf(state_)->engine->monitor().setCallback(std::move(callback));
}

void Database::promote() {
  const std::unique_lock lock = lockForChange(state_);
  Settings settings = openingOf(state_)->settings;
  if (!settings.session.isReadOnly) return;
  if (settings.bucket ? settings.bucket->asOf.has_value() : !settings.directory)
    fail(ErrorCode::NotSupported,
         "A database that is in memory, or open as of a past time, cannot be promoted.");
  settings.session.isReadOnly = false;
  if (settings.bucket) settings.bucket->takesOver = true;
  std::shared_ptr<const Opening> promoted = openWith(settings);
  if (promoted->engine != openingOf(state_)->engine) {
    for (const auto& add : state_->functions) add(*promoted->engine);
    if (state_->logCallback) promoted->engine->monitor().setCallback(*state_->logCallback);
  }
  const std::scoped_lock openingLock(state_->openingMutex);
  state_->opening.swap(promoted);
}

void Database::close() noexcept { state_.reset(); }

Connection DriverManager::getConnection(std::string_view url, const Properties& properties) {
  return Database::open(url, properties).connect();
}

std::string_view version() noexcept { return BENNU_VERSION; }

}  // namespace bennu
