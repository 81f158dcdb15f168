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

// The type codes that getColumnType() and getParameterType() return. They are JDBC's codes, and
// Phoenix's for the types that JDBC lacks.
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
inline constexpr int Jsonb = 5101;
inline constexpr int LocalDate = 5102;
inline constexpr int LocalTime = 5103;
inline constexpr int LocalTimestamp = 5104;
inline constexpr int Interval = 5105;
inline constexpr int Uuid = 5106;
// The code of an ARRAY type is ArrayBase plus the code of its element type.
inline constexpr int ArrayBase = 3000;
}  // namespace Types
// NOLINTEND(readability-identifier-naming)

// Describes the columns of a result. It is a plain value, which stays valid after its result set or
// statement is closed. The methods throw SQLException if a column index is out of range.
class BENNU_API ResultSetMetaData {
 public:
  explicit ResultSetMetaData(std::vector<detail::ColumnInfo> columns);

  [[nodiscard]] int getColumnCount() const noexcept;
  // Returns the column's alias if it has one, or else its name, or else the expression as it was
  // written.
  [[nodiscard]] std::string getColumnLabel(int column) const;
  // Returns the name of the table's column, or the label if the result is not a plain column.
  [[nodiscard]] std::string getColumnName(int column) const;
  // Returns one of the constants in Types.
  [[nodiscard]] int getColumnType(int column) const;
  // Returns the SQL name of the type without any length, such as "VARCHAR".
  [[nodiscard]] std::string getColumnTypeName(int column) const;
  // Returns the declared length or number of digits. For a numeric type that declares none, returns
  // the number of digits that the type holds. Otherwise returns 0.
  [[nodiscard]] int getPrecision(int column) const;
  // Returns the declared number of decimal places of a DECIMAL, and otherwise 0.
  [[nodiscard]] int getScale(int column) const;
  // Returns false only if the column cannot be NULL.
  [[nodiscard]] bool isNullable(int column) const;

 private:
  std::vector<detail::ColumnInfo> columns_;
};

// Describes the parameters of a prepared statement. The type of each parameter is inferred from
// where it appears in the SQL, and is Types::Null if any type is accepted there.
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

// Describes the database's schemas, tables and other objects, in result sets that have JDBC's
// columns and row order.
//
// The arguments are also JDBC's, and each may be omitted. Bennu has no catalogs in JDBC's sense, so
// `catalog` is ignored. A pattern has the syntax of LIKE, and is case-sensitive. An absent argument
// matches everything, and an empty schema matches the tables that have no schema.
class BENNU_API DatabaseMetaData {
 public:
  // An optional string argument. It also accepts nullptr, which stands for JDBC's null.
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
  // `types` selects among "TABLE", "VIEW", "INDEX", "CDC" and "SYSTEM TABLE". An empty list selects
  // all types.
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
  // These list the columns of the foreign keys that a table has, of those that refer to it, and of
  // those between two tables.
  [[nodiscard]] ResultSet getImportedKeys(const Filter& catalog = {}, const Filter& schema = {},
                                          const Filter& table = {}) const;
  [[nodiscard]] ResultSet getExportedKeys(const Filter& catalog = {}, const Filter& schema = {},
                                          const Filter& table = {}) const;
  [[nodiscard]] ResultSet getCrossReference(const Filter& parentCatalog, const Filter& parentSchema,
                                            const Filter& parentTable, const Filter& foreignCatalog,
                                            const Filter& foreignSchema,
                                            const Filter& foreignTable) const;
  [[nodiscard]] ResultSet getTypeInfo() const;
  [[nodiscard]] ResultSet getFunctions(const Filter& catalog = {}, const Filter& schemaPattern = {},
                                       const Filter& functionPattern = {}) const;

 private:
  std::shared_ptr<detail::ConnectionState> connection_;
};

}  // namespace bennu
