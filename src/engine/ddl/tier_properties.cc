#include "engine/ddl/tier_properties.h"

#include <re2/re2.h>

#include "storage/parquet/file_library.h"
#include "storage/tiers/tier_policy.h"

namespace bennu {
namespace {

std::optional<TierPolicy::Age> ageOf(const Property& property) {
  if (property.isNull() || property.word() == "NONE") return std::nullopt;
  std::int64_t count = 0;
  std::string unit;
  if (!RE2::FullMatch(property.word(), R"( *(\d{1,5}) *(DAY|WEEK|MONTH|YEAR)S? *)", &count, &unit))
    property.refuse("an age such as '90 DAYS', '6 MONTHS' or '2 YEARS'");
  if (unit == "DAY" || unit == "WEEK")
    return TierPolicy::Age{count * (unit == "WEEK" ? 7 : 1), TierPolicy::Unit::Day};
  return TierPolicy::Age{count * (unit == "YEAR" ? 12 : 1), TierPolicy::Unit::Month};
}

std::optional<TierPolicy::Unit> intervalOf(const Property& property) {
  if (property.isNull() || property.word() == "NONE") return std::nullopt;
  if (property.word() != "DAY" && property.word() != "MONTH") property.refuse("'DAY' or 'MONTH'");
  return property.word() == "DAY" ? TierPolicy::Unit::Day : TierPolicy::Unit::Month;
}

}  // namespace

bool applyTierProperty(const Property& property, TierPolicy& policy) {
  if (property.is("PARTITION_INTERVAL")) {
    policy.interval = intervalOf(property);
  } else if (property.is("ARCHIVE_AFTER")) {
    policy.archiveAfter = ageOf(property);
    if (policy.archiveAfter) (void)files::library();
  } else if (property.is("DROP_AFTER")) {
    policy.dropAfter = ageOf(property);
  } else {
    return false;
  }
  return true;
}

void finishTierPolicy(const SchemaChange& change, Table& table) {
  if (!table.tiers.isSet()) return;
  const DataType type =
      table.layout.ranges ? table.column(table.layout.ranges->column).type : DataType();
  if (!type.isTemporal() || type.id == TypeId::Time || table.temporary)
    fail(ErrorCode::BadProperty,
         "PARTITION_INTERVAL, ARCHIVE_AFTER and DROP_AFTER are for a permanent table that has "
         "PARTITION BY RANGE on a date or a timestamp.");
  if (table.tiers.dropAfter && (table.streamId != 0 || change.catalog().isReferenced(table.id)))
    fail(ErrorCode::ChangeNotAllowed,
         "{} has a change stream, or a foreign key refers to it, so it cannot have DROP_AFTER.",
         table.name.toSql());
  if (std::optional<Ranges> ranges = withDueRanges(table, change.now()))
    table.setRanges(std::move(*ranges));
}

}  // namespace bennu
