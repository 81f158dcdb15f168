#pragma once

#include <bennu/result_set.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "interfaces/client/connection_state.h"
#include "interfaces/client/row_reader.h"

namespace bennu::detail {

// The state that a statement handle shares with its ResultSet. Executions are numbered, and a
// ResultSet is open only while its execution is the latest.
class StatementState : public std::enable_shared_from_this<StatementState> {
 public:
  enum class Expect : std::uint8_t { Anything, Rows, Count };

  explicit StatementState(std::shared_ptr<ConnectionState> connection);
  StatementState(const StatementState&) = delete;
  StatementState& operator=(const StatementState&) = delete;
  ~StatementState() { close(); }

  [[nodiscard]] bool isClosed() const { return isClosed_.load(std::memory_order_relaxed); }
  [[noreturn]] void failClosed() const;
  void close() noexcept;

  // Makes `sql` the statement to execute, with all of its parameters unset.
  void prepare(std::string_view sql);
  [[nodiscard]] const Command& command() const { return *command_; }
  [[nodiscard]] ConnectionState& connection() const { return *connection_; }
  [[nodiscard]] Command::Description describe(std::span<const TypedValue> binds) const {
    connection_->session().stopWaiting();
    return connection_->call([&] { return command_->describe(binds); });
  }

  // `index` counts from 1.
  template <typename T>
  void bind(int index, DataType type, const T& value) {
    TypedValue& bound = bindAt(index);
    bound.type = type;
    bound.value.set(value);
  }
  void bind(int index, TypedValue value) { bindAt(index) = std::move(value); }
  void bindNull(int index) { bind(index, {}); }
  void clearBinds();
  // Works like clearBinds(), but keeps the memory of the values.
  void unsetBinds() {
    unboundCount_ = binds_.size();
    std::ranges::fill(isBound_, 0);
  }
  void requireBinds() const;
  // Returns the parameter values. A parameter that has not been set is NULL.
  [[nodiscard]] std::span<const TypedValue> binds() const { return binds_; }

  void run(Expect expected);
  // Starts an execution whose result is `result`, for rows that do not come from SQL.
  void present(std::unique_ptr<Result> result);
  [[nodiscard]] const Outcome& outcome() const { return outcome_; }
  [[nodiscard]] ResultSet takeResultSet();

  void addToBatch(std::string_view sql) { batch_.push_back({.sql = std::string(sql)}); }
  void addBindsToBatch();
  std::vector<std::int64_t> runBatch();
  void clearBatch() { batch_.clear(); }

  void setTimeout(std::chrono::nanoseconds timeout) { timeout_ = timeout; }
  void cancel() { cancellation_.cancel(); }
  void setProgressCallback(ProgressCallback callback);
  [[nodiscard]] CopyStreams& streams() { return streams_; }

  [[nodiscard]] bool hasRowsOf(std::uint64_t run) const { return run == run_ && rows_.isOpen(); }
  [[nodiscard]] RowReader& rows() { return rows_; }
  [[nodiscard]] bool isConnectionClosed() const { return connection_->isClosed(); }

 private:
  // An entry has either its own SQL text, or parameter values for the prepared statement.
  struct BatchEntry {
    std::optional<std::string> sql;
    std::vector<TypedValue> binds;
  };

  void takeCommand(std::string_view sql);
  TypedValue& bindAt(int index);

  void startRun();
  void startTrace(std::shared_ptr<const std::string> sql, StatementKind kind);
  std::vector<std::int64_t> runEntries(std::span<const BatchEntry> entries);
  static void require(Expect expected, const Command& command);

  std::shared_ptr<ConnectionState> connection_;
  std::atomic<bool> isClosed_ = false;  // cancel() reads this flag from other threads.
  std::unique_ptr<Command> command_;
  std::vector<TypedValue> binds_;
  std::vector<std::uint8_t> isBound_;
  std::size_t unboundCount_ = 0;
  std::vector<BatchEntry> batch_;

  std::chrono::nanoseconds timeout_{0};
  Cancellation cancellation_;
  StatementTrace trace_;
  CopyStreams streams_;
  std::uint64_t run_ = 0;
  Outcome outcome_{.count = -1};
  std::unique_ptr<Result> presented_;
  RowReader rows_;
  bool isResultTaken_ = false;
};

}  // namespace bennu::detail
