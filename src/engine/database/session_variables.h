#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/types/postgres_text.h"
#include "engine/database/settings.h"

namespace bennu {

// The values of a session's variables, which SET changes and a rollback restores. It is
// thread-safe.
class SessionVariables {
 public:
  // What the binding of a statement depends on. The same object is kept as long as all of it stays
  // the same.
  struct Binding {
    std::shared_ptr<const postgres::Style> style;
    std::vector<std::string> searchPath;  // These are stored names.
    bool insertsAsUpsert = false;
  };

  // These are keyed by names in lower case.
  using Values = std::map<std::string, std::string, std::less<>>;

  // One version of all the variables. It is immutable.
  struct State {
    Values values;   // The variables that have been set, with their current values.
    Values lasting;  // What `values` will be once the transaction has been committed.
    std::shared_ptr<const Binding> binding;
    std::chrono::milliseconds lockTimeout{0};
    std::chrono::milliseconds statementTimeout{0};
    Isolation defaultIsolation = Isolation::ReadCommitted;
    bool defaultsToReadOnly = false;
  };
  using StatePtr = std::shared_ptr<const State>;

  enum class Scope : std::uint8_t {
    Local,      // The value lasts until the transaction ends.
    Committed,  // The value lasts if the transaction is committed.
    Session,    // The value lasts whatever becomes of the transaction.
    Initial     // RESET also returns to the value.
  };

  explicit SessionVariables(const SessionSettings& settings);

  [[nodiscard]] StatePtr state() const;

  // These two are quicker than state(), and are for the thread that starts a statement.
  [[nodiscard]] bool hasBinding(const Binding& binding) const {
    return currentBinding_ == &binding;
  }
  [[nodiscard]] std::chrono::milliseconds statementTimeout() const { return statementTimeout_; }

  [[nodiscard]] std::optional<std::string> find(std::string_view name) const;

  // Returns the value as it would be stored. An absent value stands for the initial one. Throws if
  // there is no such variable, or it cannot have the value. Any name that has a dot is that of a
  // variable.
  [[nodiscard]] std::string checked(std::string_view name,
                                    const std::optional<std::string>& value) const;
  void set(std::string_view name, const std::optional<std::string>& value, Scope scope);
  void resetAll(Scope scope);

  void commit();
  // Returns to `earlier`, or to the last commit if that is null.
  void rollBack(StatePtr earlier = nullptr) noexcept;

 private:
  [[nodiscard]] StatePtr stateWith(Values values, Values lasting) const;

  void adopt(StatePtr state) noexcept;

  std::atomic<const Binding*> currentBinding_ = nullptr;
  std::atomic<std::chrono::milliseconds> statementTimeout_ = std::chrono::milliseconds(0);
  std::string user_;
  mutable std::recursive_mutex mutex_;
  Values initial_;
  StatePtr current_;
  StatePtr committed_;
};

}  // namespace bennu
