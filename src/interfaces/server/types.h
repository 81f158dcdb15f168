// Maps Bennu's types to the PostgreSQL types that represent them in the protocol.
#pragma once

#include <bennu/metadata.h>

#include <span>
#include <string>
#include <vector>

#include "interfaces/server/message.h"

namespace bennu::server {

namespace oids {
inline constexpr Oid unspecified = 0;
inline constexpr Oid boolean = 16;
inline constexpr Oid bytea = 17;
inline constexpr Oid int8 = 20;
inline constexpr Oid int2 = 21;
inline constexpr Oid int4 = 23;
inline constexpr Oid text = 25;
inline constexpr Oid json = 114;
inline constexpr Oid float4 = 700;
inline constexpr Oid float8 = 701;
inline constexpr Oid unknown = 705;
inline constexpr Oid bpchar = 1042;
inline constexpr Oid varchar = 1043;
inline constexpr Oid date = 1082;
inline constexpr Oid time = 1083;
inline constexpr Oid timestamp = 1114;
inline constexpr Oid timestamptz = 1184;
inline constexpr Oid numeric = 1700;
inline constexpr Oid uuid = 2950;
inline constexpr Oid jsonb = 3802;
}  // namespace oids

// In the binary format, dates and timestamps count from the start of 2000.
inline constexpr std::int64_t epochSeconds = 946'684'800;
inline constexpr std::int64_t microsInSecond = 1'000'000;

struct WireType {
  Oid oid;
  Oid arrayOid;
  std::int16_t size;  // The size in bytes, or -1 if it varies.
  std::string_view name;
  std::vector<int> types;  // The members of bennu::Types that are sent as this type.
};

[[nodiscard]] std::span<const WireType> wireTypes();
// Returns the OID for a member of bennu::Types.
[[nodiscard]] Oid oidOf(int type);
// Returns the element type of an array type, or zero for any other type.
[[nodiscard]] Oid elementOf(Oid type);

struct WireColumn {
  std::string label;
  Oid type = oids::text;
  std::int32_t modifier = -1;
};

[[nodiscard]] std::vector<WireColumn> columnsOf(const ResultSetMetaData& columns);
// Appends a RowDescription message, or NoData if there are no columns.
void writeDescription(std::string& out, std::span<const WireColumn> columns,
                      const Formats& formats);

}  // namespace bennu::server
