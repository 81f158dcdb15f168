#pragma once

#include <bennu/array.h>
#include <bennu/decimal.h>
#include <bennu/export.h>
#include <bennu/metadata.h>
#include <bennu/monitoring.h>
#include <bennu/result_set.h>
#include <bennu/timestamp.h>

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bennu {

// The operations that Statement and PreparedStatement have in common.
//
// In the postgres dialect, a statement that fails aborts its transaction. In Phoenix's, a
// statement that fails changes nothing, and its transaction continues. The exception is a
// conflict error (523), which rolls the transaction back.
class BENNU_API StatementBase {
 public:
  StatementBase(const StatementBase&) = delete;
  StatementBase& operator=(const StatementBase&) = delete;

  // Returns the rows of the last execute(). Throws SQLException if that execution produced no
  // result set, or if the result set has already been taken.
  ResultSet getResultSet();
  // Returns the number of rows that the last execution changed, or -1 if it was a query.
  [[nodiscard]] std::int64_t getUpdateCount() const;

  // Executes the entries that addBatch() has collected, in order, and empties the batch. Returns
  // the update count of each entry. With autocommit on, consecutive writes form one commit, so an
  // error in any of them stores none of their rows. In a transaction, the writes of the entries
  // before the failed entry stay pending.
  std::vector<std::int64_t> executeBatch();
  void clearBatch();

  // Limits the time of each execution, from its start until its last row is read. An execution that
  // takes longer throws a timeout error (6000). Zero, the default, means no limit.
  void setQueryTimeout(std::chrono::nanoseconds timeout);
  // Makes the execution in progress, if there is one, throw a cancellation error (6004). This is
  // the only method that any thread may call while the statement is in use.
  void cancel();

  // Sets a function that is called about ten times a second during an execution, on the thread that
  // is waiting for the execution. The callback may call cancel(), but must not use the connection
  // in any other way. Setting the callback closes the statement's result set.
  void setProgressCallback(ProgressCallback callback);

  // Sets the source of the data for COPY ... FROM STDIN. `read` fills the buffer with the next
  // bytes and returns their number, or zero at the end of the data. It may be called on any thread,
  // but calls never overlap. An exception from `read` fails the statement.
  void setCopyInput(std::function<std::size_t(std::span<char> buffer)> read);
  // Sets the destination for COPY ... TO STDOUT. `write` receives each piece of the output in turn.
  void setCopyOutput(std::function<void(std::string_view bytes)> write);

  // Returns warnings about what the last execution accepted but ignored, such as a table property
  // that only HBase has, or the rows that a load skipped.
  [[nodiscard]] std::vector<std::string> getWarnings() const;

  // Closes the statement and its result set. Destroying the handle without calling close() leaves
  // the result set open.
  void close() noexcept;
  [[nodiscard]] bool isClosed() const noexcept;

 protected:
  explicit StatementBase(std::shared_ptr<detail::StatementState> state) noexcept;
  StatementBase(StatementBase&& other) noexcept;
  StatementBase& operator=(StatementBase&& other) noexcept;
  ~StatementBase();

  [[nodiscard]] detail::StatementState& state() const;

 private:
  friend struct detail::Internals;

  std::shared_ptr<detail::StatementState> state_;
};

// Executes SQL text, one statement at a time. The connection caches plans by their SQL text.
class BENNU_API Statement : public StatementBase {
 public:
  explicit Statement(std::shared_ptr<detail::StatementState> state) noexcept;

  // Executes a statement that returns rows. Any other statement is rejected before it runs, with a
  // not-a-query error (1103).
  ResultSet executeQuery(std::string_view sql);
  // Executes a statement that returns no rows, and returns the number of rows that it changed. Any
  // other statement is rejected before it runs, with an is-a-query error (1104).
  std::int64_t executeUpdate(std::string_view sql);
  // Executes any statement. Returns true if the statement has a result for getResultSet().
  bool execute(std::string_view sql);
  void addBatch(std::string_view sql);
};

// A statement that is parsed and planned once, and can be executed many times. It is planned again
// automatically when the schema changes. A parameter keeps its value until it is set again or
// cleared.
//
// A parameter acts as a literal of the setter's type. A number is converted to the column's type if
// it fits, and text is parsed as a date where a date is needed.
class BENNU_API PreparedStatement : public StatementBase {
 public:
  explicit PreparedStatement(std::shared_ptr<detail::StatementState> state) noexcept;

  // These three methods behave like Statement's, and use the current parameter values.
  ResultSet executeQuery();
  std::int64_t executeUpdate();
  bool execute();
  // Adds an execution with the current parameter values to the batch.
  void addBatch();

  void setNull(int index);
  void setBoolean(int index, bool value);
  void setInt(int index, std::int32_t value);
  void setLong(int index, std::int64_t value);
  void setDouble(int index, double value);
  void setDecimal(int index, const Decimal& value);
  // Copies `value`, which must be UTF-8.
  void setString(int index, std::string_view value);
  void setBytes(int index, std::span<const std::byte> value);
  void setDate(int index, Date value);
  // Rounds `value` down to the millisecond.
  template <typename Duration>
  void setDate(int index, std::chrono::sys_time<Duration> value) {
    setDate(index, std::chrono::floor<std::chrono::milliseconds>(value));
  }
  // Also accepts any sys_time, which converts to a Timestamp.
  void setTimestamp(int index, Timestamp value);
  // Also accepts a std::vector, which converts to an Array.
  void setArray(int index, const Array& value);
  void setInterval(int index, const Interval& value);
  // `value` is the time since midnight, from zero to 24 hours.
  void setTimeOfDay(int index, std::chrono::microseconds value);
  // Calls the setter that matches T. nullptr, std::nullopt and an empty std::optional set NULL.
  template <typename T>
  void set(int index, const T& value);
  void clearParameters();

  [[nodiscard]] ParameterMetaData getParameterMetaData() const;
  // Describes the columns that an execution would return with the current parameter values. There
  // are no columns if the statement returns no rows.
  [[nodiscard]] ResultSetMetaData getMetaData() const;
};

template <typename T>
void PreparedStatement::set(int index, const T& value) {
  if constexpr (std::same_as<T, std::nullopt_t> || std::same_as<T, std::nullptr_t>) {
    setNull(index);
  } else if constexpr (detail::isOptional<T>) {
    value ? set(index, *value) : setNull(index);
  } else if constexpr (std::same_as<T, bool>) {
    setBoolean(index, value);
  } else if constexpr (std::integral<T>) {
    std::in_range<std::int64_t>(value) ? setLong(index, static_cast<std::int64_t>(value))
                                       : setDecimal(index, Decimal(Decimal::Unscaled{value}));
  } else if constexpr (std::floating_point<T>) {
    setDouble(index, static_cast<double>(value));
  } else if constexpr (std::same_as<T, Decimal>) {
    setDecimal(index, value);
  } else if constexpr (std::convertible_to<const T&, const char*>) {
    const char* text = value;
    text ? setString(index, text) : setNull(index);
  } else if constexpr (std::convertible_to<const T&, std::string_view>) {
    setString(index, value);
  } else if constexpr (std::convertible_to<const T&, std::span<const std::byte>>) {
    setBytes(index, value);
  } else if constexpr (std::convertible_to<const T&, Array>) {
    setArray(index, value);
  } else if constexpr (std::same_as<T, Interval>) {
    setInterval(index, value);
  } else if constexpr (std::convertible_to<const T&, std::chrono::microseconds>) {
    setTimeOfDay(index, value);
  } else if constexpr (std::convertible_to<const T&, Date>) {
    setDate(index, value);
  } else {
    static_assert(std::convertible_to<const T&, Timestamp>, "This type cannot be bound");
    setTimestamp(index, value);
  }
}

}  // namespace bennu
