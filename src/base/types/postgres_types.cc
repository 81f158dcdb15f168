#include "base/types/postgres_types.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/format.h>
#include <algorithm>
#include <array>

#include "base/types/decimal_math.h"

namespace bennu::postgres {
namespace {

constexpr DataType vectorOf(TypeId element) {
  DataType type(TypeId::Array, Domain::Vector);
  type.element = element;
  return type;
}

constexpr auto typeList = std::to_array<Type>({
    {25, 1009, "text", "text", -1, 'S', TypeId::Varchar},
    {16, 1000, "bool", "boolean", 1, 'B', TypeId::Boolean},
    {17, 1001, "bytea", "bytea", -1, 'U', TypeId::Varbinary},
    {18, 1002, "char", "\"char\"", 1, 'Z', {TypeId::Varchar, Domain::InternalChar}},
    {19, 1003, "name", "name", 64, 'S', {TypeId::Varchar, Domain::Name}},
    {20, 1016, "int8", "bigint", 8, 'N', TypeId::BigInt},
    {21, 1005, "int2", "smallint", 2, 'N', TypeId::SmallInt},
    {22, 1006, "int2vector", "int2vector", -1, 'A', vectorOf(TypeId::SmallInt)},
    {23, 1007, "int4", "integer", 4, 'N', TypeId::Integer},
    {24, 1008, "regproc", "regproc", 4, 'N', {TypeId::BigInt, Domain::RegProc}},
    {26, 1028, "oid", "oid", 4, 'N', {TypeId::BigInt, Domain::Oid}},
    {27, 1010, "tid", "tid", 6, 'U', {TypeId::BigInt, Domain::Tid}},
    {30, 1013, "oidvector", "oidvector", -1, 'A', vectorOf(TypeId::BigInt)},
    {114, 199, "json", "json", -1, 'U', TypeId::Json},
    {700, 1021, "float4", "real", 4, 'N', TypeId::Float},
    {701, 1022, "float8", "double precision", 8, 'N', TypeId::Double},
    {705, 0, "unknown", "unknown", -2, 'X', {TypeId::Varchar, Domain::Unknown}},
    {1042, 1014, "bpchar", "character", -1, 'S', TypeId::Char},
    {1043, 1015, "varchar", "character varying", -1, 'S', {TypeId::Varchar, Domain::Varchar}},
    {1082, 1182, "date", "date", 4, 'D', TypeId::LocalDate},
    {1083, 1183, "time", "time without time zone", 8, 'D', TypeId::LocalTime},
    {1114, 1115, "timestamp", "timestamp without time zone", 8, 'D', TypeId::LocalTimestamp},
    {1184, 1185, "timestamptz", "timestamp with time zone", 8, 'D', TypeId::Timestamp},
    {1186, 1187, "interval", "interval", 16, 'T', TypeId::Interval},
    {1700, 1231, "numeric", "numeric", -1, 'N', TypeId::Decimal},
    {2205, 2210, "regclass", "regclass", 4, 'N', {TypeId::BigInt, Domain::RegClass}},
    {2206, 2211, "regtype", "regtype", 4, 'N', {TypeId::BigInt, Domain::RegType}},
    {2278, 0, "void", "void", 4, 'P', {TypeId::Varchar, Domain::Void}},
    {2950, 2951, "uuid", "uuid", 16, 'U', TypeId::Uuid},
    {3802, 3807, "jsonb", "jsonb", -1, 'U', TypeId::Jsonb},
    {4089, 4090, "regnamespace", "regnamespace", 4, 'N', {TypeId::BigInt, Domain::RegNamespace}},
    {4096, 4097, "regrole", "regrole", 4, 'N', {TypeId::BigInt, Domain::RegRole}},
});

// Other names of the types. Those that only the catalog uses stand for the type that holds their
// text.
constexpr auto typeAliases = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"int", "int4"},
    {"float", "float8"},
    {"decimal", "numeric"},
    {"dec", "numeric"},
    {"char", "bpchar"},
    {"char varying", "varchar"},
    {"regprocedure", "regproc"},
    {"regoper", "regproc"},
    {"regoperator", "regproc"},
    {"regconfig", "regproc"},
    {"regdictionary", "regproc"},
    {"regcollation", "regproc"},
    {"xid", "oid"},
    {"aclitem", "text"},
    {"pg_node_tree", "text"},
    {"cstring", "text"},
});

