#include "engine/database/transaction_block.h"

#include <absl/cleanup/cleanup.h>
#include <atomic>
#include <map>
#include <ranges>

#include "base/common/error.h"
#include "base/types/calendar.h"
#include "engine/database/known_variables.h"
#include "engine/database/seal_loaded.h"
#include "storage/dml/reference_checks.h"

namespace bennu {
namespace {

// The ids are unique in the process, so that one connection never accepts another's savepoint.
std::int64_t newSavepointId() {
  static std::atomic<std::int64_t> last = 0;
  return ++last;
}

}  // namespace

TransactionBlock::TransactionBlock(Engine& engine, Transaction& transaction,
                                   SessionSettings& settings, SessionVariables& variables,
                                   Activity& activity)
    : engine_(engine),
      transaction_(transaction),
      settings_(settings),
      variables_(variables),
      activity_(activity) {
  transaction.locks().setTimeout(settings.lockTimeout);
}

TransactionStatus TransactionBlock::status() const {
  if (state_ == State::Failed) return TransactionStatus::Failed;
  return state_ != State::Default || hasRunStatement_ ? TransactionStatus::Active
                                                      : TransactionStatus::Idle;
}

void TransactionBlock::requireNotFailed() const {
  if (state_ == State::Failed)
    fail(ErrorCode::TransactionFailed,
         "An error has ended the transaction's work. Go on with ROLLBACK.");
}

void TransactionBlock::setAutoCommit(bool autoCommit) {
  if (autoCommit && !settings_.autoCommit) commit(nullptr);
  settings_.autoCommit = autoCommit;
}

bool TransactionBlock::setMode(const TransactionMode& mode) {
  requireNotFailed();
  if (commitsEachStatement()) return false;
  const bool changesIsolation = mode.isolation && mode.isolation != transaction_.isolation();
  const bool allowsWrites = isReadOnly_ && !mode.isReadOnly.value_or(true);
  // Without BEGIN, queries alone do not tie a program to a transaction.
  if ((changesIsolation || allowsWrites) &&
      (transaction_.hasPending() || (hasRunStatement_ && state_ != State::Default)))
    fail(ErrorCode::TransactionInProgress,
         "The isolation level and READ WRITE can be set only before a transaction's first "
         "statement.");
  if (changesIsolation) {
    transaction_.rollback();
    transaction_.setIsolation(*mode.isolation);
  }
  isReadOnly_ = mode.isReadOnly.value_or(isReadOnly_);
  return true;
}

void TransactionBlock::setDefaultMode(const TransactionMode& mode, SessionVariables::Scope scope) {
  hasSetVariable_ = true;
  if (mode.isolation)
    variables_.set("default_transaction_isolation", nameOfLevel(*mode.isolation), scope);
  if (mode.isReadOnly)
    variables_.set("default_transaction_read_only", *mode.isReadOnly ? "on" : "off", scope);
  applyVariables();
}

void TransactionBlock::resetMode(const TransactionMode& mode) {
  const Isolation isolation = mode.isolation.value_or(transaction_.isolation());
  const bool isReadOnly = mode.isReadOnly.value_or(isReadOnly_);
  if (isolation != transaction_.isolation() || isReadOnly != isReadOnly_) {
    if (transaction_.hasPending())
      fail(ErrorCode::TransactionInProgress,
           "Commit or roll back before changing the isolation level or the access mode.");
    transaction_.rollback();
  }
  setDefaultMode(mode, SessionVariables::Scope::Session);
  transaction_.setIsolation(isolation);
  isReadOnly_ = isReadOnly;
}

SessionVariables::Scope TransactionBlock::lastingScope() const {
  return settings_.dialect == Dialect::Postgres && state_ != State::Default
             ? SessionVariables::Scope::Committed
             : SessionVariables::Scope::Session;
}

void TransactionBlock::applyVariables() {
  const SessionVariables::StatePtr variables = variables_.state();
  transaction_.locks().setTimeout(variables->lockTimeout);
  if (variables->defaultIsolation == defaultIsolation_ &&
      variables->defaultsToReadOnly == defaultsToReadOnly_)
    return;
  defaultIsolation_ = variables->defaultIsolation;
  defaultsToReadOnly_ = variables->defaultsToReadOnly;
  if (status() != TransactionStatus::Idle) return;
  transaction_.setIsolation(defaultIsolation_);
  isReadOnly_ = defaultsToReadOnly_;
}

void TransactionBlock::setVariable(std::string_view name, const std::optional<std::string>& value,
                                   bool isLocal) {
  requireNotFailed();
  if (isLocal && commitsEachStatement()) return;
  hasSetVariable_ = true;
  variables_.set(name, value, isLocal ? SessionVariables::Scope::Local : lastingScope());
  applyVariables();
}

void TransactionBlock::resetVariables() {
  requireNotFailed();
  hasSetVariable_ = true;
  variables_.resetAll(lastingScope());
  applyVariables();
}

Timestamp TransactionBlock::startTime() {
  if (settings_.asOf) return calendar::fromMillis(*settings_.asOf);
  if (const std::optional<std::int64_t> fixed = engine_.storage().options().fixedTime)
    return calendar::fromMillis(*fixed);
  if (!startTime_ || commitsEachStatement())
    startTime_ = std::chrono::floor<std::chrono::microseconds>(std::chrono::system_clock::now());
  return *startTime_;
}

void TransactionBlock::atEnd(std::function<void()> action) {
  if (commitsEachStatement() && !isInWrite_) return action();
  const std::scoped_lock lock(endMutex_);
  atEnd_ = std::move(action);
}

std::shared_ptr<const bool> TransactionBlock::watchForUndo() {
  auto isUndone = std::make_shared<bool>(false);
  std::erase_if(undoFlags_, [](const UndoFlag& flag) { return flag.isUndone.use_count() == 1; });
  if (!commitsEachStatement()) undoFlags_.push_back({savepoints_.size(), isUndone});
  return isUndone;
}

void TransactionBlock::noteUndoneFrom(std::size_t depth) noexcept {
  for (; !undoFlags_.empty() && undoFlags_.back().depth >= depth; undoFlags_.pop_back())
    *undoFlags_.back().isUndone = true;
}

void TransactionBlock::begin(const TransactionMode& mode) {
  requireNotFailed();
  (void)startTime();
  if (commitsEachStatement()) state_ = State::Explicit;
  setMode(mode);
  if (state_ == State::Default)
    hasRunStatement_ = transaction_.hasPending() || transaction_.hasSnapshot();
  state_ = State::Explicit;
}

void TransactionBlock::rollback() noexcept {
  transaction_.rollback();
  if (std::exchange(hasSetVariable_, false)) {
    variables_.rollBack();
    applyVariables();
  }
  transaction_.setIsolation(defaultIsolation_);
  noteUndoneFrom(0);
  if (atEnd_) std::exchange(atEnd_, nullptr)();
  startTime_.reset();
  ++number_;
  state_ = State::Default;
  isReadOnly_ = defaultsToReadOnly_;
  hasRunStatement_ = hasRunWrite_ = hasConflicted_ = hasGroupWritten_ = false;
  savepoints_.clear();
}

void TransactionBlock::commit(const Cancellation* cancellation) {
  if (state_ == State::Failed) return rollback();
  // A commit that fails ends the transaction too.
  state_ = State::Default;
  guarded(cancellation, [&] {
    absl::Cleanup end = [&] { rollback(); };
    const CommitOutcome outcome = commitPending();
    if (hasSetVariable_) variables_.commit();
    undoFlags_.clear();
    const bool isWrite = hasRunWrite_;
    std::move(end).Invoke();
    afterCommit(outcome, isWrite);
  });
}

CommitOutcome TransactionBlock::commitPending() {
  runDeferredChecks(transaction_, /*isCommit=*/true);
  CommitOutcome outcome = bennu::commit(transaction_, settings_.durability);
  activity_.counters().commits.add(outcome.hasWritten);
  return outcome;
}

// A write that changes nothing waits for the bucket too. It may be the second attempt at a commit
// that is in doubt, and have found its rows there.
void TransactionBlock::afterCommit(const CommitOutcome& outcome, bool isWrite) {
  engine_.startMaintenance();
  for (const TableId table : outcome.loadedTables)
    sealLoaded(engine_, table, transaction_.cancellation());
  for (const std::function<void()>& action : outcome.actions) action();
  if (isWrite)
    engine_.storage().awaitDurability(outcome.mayBeLost ? Durability::Process
                                                        : settings_.durability);
}

void TransactionBlock::requireSavepoints() const {
  if (settings_.autoCommit && state_ != State::Explicit && state_ != State::Failed)
    fail(ErrorCode::NoTransaction,
         "A savepoint needs a transaction. Run BEGIN first, or turn autocommit off.");
  // A client that unwinds its savepoints after a conflict must still learn that it should try
  // again.
  if (hasConflicted_)
    fail(ErrorCode::Conflict,
         "A conflict has rolled the whole transaction back. End it with ROLLBACK, and run it "
         "again.");
}

std::int64_t TransactionBlock::addSavepoint(std::string name) {
  requireNotFailed();
  requireSavepoints();
  savepoints_.push_back({newSavepointId(), std::move(name), variables_.state()});
  transaction_.addSavepoint();
  hasRunStatement_ = true;
  return savepoints_.back().id;
}

std::int64_t TransactionBlock::savepointNamed(const std::string& name) const {
  requireSavepoints();
  for (const NamedSavepoint& savepoint : std::views::reverse(savepoints_)) {
    if (savepoint.name == name) return savepoint.id;
  }
  fail(ErrorCode::SavepointNotFound, "There is no savepoint {}.", quoteIfNeeded(name));
}

std::size_t TransactionBlock::depthOf(std::int64_t savepoint) const {
  requireSavepoints();
  const auto found = std::ranges::lower_bound(savepoints_, savepoint, {}, &NamedSavepoint::id);
  if (found == savepoints_.end() || found->id != savepoint)
    fail(ErrorCode::SavepointNotFound,
         "The savepoint has been released, or its transaction has ended.");
  return found - savepoints_.begin() + 1;
}

void TransactionBlock::rollBackTo(std::int64_t savepoint) {
  const std::size_t depth = depthOf(savepoint);
  savepoints_.resize(depth);
  transaction_.rollBackTo(depth);
  noteUndoneFrom(depth);
  if (settings_.dialect == Dialect::Postgres) variables_.rollBack(savepoints_.back().variables);
  applyVariables();
  if (state_ == State::Failed) state_ = State::Explicit;
}

void TransactionBlock::release(std::int64_t savepoint) {
  const std::size_t depth = depthOf(savepoint);
  requireNotFailed();
  savepoints_.resize(depth - 1);
  transaction_.release(depth);
  for (UndoFlag& flag : undoFlags_) flag.depth = std::min(flag.depth, depth - 1);
}

void TransactionBlock::beginGroup() {
  isInGroup_ = true;
  if (!commitsEachStatement()) return;
  state_ = State::Group;
  startTime_.reset();
}

void TransactionBlock::endGroup() {
  isInGroup_ = hasGroupWritten_ = false;
  if (state_ == State::Group) commit(nullptr);
}

void TransactionBlock::abandonWork() {
  savepoints_.empty() ? transaction_.rollback() : transaction_.rollBackTo(savepoints_.size());
  state_ = State::Failed;
}

void TransactionBlock::failGroup() {
  if (state_ == State::Group) rollback();
  if (state_ == State::Explicit && hasGroupWritten_) abandonWork();
  noteError();
}

void TransactionBlock::noteError() {
  if (settings_.dialect != Dialect::Postgres || state_ == State::Group || isInWrite_) return;
  if (status() == TransactionStatus::Active) abandonWork();
}

void TransactionBlock::guarded(const Cancellation* cancellation, absl::FunctionRef<void()> work) {
  LockOwner& locks = transaction_.locks();
  const absl::Cleanup restore = [&, outer = locks.exchangeCancellation(cancellation)] {
    locks.exchangeCancellation(outer);
  };
  try {
    work();
  } catch (const SQLException& error) {
    if (!hasCode(error, ErrorCode::Conflict) || isInWrite_ || state_ == State::Failed) throw;
    activity_.counters().conflicts.add();
    // The rest of a statement group has been sent already, and must not run outside the
    // transaction.
    const bool staysFailed =
        (isInGroup_ || settings_.dialect == Dialect::Postgres) && state_ == State::Explicit;
    rollback();
    if (staysFailed) state_ = State::Failed;
    hasConflicted_ = staysFailed;
    throw;
  }
}

void TransactionBlock::read(const Cancellation& cancellation, absl::FunctionRef<void()> statement) {
  requireNotFailed();
  engine_.requireClaim();
  hasRunStatement_ = true;
  const absl::Cleanup finish = [&] {
    if (!commitsEachStatement() || isInWrite_) return;
    hasRunStatement_ = false;
    if (transaction_.hasState()) rollback();
  };
  guarded(&cancellation, statement);
}

// From the fourth attempt on, it locks the tables on which the earlier ones could conflict, so that
// it cannot starve. A write that is dated in the past would conflict however often it was tried.
CommitOutcome TransactionBlock::commitWithRetries(absl::FunctionRef<void()> statements) {
  constexpr int firstExclusiveAttempt = 4;
  const int lastAttempt = settings_.asOf ? firstExclusiveAttempt - 1 : 10;
  std::map<TableId, QualifiedName> tables;
  const absl::Cleanup finish = [&] {
    transaction_.noteTablesIn(nullptr);
    transaction_.discardPending();
  };
  for (int attempt = 1;; ++attempt) {
    try {
      if (attempt >= firstExclusiveAttempt) {
        for (const auto& [id, name] : tables)
          transaction_.locks().acquire(lock_keys::ofWriters(id), LockMode::Exclusive,
                                       {"the table", name});
      }
      statements();
      return commitPending();
    } catch (const SQLException& error) {
      if (!hasCode(error, ErrorCode::Conflict) || attempt == lastAttempt || !commitsEachStatement())
        throw;
      activity_.counters().conflicts.add();
      transaction_.rollback();
      transaction_.noteTablesIn(&tables);
    }
  }
}

std::int64_t TransactionBlock::write(const Cancellation& cancellation, bool isAlone,
                                     absl::FunctionRef<void()> statements) {
  requireNotFailed();
  if (isInWrite_ || !commitsEachStatement()) {
    hasRunStatement_ = hasRunWrite_ = true;
    guarded(&cancellation, statements);
    hasGroupWritten_ = isInGroup_;
    return 0;
  }
  CommitOutcome outcome;
  guarded(&cancellation, [&] {
    isInWrite_ = true;
    absl::Cleanup end = [&] {
      isInWrite_ = false;
      rollback();
    };
    outcome = commitWithRetries([&] {
      if (isAlone) transaction_.markOneStatement();
      statements();
    });
    std::move(end).Invoke();
    afterCommit(outcome);
  });
  return outcome.staleRows;
}

void TransactionBlock::define(const Cancellation& cancellation, bool onlyAdds,
                              absl::FunctionRef<void(bool isImmediate)> statement) {
  requireNotFailed();
  if (!commitsEachStatement() &&
      (!onlyAdds || state_ != State::Default || transaction_.hasPending())) {
    write(cancellation, /*isAlone=*/false,
          [&] { transaction_.runStatement([&] { statement(false); }); });
    return;
  }
  guarded(&cancellation, [&] {
    const absl::Cleanup end = [&] {
      commitsEachStatement() ? rollback() : transaction_.followOwnSchemaChange();
    };
    std::vector<TableId> filled;
    const CommitOutcome outcome = commitWithRetries([&] {
      transaction_.runStatement([&] { statement(true); });
      for (const auto& writes : transaction_.writes().tables())
        filled.push_back(writes->table().id);
    });
    transaction_.seeCommitted(filled);
    afterCommit(outcome);
  });
}

}  // namespace bennu
