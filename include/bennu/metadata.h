#pragma once

#include <bennu/export.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bennu {

class ResultSet;

namespace detail {
class ConnectionState;

struct ColumnInfo {
  std::string label;
  std::string name;
  std::string typeName;
  int type = 0;
  int precision = 0;
  int scale = 0;
  bool nullable = true;
};
}  // namespace detail

// The numbers that getColumnType() and getParameterType() return: JDBC's, and Phoenix's own.
// NOLINTBEGIN(readability-identifier-naming)
namespace Types {
inline constexpr int Null = 0;
inline constexpr int Boolean = 16;
inline constexpr int TinyInt = -6;
inline constexpr int SmallInt = 5;
inline constexpr int Integer = 4;
inline constexpr int BigInt = -5;
inline constexpr int Float = 6;
inline constexpr int Double = 8;
inline constexpr int Decimal = 3;
inline constexpr int Date = 91;
inline constexpr int Time = 92;
inline constexpr int Timestamp = 93;
inline constexpr int Char = 1;
inline constexpr int Varchar = 12;
inline constexpr int Binary = -2;
inline constexpr int Varbinary = -3;
inline constexpr int VarbinaryEncoded = 9000;
inline constexpr int UnsignedTinyInt = 11;
inline constexpr int UnsignedSmallInt = 13;
inline constexpr int UnsignedInt = 9;
inline constexpr int UnsignedLong = 10;
inline constexpr int UnsignedFloat = 14;
inline constexpr int UnsignedDouble = 15;
inline constexpr int UnsignedTime = 18;
inline constexpr int UnsignedDate = 19;
inline constexpr int UnsignedTimestamp = 20;
inline constexpr int Json = 5000;
inline constexpr int ArrayBase = 3000;  // An ARRAY is this plus the number of its elements' type.
}  // namespace Types
// NOLINTEND(readability-identifier-naming)

// The columns of a result. A plain value that stays valid after its source is closed.
// An index out of range throws SQLException.
class BENNU_API ResultSetMetaData {
 public:
  explicit ResultSetMetaData(std::vector<detail::ColumnInfo> columns);

  [[nodiscard]] int getColumnCount() const noexcept;
  // The alias, else the column's name, else the expression as it was written.
  [[nodiscard]] std::string getColumnLabel(int column) const;
  // The name of the table's column, or the label if the result is not a plain column.
  [[nodiscard]] std::string getColumnName(int column) const;
  // One of Types.
  [[nodiscard]] int getColumnType(int column) const;
  // The SQL name, without a length: "VARCHAR".
  [[nodiscard]] std::string getColumnTypeName(int column) const;
  // The declared length or number of digits; for other numbers, the digits that the type holds;
  // else 0.
  [[nodiscard]] int getPrecision(int column) const;
  // The declared decimals of a DECIMAL, else 0.
  [[nodiscard]] int getScale(int column) const;
  // False only if the column cannot be NULL.
  [[nodiscard]] bool isNullable(int column) const;

 private:
  std::vector<detail::ColumnInfo> columns_;
};

// The binds of a prepared statement, with the types that their places in the SQL call for.
// The type is Types::Null where the place takes any.
class BENNU_API ParameterMetaData {
 public:
  explicit ParameterMetaData(std::vector<detail::ColumnInfo> parameters);

  [[nodiscard]] int getParameterCount() const noexcept;
  [[nodiscard]] int getParameterType(int index) const;
  [[nodiscard]] std::string getParameterTypeName(int index) const;
  [[nodiscard]] int getPrecision(int index) const;
  [[nodiscard]] int getScale(int index) const;

 private:
  std::vector<detail::ColumnInfo> parameters_;
};

// The catalog, as result sets with JDBC's columns and order.
//
// The arguments are JDBC's too, and each may be left out. Bennu has no catalogs, so `catalog`
// narrows nothing. A pattern is as for LIKE, and keeps its case. An absent argument matches
// everything, and an empty schema matches the tables that have none.
class BENNU_API DatabaseMetaData {
 public:
  // Optional text that also takes nullptr, for JDBC's null.
  class Filter {
   public:
    // NOLINTBEGIN(*-explicit-constructor)
    Filter() = default;
    Filter(std::nullopt_t /*absent*/) {}
    Filter(const char* text) : text_(text ? std::optional<std::string>(text) : std::nullopt) {}
    Filter(std::string_view text) : text_(text) {}
    Filter(const std::string& text) : text_(text) {}
    // NOLINTEND(*-explicit-constructor)

    [[nodiscard]] const std::optional<std::string>& text() const noexcept { return text_; }

   private:
    std::optional<std::string> text_;
  };

  explicit DatabaseMetaData(std::shared_ptr<detail::ConnectionState> connection);

  [[nodiscard]] ResultSet getSchemas(const Filter& catalog = {},
                                     const Filter& schemaPattern = {}) const;
  // `types` picks among "TABLE", "INDEX" and "SYSTEM TABLE"; none means all.
  [[nodiscard]] ResultSet getTables(const Filter& catalog = {}, const Filter& schemaPattern = {},
                                    const Filter& tablePattern = {},
                                    const std::vector<std::string>& types = {}) const;
  [[nodiscard]] ResultSet getColumns(const Filter& catalog = {}, const Filter& schemaPattern = {},
                                     const Filter& tablePattern = {},
                                     const Filter& columnPattern = {}) const;
  [[nodiscard]] ResultSet getPrimaryKeys(const Filter& catalog = {}, const Filter& schema = {},
                                         const Filter& table = {}) const;
  [[nodiscard]] ResultSet getIndexInfo(const Filter& catalog = {}, const Filter& schema = {},
                                       const Filter& table = {}, bool unique = false,
                                       bool approximate = true) const;
  [[nodiscard]] ResultSet getTypeInfo() const;
  [[nodiscard]] ResultSet getFunctions(const Filter& catalog = {}, const Filter& schemaPattern = {},
                                       const Filter& functionPattern = {}) const;

 private:
  std::shared_ptr<detail::ConnectionState> connection_;
};

}  // namespace bennu
