#pragma once

#include <bennu/array.h>
#include <bennu/decimal.h>
#include <bennu/export.h>
#include <bennu/interval.h>
#include <bennu/metadata.h>
#include <bennu/timestamp.h>

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bennu {

namespace detail {
class StatementState;
struct Internals;

template <typename T>
inline constexpr bool isOptional = false;
template <typename T>
inline constexpr bool isOptional<std::optional<T>> = true;

template <typename T>
inline constexpr bool isSysTime = false;
template <typename Duration>
inline constexpr bool isSysTime<std::chrono::sys_time<Duration>> = true;
}  // namespace detail

// The rows of a query, which are read once, from first to last. They show the database as it was
// when the statement was executed, and later writes, commits and rollbacks do not affect them. Rows
// are streamed, so an error in computing a row is thrown by next(), and closes the result set.
//
// A result set keeps its statement alive. Executing that statement again, or closing it, closes the
// result set.
//
// A getter takes a column index, which counts from 1, or a label, which is not case-sensitive. It
// returns zero or an empty value for NULL. A numeric getter converts from any numeric type if the
// value fits, and otherwise throws SQLException.
class BENNU_API ResultSet {
 public:
  ResultSet(std::shared_ptr<detail::StatementState> statement, std::uint64_t run) noexcept;
  ResultSet(ResultSet&& other) noexcept;
  ResultSet& operator=(ResultSet&& other) noexcept;
  ResultSet(const ResultSet&) = delete;
  ResultSet& operator=(const ResultSet&) = delete;
  ~ResultSet();

  // Moves to the next row. Returns false if there are no more rows.
  bool next();
  // Returns whether the last value that a getter read was NULL.
  [[nodiscard]] bool wasNull() const;
  // Computes the first rows without moving to one, so that an error in them is thrown here. It does
  // nothing once next() has been called.
  void prefetch();
  // Returns the number of times that next() can be called before it has to compute or wait for
  // rows.
  [[nodiscard]] std::size_t getBufferedRowCount() const;

  // Returns whether a column of the current row is NULL.
  [[nodiscard]] bool isNull(int column) const;
  // Returns the index of the first column with this label. An exact match is preferred to a match
  // that differs in case. Throws SQLException if no column matches.
  [[nodiscard]] int findColumn(std::string_view label) const;
  [[nodiscard]] ResultSetMetaData getMetaData() const;
  void close() noexcept;
  [[nodiscard]] bool isClosed() const noexcept;

  // NOLINTBEGIN(modernize-use-nodiscard): a caller may read a value only to ask wasNull().
  bool getBoolean(int column) const;
  std::int32_t getInt(int column) const;
  std::int64_t getLong(int column) const;
  double getDouble(int column) const;
  Decimal getDecimal(int column) const;
  // Returns a value of any type as text. Dates are formatted like "2024-03-01 10:20:30.000", in
  // UTC, and binary data as hexadecimal digits.
  std::string getString(int column) const;
  // Returns the same text as getString(), in a view that is valid only until next() or close().
  std::string_view getStringView(int column) const;
  // Returns binary data, the 16 bytes of a UUID, or the UTF-8 bytes of text.
  std::vector<std::byte> getBytes(int column) const;
  // A TIMESTAMP is rounded down to its millisecond.
  Date getDate(int column) const;
  Timestamp getTimestamp(int column) const;
  Array getArray(int column) const;
  Interval getInterval(int column) const;
  // Returns the time since midnight of a LOCAL_TIME, which is PostgreSQL's TIME.
  std::chrono::microseconds getTimeOfDay(int column) const;

  bool getBoolean(std::string_view label) const { return getBoolean(findColumn(label)); }
  std::int32_t getInt(std::string_view label) const { return getInt(findColumn(label)); }
  std::int64_t getLong(std::string_view label) const { return getLong(findColumn(label)); }
  double getDouble(std::string_view label) const { return getDouble(findColumn(label)); }
  Decimal getDecimal(std::string_view label) const { return getDecimal(findColumn(label)); }
  std::string getString(std::string_view label) const { return getString(findColumn(label)); }
  std::string_view getStringView(std::string_view label) const {
    return getStringView(findColumn(label));
  }
  std::vector<std::byte> getBytes(std::string_view label) const {
    return getBytes(findColumn(label));
  }
  Date getDate(std::string_view label) const { return getDate(findColumn(label)); }
  Timestamp getTimestamp(std::string_view label) const { return getTimestamp(findColumn(label)); }
  Array getArray(std::string_view label) const { return getArray(findColumn(label)); }
  Interval getInterval(std::string_view label) const { return getInterval(findColumn(label)); }
  std::chrono::microseconds getTimeOfDay(std::string_view label) const {
    return getTimeOfDay(findColumn(label));
  }

  // Returns a column's value as a T. T may be any type that a getter returns, any other integer or
  // floating-point type, or any sys_time. It may also be a std::optional of such a type, which is
  // empty for NULL.
  template <typename T>
  T get(int column) const;
  template <typename T>
  T get(std::string_view label) const {
    return get<T>(findColumn(label));
  }
  // NOLINTEND(modernize-use-nodiscard)

 private:
  friend struct detail::Internals;

  [[nodiscard]] detail::StatementState& state() const;
  [[nodiscard]] std::int64_t getWhole(int column, std::int64_t lowest, std::uint64_t highest) const;
  [[nodiscard]] float getFloat(int column) const;

  std::shared_ptr<detail::StatementState> statement_;
  std::uint64_t run_;
};

template <typename T>
T ResultSet::get(int column) const {
  if constexpr (detail::isOptional<T>) {
    auto value = get<typename T::value_type>(column);
    return wasNull() ? T() : T(std::move(value));
  } else if constexpr (std::same_as<T, bool>) {
    return getBoolean(column);
  } else if constexpr (std::integral<T>) {
    using Limits = std::numeric_limits<T>;
    return static_cast<T>(getWhole(column, Limits::min(), Limits::max()));
  } else if constexpr (std::same_as<T, float>) {
    return getFloat(column);
  } else if constexpr (std::floating_point<T>) {
    return getDouble(column);
  } else if constexpr (std::same_as<T, Decimal>) {
    return getDecimal(column);
  } else if constexpr (std::same_as<T, std::string>) {
    return getString(column);
  } else if constexpr (std::same_as<T, std::string_view>) {
    return getStringView(column);
  } else if constexpr (std::same_as<T, std::vector<std::byte>>) {
    return getBytes(column);
  } else if constexpr (std::same_as<T, Array>) {
    return getArray(column);
  } else if constexpr (std::same_as<T, Interval>) {
    return getInterval(column);
  } else if constexpr (std::same_as<T, std::chrono::microseconds>) {
    return getTimeOfDay(column);
  } else if constexpr (detail::isSysTime<T>) {
    return getTimestamp(column).toSysTime<typename T::duration>();
  } else {
    static_assert(std::same_as<T, Timestamp>, "ResultSet::get cannot read this type");
    return getTimestamp(column);
  }
}

}  // namespace bennu
