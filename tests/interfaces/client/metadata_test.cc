// Tests the metadata of results, parameters and the catalog.
#include "support/database_test.h"

#include <gmock/gmock.h>

namespace bennu::test {
namespace {

using testing::Contains;
using testing::IsSupersetOf;

class MetaData : public DatabaseTest {
 protected:
  MetaData() {
    given(
        "CREATE TABLE shop.item (store CHAR(2) NOT NULL, id BIGINT NOT NULL, name VARCHAR(20),"
        "  price DECIMAL(8, 2) CONSTRAINT item_pk PRIMARY KEY (store, id DESC));"
        "CREATE INDEX by_name ON shop.item (name DESC) INCLUDE (price);"
        "CREATE TABLE loose (k INTEGER PRIMARY KEY)");
  }

  DatabaseMetaData catalog = conn.getMetaData();
};

TEST_F(MetaData, DescribesResultColumns) {
  const ResultSetMetaData columns =
      conn.createStatement()
          .executeQuery("SELECT id, name title, price, id + 1 FROM shop.item")
          .getMetaData();
  conn.close();  // The metadata is a plain value, so it outlives the connection.

  EXPECT_EQ(labelsOf(columns), (Lines{"ID", "TITLE", "PRICE", "id + 1"}));
  EXPECT_EQ(columns.getColumnName(2), "NAME");
  EXPECT_EQ(columns.getColumnName(4), "id + 1");
  EXPECT_EQ(columns.getColumnType(1), Types::BigInt);
  EXPECT_EQ(columns.getColumnTypeName(2), "VARCHAR");
  EXPECT_EQ(columns.getPrecision(1), 19);
  EXPECT_EQ(columns.getPrecision(2), 20);
  EXPECT_EQ(columns.getPrecision(3), 8);
  EXPECT_EQ(columns.getScale(2), 0);
  EXPECT_EQ(columns.getScale(3), 2);
  EXPECT_FALSE(columns.isNullable(1));
  EXPECT_TRUE(columns.isNullable(2));
  EXPECT_ANY_SQL_ERROR(columns.getColumnLabel(0));
  EXPECT_ANY_SQL_ERROR(columns.getColumnType(5));
}

TEST_F(MetaData, EachTypeHasItsJdbcNumber) {
  const std::map<std::string, int> numbers = {{"BOOLEAN", 16},      {"TINYINT", -6},
                                              {"SMALLINT", 5},      {"INTEGER", 4},
                                              {"BIGINT", -5},       {"FLOAT", 6},
                                              {"DOUBLE", 8},        {"DECIMAL", 3},
                                              {"DATE", 91},         {"TIME", 92},
                                              {"TIMESTAMP", 93},    {"VARCHAR", 12},
                                              {"VARBINARY", -3},    {"VARBINARY_ENCODED", 9000},
                                              {"UNSIGNED_INT", 9},  {"UNSIGNED_LONG", 10},
                                              {"UNSIGNED_DATE", 19}};
  const Lines listed = columnsOf(catalog.getTypeInfo(), {"TYPE_NAME", "DATA_TYPE"});
  for (const auto& [name, number] : numbers) {
    const ResultSetMetaData columns = firstRow("SELECT CAST(NULL AS " + name + ")").getMetaData();
    EXPECT_EQ(columns.getColumnTypeName(1), name);
    EXPECT_EQ(columns.getColumnType(1), number) << name;
    EXPECT_THAT(listed, Contains(name + "|" + std::to_string(number)));
  }
}

TEST_F(MetaData, APreparedStatementDescribesItselfWithoutBinds) {
  const PreparedStatement select =
      conn.prepareStatement("SELECT name FROM shop.item WHERE id = ? AND ? < price");
  EXPECT_EQ(labelsOf(select.getMetaData()), Lines{"NAME"});
  const ParameterMetaData parameters = select.getParameterMetaData();
  ASSERT_EQ(parameters.getParameterCount(), 2);
  EXPECT_EQ(parameters.getParameterType(1), Types::BigInt);
  EXPECT_EQ(parameters.getParameterTypeName(2), "DECIMAL");
  EXPECT_ANY_SQL_ERROR(parameters.getParameterType(3));
}

TEST_F(MetaData, TheBindsOfAnUpsertHaveTheirColumnsTypes) {
  const PreparedStatement put = conn.prepareStatement("UPSERT INTO shop.item VALUES (?, 1, ?, ?)");
  EXPECT_EQ(put.getMetaData().getColumnCount(), 0);
  const ParameterMetaData parameters = put.getParameterMetaData();
  EXPECT_EQ(parameters.getParameterType(1), Types::Char);
  EXPECT_EQ(parameters.getPrecision(2), 20);
  EXPECT_EQ(parameters.getScale(3), 2);
}

TEST_F(MetaData, ABindThatTakesAnythingHasTheNullType) {
  EXPECT_EQ(conn.prepareStatement("SELECT ?").getParameterMetaData().getParameterType(1),
            Types::Null);
}

TEST_F(MetaData, ListsSchemas) {
  given("CREATE SCHEMA shed");
  EXPECT_EQ(labelsOf(catalog.getSchemas().getMetaData()), (Lines{"TABLE_SCHEM", "TABLE_CATALOG"}));
  EXPECT_EQ(rowsOf(catalog.getSchemas(nullptr, "SH%")), (Lines{"SHED|NULL", "SHOP|NULL"}));
}

TEST_F(MetaData, ListsTablesByTypeSchemaAndName) {
  const auto listed = [](ResultSet tables) {
    return columnsOf(std::move(tables), {"TABLE_TYPE", "TABLE_SCHEM", "TABLE_NAME"});
  };
  EXPECT_EQ(listed(catalog.getTables({}, {}, {}, {"TABLE", "INDEX"})),
            (Lines{"INDEX|SHOP|BY_NAME", "TABLE|NULL|LOOSE", "TABLE|SHOP|ITEM"}));
  EXPECT_THAT(listed(catalog.getTables()), Contains("SYSTEM TABLE|SYSTEM|CATALOG"));
  EXPECT_EQ(listed(catalog.getTables(nullptr, "")), Lines{"TABLE|NULL|LOOSE"});
  EXPECT_EQ(listed(catalog.getTables("ignored", nullptr, "I_E%")), Lines{"TABLE|SHOP|ITEM"});
  EXPECT_EQ(listed(catalog.getTables({}, {}, "item")), Lines{});
}

TEST_F(MetaData, ListsColumnsInTheirOrder) {
  EXPECT_EQ(columnsOf(catalog.getColumns({}, "SHOP", "ITEM"),
                      {"ORDINAL_POSITION", "COLUMN_NAME", "DATA_TYPE", "NULLABLE", "IS_NULLABLE"}),
            (Lines{"1|STORE|1|0|NO", "2|ID|-5|0|NO", "3|NAME|12|1|YES", "4|PRICE|3|1|YES"}));
  EXPECT_EQ(columnsOf(catalog.getColumns({}, "SHOP", "ITEM", "P%"),
                      {"TYPE_NAME", "COLUMN_SIZE", "DECIMAL_DIGITS"}),
            Lines{"DECIMAL|8|2"});
}

TEST_F(MetaData, ListsKeyColumnsByName) {
  EXPECT_EQ(
      columnsOf(catalog.getPrimaryKeys({}, "SHOP", "ITEM"), {"COLUMN_NAME", "KEY_SEQ", "PK_NAME"}),
      (Lines{"ID|2|ITEM_PK", "STORE|1|ITEM_PK"}));
}

TEST_F(MetaData, ListsIndexes) {
  EXPECT_THAT(
      columnsOf(catalog.getIndexInfo({}, "SHOP", "ITEM"),
                {"TABLE_NAME", "INDEX_NAME", "NON_UNIQUE", "ORDINAL_POSITION", "ASC_OR_DESC"}),
      Contains("ITEM|BY_NAME|true|1|D"));
  EXPECT_EQ(rowsOf(catalog.getIndexInfo({}, "SHOP", "ITEM", true)), Lines{});
  EXPECT_EQ(rowsOf(catalog.getIndexInfo({}, "", "LOOSE")), Lines{});
}

TEST_F(MetaData, ListsFunctions) {
  EXPECT_THAT(columnsOf(catalog.getFunctions(), {"FUNCTION_NAME"}), IsSupersetOf({"SUM", "UPPER"}));
  EXPECT_THAT(columnsOf(catalog.getFunctions({}, {}, "UP%"), {"FUNCTION_NAME"}),
              testing::Each(testing::StartsWith("UP")));
}

TEST_F(MetaData, FollowsDdl) {
  given("DROP TABLE shop.item");
  EXPECT_EQ(rowsOf(catalog.getTables({}, "SHOP")), Lines{});
}

}  // namespace
}  // namespace bennu::test
