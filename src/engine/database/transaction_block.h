#pragma once

#include <absl/functional/function_ref.h>
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <bennu/connection.h>
#include <memory>
#include "engine/database/engine.h"
#include "engine/database/session_variables.h"
#include "engine/monitoring/activity.h"
#include "storage/txn/commit.h"

namespace bennu {

// The characteristics of a transaction. An absent one is left as it is.
struct TransactionMode {
  std::optional<Isolation> isolation;
  std::optional<bool> isReadOnly;
};

// The one state machine that decides when a connection's transactions begin and end. SQL, the
// public API and the server all go through it.
//
// - Default follows the end of any transaction. A statement commits by itself if autocommit is on.
// - Group is entered by beginGroup() with autocommit on, and left by endGroup(), an error or BEGIN.
// - Explicit is entered by BEGIN, and left by COMMIT, ROLLBACK or a conflict.
// - Failed is entered by an error in a statement group or, in PostgreSQL's dialect, by any error.
//   It refuses all but COMMIT and ROLLBACK.
//
// A statement that fails undoes only itself, but a conflict rolls the whole transaction back.
class TransactionBlock {
 public:
  // The references must outlive this object.
  TransactionBlock(Engine& engine, Transaction& transaction, SessionSettings& settings,
                   SessionVariables& variables, Activity& activity);

  [[nodiscard]] TransactionStatus status() const;
  void requireNotFailed() const;
  [[nodiscard]] bool isReadOnly() const { return isReadOnly_; }

  [[nodiscard]] bool commitsEachStatement() const {
    return settings_.autoCommit && state_ == State::Default;
  }
  void setAutoCommit(bool autoCommit);
  // Sets the mode of the current transaction. Returns false if there is none for it to apply to.
  bool setMode(const TransactionMode& mode);
  // Sets the mode of later transactions, and of the current one if it has not begun.
  void setDefaultMode(const TransactionMode& mode) { setDefaultMode(mode, lastingScope()); }
  // Sets both modes. Throws TransactionInProgress if that is a change and anything is pending.
  void resetMode(const TransactionMode& mode);
  [[nodiscard]] TransactionMode defaultMode() const {
    return {defaultIsolation_, defaultsToReadOnly_};
  }

  // With `isLocal`, the value lasts only until the transaction ends. In PostgreSQL's dialect, a
  // rollback undoes any change.
  void setVariable(std::string_view name, const std::optional<std::string>& value, bool isLocal);
  void resetVariables();

  // Returns when the transaction began. Each transaction has a number of its own.
  [[nodiscard]] Timestamp startTime();
  [[nodiscard]] std::uint64_t number() const { return number_; }

  // Has `action`, which must not throw, called when the transaction ends. It replaces any earlier
  // action.
  void atEnd(std::function<void()> action);
  // Returns a flag that is set if the transaction is rolled back to before this moment.
  [[nodiscard]] std::shared_ptr<const bool> watchForUndo();

  // In PostgreSQL's dialect, this ends the work of the transaction in which an error has occurred.
  void noteError();

  void begin(const TransactionMode& mode);
  // `cancellation` may be null. A failed transaction is rolled back instead.
  void commit(const Cancellation* cancellation);
  void rollback() noexcept;

  // Returns the id of the new savepoint. Its name may be empty.
  std::int64_t addSavepoint(std::string name);
  // Returns the id of the innermost savepoint that has this name.
  [[nodiscard]] std::int64_t savepointNamed(const std::string& name) const;
  void rollBackTo(std::int64_t savepoint);
  void release(std::int64_t savepoint);

  // These implement the functions of Connection that have similar names.
  void beginGroup();
  void endGroup();
  void failGroup();

  // Each of the next three functions runs a statement, whose waits `cancellation` can end.

  // Calls `statement`, which changes no row and no definition.
  void read(const Cancellation& cancellation, absl::FunctionRef<void()> statement);
  // Calls `statements`, which executes one or more writes. With autocommit they form one
  // transaction, which is committed here and retried after a conflict. `isAlone` says that there is
  // only one, which allows a bulk commit. Returns the number of rows that a bulk commit discarded
  // for their ROW_TS.
  std::int64_t write(const Cancellation& cancellation, bool isAlone,
                     absl::FunctionRef<void()> statements);
  // Calls `statement`, which executes DDL, and tells it whether it will be committed at once. That
  // is so with autocommit, and also if it only adds something while there is no BEGIN and nothing
  // is pending.
  void define(const Cancellation& cancellation, bool onlyAdds,
              absl::FunctionRef<void(bool isImmediate)> statement);

 private:
  enum class State : std::uint8_t { Default, Group, Explicit, Failed };

  struct NamedSavepoint {
    std::int64_t id = 0;
    std::string name;
    SessionVariables::StatePtr variables;
  };

  struct UndoFlag {
    std::size_t depth = 0;  // The number of savepoints that precede the watched moment.
    std::shared_ptr<bool> isUndone;
  };

  void setDefaultMode(const TransactionMode& mode, SessionVariables::Scope scope);
  void noteUndoneFrom(std::size_t depth) noexcept;
  [[nodiscard]] SessionVariables::Scope lastingScope() const;
  void applyVariables();
  void abandonWork();
  // Returns the depth of a savepoint, or throws if there is none with this id.
  [[nodiscard]] std::size_t depthOf(std::int64_t savepoint) const;
  void requireSavepoints() const;

  // Calls `work` with `cancellation` in force, and rolls back if it throws Conflict.
  void guarded(const Cancellation* cancellation, absl::FunctionRef<void()> work);
  // Calls `statements` and commits them. After a conflict it tries again.
  CommitOutcome commitWithRetries(absl::FunctionRef<void()> statements);
  CommitOutcome commitPending();
  // `isWrite` says that the transaction has run a statement that could change something.
  void afterCommit(const CommitOutcome& outcome, bool isWrite = true);

  Engine& engine_;
  Transaction& transaction_;
  SessionSettings& settings_;
  SessionVariables& variables_;
  Activity& activity_;
  std::optional<Timestamp> startTime_;
  std::uint64_t number_ = 0;
  std::mutex endMutex_;  // A worker thread may call atEnd().
  std::function<void()> atEnd_;
  bool hasSetVariable_ = false;
  State state_ = State::Default;
  Isolation defaultIsolation_ = Isolation::ReadCommitted;
  bool defaultsToReadOnly_ = false;
  bool isReadOnly_ = false;
  bool hasRunStatement_ = false;
  bool hasRunWrite_ = false;
  bool hasConflicted_ = false;  // Whether a conflict has caused the state Failed.
  bool isInWrite_ = false;
  bool isInGroup_ = false;
  bool hasGroupWritten_ = false;
  std::vector<NamedSavepoint> savepoints_;
  std::vector<UndoFlag> undoFlags_;  // These are in the order of their depths.
};

}  // namespace bennu
