#pragma once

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

#include "bennu/array.h"

namespace bennu {

// What Statement and PreparedStatement share.
//
// A statement that fails changes nothing, and its transaction goes on. The exception is a conflict
// (523), which rolls the transaction back.
class BENNU_API StatementBase {
 public:
  StatementBase(const StatementBase&) = delete;
  StatementBase& operator=(const StatementBase&) = delete;

  // The rows of the last execute(). They can be taken once; throws if there are none to take.
  ResultSet getResultSet();
  // The number of rows that the last run changed, or -1 if it was a query.
  [[nodiscard]] std::int64_t getUpdateCount() const;

  // Runs what addBatch() has collected, in order, and empties the batch. Returns each count.
  // With autocommit on, a run of writes is one commit, and an error leaves none of its rows. In a
  // transaction, the entries before the one that failed stay pending.
  std::vector<std::int64_t> executeBatch();
  void clearBatch();

  // Limits each run, from its start until its last row is read. Zero, the default, is no limit.
  // A run that takes longer throws error 6000.
  void setQueryTimeout(std::chrono::nanoseconds timeout);
  // Makes the run in progress, if any, throw error 6004. The one call that any thread may make.
  void cancel();

  // It is called about ten times a second while a run works, on the thread that waits for that. It
  // may call cancel(), and must not use the connection otherwise. Setting it closes the result set.
  void setProgressCallback(ProgressCallback callback);

  // For COPY ... FROM STDIN: fills a buffer with the next bytes, and returns their number, or zero
  // at the end. It is called on any thread, one at a time. What it throws fails the statement.
  void setCopyInput(std::function<std::size_t(std::span<char> buffer)> read);
  // For COPY ... TO STDOUT: takes the next bytes.
  void setCopyOutput(std::function<void(std::string_view bytes)> write);

  // What the last run accepted and ignored, such as a table property that only HBase has, or the
  // rows that a load skipped.
  [[nodiscard]] std::vector<std::string> getWarnings() const;

  // Closes the statement and its result set. Destroying the handle leaves the result set open.
  void close() noexcept;
  [[nodiscard]] bool isClosed() const noexcept;

 protected:
  explicit StatementBase(std::shared_ptr<detail::StatementState> state) noexcept;
  StatementBase(StatementBase&& other) noexcept;
  StatementBase& operator=(StatementBase&& other) noexcept;
  ~StatementBase();

  [[nodiscard]] detail::StatementState& state() const;

 private:
  std::shared_ptr<detail::StatementState> state_;
};

// Runs SQL text, one statement at a time. Plans are cached by their text.
class BENNU_API Statement : public StatementBase {
 public:
  explicit Statement(std::shared_ptr<detail::StatementState> state) noexcept;

  // Runs a statement that returns rows. Any other is refused with 1103, before it runs.
  ResultSet executeQuery(std::string_view sql);
  // Runs a statement that returns no rows, and gives the number that it changed. Any other is
  // refused with 1104, before it runs.
  std::int64_t executeUpdate(std::string_view sql);
  // Runs any statement. True if it has rows for getResultSet().
  bool execute(std::string_view sql);
  void addBatch(std::string_view sql);
};

// One statement, parsed and planned once and run many times. It plans again by itself when the
// schema changes. A bind keeps its value until it is set again or cleared.
//
// A bind acts as a literal of the setter's type: numbers convert to the column's type when they
// fit, and text is read as a date where a date is needed.
class BENNU_API PreparedStatement : public StatementBase {
 public:
  explicit PreparedStatement(std::shared_ptr<detail::StatementState> state) noexcept;

  ResultSet executeQuery();
  std::int64_t executeUpdate();
  bool execute();
  // Adds a run with the current binds to the batch.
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
  // Rounds down to the millisecond.
  template <typename Duration>
  void setDate(int index, std::chrono::sys_time<Duration> value) {
    setDate(index, std::chrono::floor<std::chrono::milliseconds>(value));
  }
  // Takes any sys_time too.
  void setTimestamp(int index, Timestamp value);
  // Takes a std::vector too.
  void setArray(int index, const Array& value);
  // Calls the setter for T. nullptr, std::nullopt and an empty std::optional are NULL.
  template <typename T>
  void set(int index, const T& value);
  void clearParameters();

  [[nodiscard]] ParameterMetaData getParameterMetaData() const;
  // The columns that a run would return with the binds that are set: none, if it returns no rows.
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
  } else if constexpr (std::convertible_to<const T&, Date>) {
    setDate(index, value);
  } else {
    static_assert(std::convertible_to<const T&, Timestamp>, "This type cannot be bound");
    setTimestamp(index, value);
  }
}

}  // namespace bennu