constexpr std::int32_t modifierBase = 4;

// Returns the type under which PostgreSQL lists one of Bennu's scalar types.
DataType listedTypeOf(const DataType& type) {
  if (type.isInstant()) return TypeId::Timestamp;
  if (type.isBinary()) return TypeId::Varbinary;
  if (type.id == TypeId::TinyInt) return TypeId::SmallInt;
  if (type.id == TypeId::Varchar && type.length > 0) return {TypeId::Varchar, Domain::Varchar};
  return type.isUnknown() || type.domain == Domain::Record ? DataType(type.id)
                                                           : DataType(type.id, type.domain);
}

const Type* entryWithOid(Oid oid) {
  const auto* entry = std::ranges::find_if(typeList, [&](const Type& each) {
    return oid != 0 && (each.oid == oid || each.arrayOid == oid);
  });
  return entry == typeList.end() ? nullptr : entry;
}

}  // namespace

std::span<const Type> types() { return typeList; }

const Type& entryOf(const DataType& type) {
  const auto* entry = std::ranges::find(typeList, listedTypeOf(type.scalarType()), &Type::type);
  return entry == typeList.end() ? typeList.front() : *entry;
}

Oid oidOf(const DataType& type) {
  if (type.domain == Domain::Vector)
    return std::ranges::find(typeList, vectorOf(type.element), &Type::type)->oid;
  return type.isArray() ? entryOf(type).arrayOid : entryOf(type).oid;
}

std::int32_t modifierOf(const DataType& type) {
  const DataType scalar = type.scalarType();
  if (scalar.isText()) return scalar.length > 0 ? modifierBase + scalar.length : -1;
  if (scalar.id == TypeId::Date || scalar.id == TypeId::Time) return 3;
  if (scalar.id != TypeId::Decimal) return scalar.scale;
  return scalar.length > 0 ? modifierBase + (scalar.length << 16) + scalar.scale : -1;
}

std::optional<DataType> typeWithOid(Oid oid) {
  const Type* entry = entryWithOid(oid);
  if (!entry || (entry->type.isArray() && entry->oid != oid)) return std::nullopt;
  return entry->oid == oid ? entry->type : DataType::arrayOf(entry->type);
}

std::optional<DataType> findType(std::string_view name) {
  std::string wanted = absl::AsciiStrToLower(name);
  for (const auto& [alias, meant] : typeAliases) {
    if (alias == wanted) wanted = meant;
  }
  for (const Type& entry : typeList) {
    if (entry.name == wanted || entry.sqlName == wanted) return entry.type;
    if (wanted.starts_with('_') && entry.name == wanted.substr(1))
      return typeWithOid(entry.arrayOid);
  }
  return std::nullopt;
}

bool isUnsupportedType(std::string_view name) {
  constexpr std::string_view names =
      " bit varbit bit varying box cidr circle inet line lseg macaddr macaddr8 money path pg_lsn "
      "point polygon timetz tsquery tsvector xml "
      "int4range int8range numrange tsrange tstzrange daterange jsonpath record ";
  return absl::StrContains(names, ' ' + absl::AsciiStrToLower(name) + ' ');
}

std::string formatType(Oid oid, std::int32_t modifier) {
  const Type* entry = entryWithOid(oid);
  if (!entry) return oid == 0 ? "-" : "???";
  std::string name(entry->sqlName);
  const std::int32_t size = modifier - modifierBase;
  if (entry->type.id == TypeId::Decimal && size >= 0)
    name += fmt::format("({},{})", size >> 16, size & 0xFFFF);
  if (entry->type.isText() && size >= 0) name += fmt::format("({})", size);
  if ((entry->category == 'D' || entry->category == 'T') && modifier >= 0)
    name.insert(std::min(name.find(' '), name.size()), fmt::format("({})", modifier));
  return entry->oid == oid ? name : name + "[]";
}

}  // namespace bennu::postgres
