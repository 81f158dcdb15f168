#include <bennu/database.h>

#include <utility>

#include "engine/database/metrics.h"
#include "engine/ddl/user_functions.h"
#include "interfaces/client/connection_state.h"
#include "sql/parser/parser.h"

namespace bennu {

struct detail::DatabaseState {
  Settings settings;
  std::shared_ptr<Engine> engine;
};

namespace {

Engine& engineOf(const std::unique_ptr<detail::DatabaseState>& state) {
  if (!state) fail(ErrorCode::ConnectionClosed, "The database handle is closed.");
  state->engine->requireOwnProcess();
  return *state->engine;
}

std::string freeFunctionName(Engine& engine, std::string_view spelling) {
  std::string name = foldName(spelling);
  requireFreeFunctionName(engine, engine.catalogManager().current()->catalog, name);
  return name;
}

}  // namespace

Database Database::open(std::string_view url, const Properties& properties) {
  Settings settings = Settings::fromUrl(url);
  settings.apply(properties);
  std::shared_ptr<Engine> engine = Engine::open(settings);
  return Database(std::make_unique<detail::DatabaseState>(std::move(settings), std::move(engine)));
}

Database::Database(std::unique_ptr<detail::DatabaseState> state) noexcept
    : state_(std::move(state)) {}
Database::Database(Database&& other) noexcept = default;
Database& Database::operator=(Database&& other) noexcept = default;
Database::~Database() = default;

Connection Database::connect(const Properties& properties) const {
  const Engine& engine = engineOf(state_);
  Settings settings = state_->settings;
  settings.apply(properties);
  engine.requireSame(settings.engine);
  return Connection(
      std::make_shared<detail::ConnectionState>(state_->engine, std::move(settings.session)));
}

void Database::addFunction(std::string_view name, detail::ScalarDefinition definition,
                           Determinism determinism) {
  Engine& engine = engineOf(state_);
  engine.functions().add(freeFunctionName(engine, name), std::move(definition), determinism);
}

void Database::addAggregate(std::string_view name, detail::AggregateDefinition definition) {
  Engine& engine = engineOf(state_);
  engine.functions().add(freeFunctionName(engine, name), std::move(definition));
}

std::string Database::getMetrics() const { return metricsText(engineOf(state_)); }

void Database::setLogCallback(LogCallback callback) {
  engineOf(state_).monitor().setCallback(std::move(callback));
}

void Database::close() noexcept { state_.reset(); }

Connection DriverManager::getConnection(std::string_view url, const Properties& properties) {
  return Database::open(url, properties).connect();
}

std::string_view version() noexcept { return BENNU_VERSION; }

}  // namespace bennu
