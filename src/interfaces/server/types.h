// Which of PostgreSQL's types each of Bennu's travels as.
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

// Binary dates and times count from 2000.
inline constexpr std::int64_t epochSeconds = 946'684'800;
inline constexpr std::int64_t microsInSecond = 1'000'000;

struct WireType {
  Oid oid;
  Oid arrayOid;
  std::int16_t size;  // -1 if it varies.
  std::string_view name;
  std::vector<int> types;  // Those of bennu::Types that travel as it.
};

[[nodiscard]] std::span<const WireType> wireTypes();
// Of one of bennu::Types.
[[nodiscard]] Oid oidOf(int type);
// Zero unless it is an array.
[[nodiscard]] Oid elementOf(Oid type);

struct WireColumn {
  std::string label;
  Oid type = oids::text;
  std::int32_t modifier = -1;
};

[[nodiscard]] std::vector<WireColumn> columnsOf(const ResultSetMetaData& columns);
// A RowDescription, or NoData if there are no columns.
void writeDescription(std::string& out, std::span<const WireColumn> columns,
                      const Formats& formats);

}  // namespace bennu::server
