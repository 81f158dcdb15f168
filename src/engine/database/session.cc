#include "engine/database/session.h"

#include <absl/strings/ascii.h>
#include <algorithm>
#include <thread>
#include <utility>
#include <vector>

#include "base/schema/postgres_names.h"
#include "engine/database/known_variables.h"

namespace bennu {

namespace {

// A connection that has only what is granted to it cannot be privileged.
SessionSettings reconciled(SessionSettings settings) {
  settings.principal.isPrivileged &= settings.principal.hasDefaultPrivileges;
  return settings;
}

}  // namespace

Session::Session(std::shared_ptr<Engine> engine, SessionSettings settings)
    : engine_(std::move(engine)),
      settings_(reconciled(std::move(settings))),
      variables_(settings_),
      activity_(engine_->monitor(), settings_.tenant),
      transaction_(engine_->catalogManager(), engine_->memory(), engine_->pool()),
      block_(*engine_, transaction_, settings_, variables_, activity_) {
  if (settings_.asOf) transaction_.setAsOf(*settings_.asOf, settings_.tenant);
}

Session::~Session() {
  for (const bool ofTransaction : {false, true})
    engine_->advisoryLocks().releaseAll(*this, ofTransaction);
}

TextOrigin Session::textOrigin() const {
  return {settings_.dialect, isPostgres() ? variables_.state()->binding->style->zoneName : ""};
}

// Nothing can be created in pg_catalog, so that is the answer if the search path is empty.
std::string Session::schemaIn(const Catalog& catalog) const {
  const SessionVariables::StatePtr state = variables_.state();
  const std::vector<std::string>& path = state->binding->searchPath;
  if (path.empty()) return std::string(postgres::catalogSchema);
  const auto existing = std::ranges::find_if(path, [&](const std::string& schema) {
    return schema.empty() || catalog.schemas().contains(schema);
  });
  return isPostgres() && existing != path.end() ? *existing : path.front();
}

void Session::useSchema(const std::string& schema) {
  variables_.set("search_path", postgres::quoteIdentifier(postgres::shownSchema(schema)),
                 SessionVariables::Scope::Session);
}

BindContext Session::bindContext(const Catalog& catalog, std::vector<DataType> parameterTypes) {
  const std::shared_ptr<const SessionVariables::Binding> binding = variables_.state()->binding;
  BindContext context{.catalog = catalog,
                      .schema = schemaIn(catalog),
                      .parameterTypes = std::move(parameterTypes),
                      .tenant = settings_.tenant,
                      .asOf = settings_.asOf,
                      .sequences = &engine_->catalogManager().sequences(),
                      .currentValues = &currentValues_,
                      .userFunctions = &engine_->functions(),
                      .isReadOnly = isReadOnly(),
                      .principal = settings_.principal,
                      .session = this,
                      .dialect = settings_.dialect,
                      .style = binding->style,
                      .insertsAsUpsert = binding->insertsAsUpsert};
  if (isPostgres()) context.searchPath = binding->searchPath;
  return context;
}

void Session::requireWritable() const {
  if (settings_.isReadOnly || engine_->isReadOnly()) {
    fail(ErrorCode::ReadOnlyConnection,
         "The connection was opened with ReadOnly, and cannot write.");
  }
  if (block_.isReadOnly()) fail(ErrorCode::ReadOnlyConnection, "The transaction is read-only.");
}

std::optional<std::string> Session::findSetting(std::string_view name) const {
  const std::string key = absl::AsciiStrToLower(name);
  if (key == "transaction_isolation") return nameOfLevel(transaction_.isolation());
  if (key == "in_hot_standby") return engine_->isReadOnly() ? "on" : "off";
  if (key == "transaction_read_only") return isReadOnly() ? "on" : "off";
  return variables_.find(key);
}

std::vector<SessionAccess::Setting> Session::listSettings() const {
  std::vector<Setting> all;
  for (const KnownVariable& known : knownVariables())
    all.push_back({std::string(known.name), findSetting(known.name).value(), known.description});
  return all;
}

void Session::changeSetting(std::string_view name, std::optional<std::string> value, bool isLocal) {
  const std::string key = absl::AsciiStrToLower(name);
  if (key == "transaction_read_only") {
    block_.setMode({.isReadOnly = variables_.checked(name, value) == "on"});
  } else if (key == "transaction_isolation") {
    block_.setMode({.isolation = isolationIn(variables_.checked(name, value))});
  } else {
    block_.setVariable(name, value, isLocal);
  }
}

void Session::setInitial(std::string_view name, const std::string& value) {
  variables_.set(name, value, SessionVariables::Scope::Initial);
  changeSetting(name, value, /*isLocal=*/false);
}

void Session::resetSettings() { block_.resetVariables(); }

std::vector<SessionAccess::Prepared> Session::listPrepared() const {
  std::vector<Prepared> all;
  for (const auto& [name, statement] : namedStatements_) all.push_back({name, statement.sql});
  return all;
}

std::uint64_t Session::estimateRows(std::uint32_t table) const {
  const CatalogVersionPtr version = engine_->catalogManager().current();
  const Table* committed = version->catalog.findTable(table);
  return committed ? version->store(committed->layout).estimateRows() : 0;
}

std::uint64_t Session::estimateBytes(std::uint32_t table, std::string_view index) const {
  const CatalogVersionPtr version = engine_->catalogManager().current();
  const Table* committed = version->catalog.findTable(table);
  if (!committed || !committed->hasStore()) return 0;
  if (index.empty()) return version->store(committed->layout).estimateBytes();
  const auto found = std::ranges::find(committed->indexes, index, &Index::name);
  return found == committed->indexes.end() ? 0 : version->store(found->layout).estimateBytes();
}

// A statement that commits by itself may still be reading when it returns, so its addresses are
// kept until later ones have piled up.
void Session::beginStatement() {
  if (block_.commitsEachStatement()) rowAddresses_.forgetIfMany();
}

RowAddresses& Session::rowAddresses() {
  if (!block_.commitsEachStatement()) block_.atEnd([this] { endTransaction(); });
  return rowAddresses_;
}

RowSupplierPtr Session::findSupplier(const std::string& name) const {
  const auto found = suppliers_.find(name);
  return found == suppliers_.end() ? nullptr : found->second;
}

RowSupplierPtr Session::openFiles(const ast::FileSource& source) {
  // A statement that is only being described has no cancellation of its own.
  const Cancellation never;
  const Cancellation* running = cancellation_;
  return fileOpener(source, running ? *running : never);
}

void Session::promote() {
  if (!settings_.principal.isPrivileged || !settings_.tenant.empty())
    fail(ErrorCode::NotPrivileged, "pg_promote needs a privileged connection.");
  if (!promoteServer || !engine_->isReadOnly())
    failAs("55000", {}, ErrorCode::NotSupported, "This is not a standby server.");
  promoteServer();
}

void Session::endTransaction() {
  engine_->advisoryLocks().releaseAll(*this, /*ofTransaction=*/true);
  rowAddresses_.forget();
}

void Session::checkCancellation() const {
  if (const Cancellation* cancellation = cancellation_) cancellation->check();
}

bool Session::lock(const AdvisoryLock& lock, bool waits) {
  const std::chrono::milliseconds timeout = variables_.state()->lockTimeout;
  const bool isTaken = engine_->advisoryLocks().acquire(
      *this, lock, [&, started = std::chrono::steady_clock::now()] {
        checkCancellation();
        if (waits && timeout.count() > 0 && std::chrono::steady_clock::now() - started > timeout)
          fail(ErrorCode::LockNotAvailable, "Another session holds the advisory lock {}.",
               lock.key);
        return waits;
      });
  if (isTaken && lock.endsWithTransaction) block_.atEnd([this] { endTransaction(); });
  return isTaken;
}

bool Session::unlock(const AdvisoryLock& lock) {
  return engine_->advisoryLocks().release(*this, lock);
}

void Session::unlockAll() { engine_->advisoryLocks().releaseAll(*this, /*ofTransaction=*/false); }

void Session::sleep(std::chrono::microseconds time) {
  using Clock = std::chrono::steady_clock;
  for (const Clock::time_point end = Clock::now() + time; Clock::now() < end; checkCancellation())
    std::this_thread::sleep_until(std::min(end, Clock::now() + std::chrono::milliseconds(10)));
}

}  // namespace bennu
