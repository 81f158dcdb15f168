#include "engine/database/session.h"

#include <absl/cleanup/cleanup.h>

#include <utility>
#include <vector>

namespace bennu {

Session::Session(std::shared_ptr<Engine> engine, SessionSettings settings)
    : engine_(std::move(engine)),
      settings_(std::move(settings)),
      activity_(engine_->monitor(), settings_.tenant),
      transaction_(engine_->catalogManager(), engine_->locks(), engine_->memory()) {
  if (settings_.asOf) transaction_.setAsOf(*settings_.asOf, settings_.tenant);
}

BindContext Session::bindContext(const Catalog& catalog,
                                 std::vector<DataType> parameterTypes) const {
  return {.catalog = catalog,
          .schema = settings_.schema,
          .parameterTypes = std::move(parameterTypes),
          .tenant = settings_.tenant,
          .asOf = settings_.asOf,
          .sequences = &engine_->catalogManager().sequences(),
          .userFunctions = &engine_->functions(),
          .isReadOnly = settings_.isReadOnly || engine_->isReadOnly()};
}

void Session::requireWritable() const {
  if (settings_.isReadOnly || engine_->isReadOnly()) {
    fail(ErrorCode::ReadOnlyConnection,
         "The connection was opened with ReadOnly, and cannot write.");
  }
}

void Session::setAutoCommit(bool autoCommit) {
  if (autoCommit && !settings_.autoCommit) commit();
  settings_.autoCommit = autoCommit;
}

void Session::commit() {
  isInExplicitTransaction_ = false;
  commitAndCount();
}

std::int64_t Session::commitAndCount() {
  try {
    const bool writes = transaction_.hasWrites() || transaction_.isBulk();
    const std::int64_t staleRows = transaction_.commit(settings_.durability);
    activity_.counters().commits.add(writes);
    return staleRows;
  } catch (const SQLException& error) {
    activity_.counters().conflicts.add(hasCode(error, ErrorCode::Conflict));
    throw;
  }
}

void Session::rollback() noexcept {
  isInExplicitTransaction_ = false;
  transaction_.rollback();
}

std::int64_t Session::write(absl::FunctionRef<void()> statements, const Cancellation* alone) {
  if (!commitsEachStatement()) {
    statements();
    return 0;
  }
  isWriting_ = true;
  const absl::Cleanup finish = [&] {
    isWriting_ = false;
    transaction_.rollback();
  };
  constexpr int lastTry = 3;
  std::vector<TableId> tables;
  for (int attempt = 1;; ++attempt) {
    try {
      if (attempt == lastTry) transaction_.lockTablesExclusively(tables);
      if (alone) transaction_.markOneStatement();
      statements();
      const bool isBulk = transaction_.isBulk();
      if (isBulk || attempt == lastTry - 1) tables = transaction_.writtenTables();
      const std::int64_t staleRows = commitAndCount();
      if (isBulk) sealLoaded(tables.front(), *alone);
      return staleRows;
    } catch (const SQLException& error) {
      if (!hasCode(error, ErrorCode::Conflict) || attempt == lastTry) throw;
    }
  }
}

void Session::sealLoaded(TableId table, const Cancellation& cancellation) const {
  const CatalogVersionPtr version = engine_->catalogManager().current();
  const Table* loaded = version->catalog.findTable(table);
  if (!loaded) return;
  try {
    for (const RowLayout* layout : loaded->completeLayouts()) {
      Store& store = version->store(*layout);
      const std::optional<Guideposts> keySample = store.exchangeKeySample(std::nullopt);
      if (const std::uint64_t width = guidepostWidthOf(*loaded);
          keySample && width >= 8 * Store::keySampleWidth) {
        store.changedBytes() = 0;
        engine_->catalogManager().storeGuideposts(*version, *layout, keySample->thinned(width));
      }
      engine_->sealer().sealNow(version->sealTarget(*loaded, *layout), cancellation,
                                keySample ? &*keySample : nullptr);
    }
  } catch (const SQLException&) {  // NOLINT(bugprone-empty-catch)
    // The error is ignored, because guideposts and segments affect only speed.
  }
}

void Session::finishReading() noexcept {
  if (commitsEachStatement()) transaction_.rollback();
}

}  // namespace bennu
