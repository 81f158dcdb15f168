#include "interfaces/server/types.h"

#include <algorithm>

namespace bennu::server {

std::span<const WireType> wireTypes() {
  using namespace Types;
  static const auto* const all = new std::vector<WireType>{
      {oids::text, 1009, -1, "text", {Null}},
      {oids::boolean, 1000, 1, "boolean", {Boolean}},
      {oids::int2, 1005, 2, "smallint", {TinyInt, SmallInt, UnsignedTinyInt, UnsignedSmallInt}},
      {oids::int4, 1007, 4, "integer", {Integer, UnsignedInt}},
      {oids::int8, 1016, 8, "bigint", {BigInt, UnsignedLong}},
      {oids::float4, 1021, 4, "real", {Float, UnsignedFloat}},
      {oids::float8, 1022, 8, "double precision", {Double, UnsignedDouble}},
      {oids::numeric, 1231, -1, "numeric", {Types::Decimal}},
      {oids::varchar, 1015, -1, "character varying", {Char, Varchar}},
      {oids::bytea, 1001, -1, "bytea", {Binary, Varbinary, VarbinaryEncoded}},
      {oids::timestamptz,
       1185,
       8,
       "timestamp with time zone",
       {Types::Date, Time, Types::Timestamp, UnsignedDate, UnsignedTime, UnsignedTimestamp}},
      {oids::json, 199, -1, "json", {Json}},
      // The types below occur only in parameters.
      {oids::bpchar, 1014, -1, "character", {}},
      {oids::date, 1182, 4, "date", {}},
      {oids::time, 1183, 8, "time", {}},
      {oids::timestamp, 1115, 8, "timestamp", {}},
      {oids::uuid, 2951, 16, "uuid", {}},
  };
  return *all;
}

Oid oidOf(int type) {
  for (const WireType& wire : wireTypes()) {
    if (std::ranges::count(wire.types, type) > 0) return wire.oid;
    if (std::ranges::count(wire.types, type - Types::ArrayBase) > 0) return wire.arrayOid;
  }
  return oids::text;
}

Oid elementOf(Oid type) {
  const auto found = std::ranges::find(wireTypes(), type, &WireType::arrayOid);
  return found == wireTypes().end() ? 0 : found->oid;
}

std::vector<WireColumn> columnsOf(const ResultSetMetaData& columns) {
  constexpr int modifierBase = 4;
  std::vector<WireColumn> all;
  for (int index = 1; index <= columns.getColumnCount(); ++index) {
    WireColumn& column =
        all.emplace_back(columns.getColumnLabel(index), oidOf(columns.getColumnType(index)));
    const int precision = columns.getPrecision(index);
    const Oid scalar = elementOf(column.type) != 0 ? elementOf(column.type) : column.type;
    if (precision > 0 && scalar == oids::varchar) column.modifier = modifierBase + precision;
    // A DECIMAL with no declared scale reports the maximum precision and a scale of zero, so that
    // combination gets no modifier.
    constexpr int maxDigits = 38;
    if (scalar == oids::numeric && precision > 0 &&
        (precision < maxDigits || columns.getScale(index) > 0))
      column.modifier = modifierBase + (precision << 16) + columns.getScale(index);
    // Send text instead, because Spark treats a varchar with no length as two billion characters
    // wide.
    if (precision == 0 && column.type == oids::varchar) column.type = oids::text;
  }
  return all;
}

void writeDescription(std::string& out, std::span<const WireColumn> columns,
                      const Formats& formats) {
  MessageWriter message(out, columns.empty() ? 'n' : 'T');
  if (columns.empty()) return;
  formats.requireCount(columns.size());
  message.number(static_cast<std::uint16_t>(columns.size()));
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const auto wire = std::ranges::find(wireTypes(), columns[i].type, &WireType::oid);
    // The table OID and column number are zero, which stops the JDBC driver from querying
    // pg_catalog.
    message.text(columns[i].label).number(Oid{0}).number(std::int16_t{0}).number(columns[i].type);
    message.number(wire == wireTypes().end() ? std::int16_t{-1} : wire->size)
        .number(columns[i].modifier);
    message.number(static_cast<std::int16_t>(formats.isBinary(i)));
  }
}

}  // namespace bennu::server
