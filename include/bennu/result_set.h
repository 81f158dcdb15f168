#pragma once

#include <bennu/decimal.h>
#include <bennu/export.h>
#include <bennu/metadata.h>
#include <bennu/timestamp.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bennu/array.h"

namespace bennu {

namespace detail {
class StatementState;

template <typename T>
inline constexpr bool isOptional = false;
template <typename T>
inline constexpr bool isOptional<std::optional<T>> = true;

template <typename T>
inline constexpr bool isSysTime = false;
template <typename Duration>
inline constexpr bool isSysTime<std::chrono::sys_time<Duration>> = true;
}  // namespace detail

// The rows of a query, read forwards once. They are those of the moment when the statement ran:
// later writes, commits and rollbacks change nothing. Rows stream, so an error in one of them
// comes from next(), and closes the result set.
//
// A result set keeps its statement alive. Running or closing that statement closes it.
//
// A getter takes an index from 1 or a label in any case. NULL reads as zero or empty. Numeric
// getters convert between numbers when the value fits; otherwise they throw SQLException.
class BENNU_API ResultSet {
 public:
  ResultSet(std::shared_ptr<detail::StatementState> statement, std::uint64_t run) noexcept;
  ResultSet(ResultSet&& other) noexcept;
  ResultSet& operator=(ResultSet&& other) noexcept;
  ResultSet(const ResultSet&) = delete;
  ResultSet& operator=(const ResultSet&) = delete;
  ~ResultSet();

  // Moves to the next row; false after the last one.
  bool next();
  // Whether the last value that a getter read was NULL.
  [[nodiscard]] bool wasNull() const;
  // Whether a column of the current row is NULL.
  [[nodiscard]] bool isNull(int column) const;
  // The index of the first column with this label. An exact match wins over one in another case.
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
  // Any type, as text: dates as "2024-03-01 10:20:30.000" in UTC, and bytes as hex digits.
  std::string getString(int column) const;
  // As getString, but valid only until next() or close().
  std::string_view getStringView(int column) const;
  // Binary data, or the UTF-8 of text.
  std::vector<std::byte> getBytes(int column) const;
  // A TIMESTAMP is rounded down to its millisecond.
  Date getDate(int column) const;
  Timestamp getTimestamp(int column) const;
  Array getArray(int column) const;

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

  // T is a type that a getter returns, any other integer, float or sys_time, or a std::optional of
  // one of them, which is empty for NULL.
  template <typename T>
  T get(int column) const;
  template <typename T>
  T get(std::string_view label) const {
    return get<T>(findColumn(label));
  }
  // NOLINTEND(modernize-use-nodiscard)

 private:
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
  } else if constexpr (detail::isSysTime<T>) {
    return getTimestamp(column).toSysTime<typename T::duration>();
  } else {
    static_assert(std::same_as<T, Timestamp>, "ResultSet::get cannot read this type");
    return getTimestamp(column);
  }
}

}  // namespace bennu
