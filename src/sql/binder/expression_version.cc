#include "sql/binder/expression_version.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <array>

#include "base/common/error.h"
#include "base/functions/operator_names.h"
#include "base/search/analyzer.h"
#include "base/types/postgres_text.h"
#include "base/types/postgres_zones.h"
#include "base/types/time_zone.h"

namespace bennu {
namespace {

// Format 2 changed some results of these functions, and of operations on floating-point numbers.
constexpr auto changedInFormat2 = std::to_array<std::string_view>(
    {"CONVERT_TZ", "FROM_UNIXTIME", "JSON_MODIFY", "REGEXP_LIKE", "REGEXP_REPLACE", "REGEXP_SPLIT",
     "REGEXP_SUBSTR", "TO_CHAR", "TO_DATE", "TO_NUMBER", "TO_TIME", "TO_TIMESTAMP",
     "UNIX_TIMESTAMP", operators::substringFrom});

// Each function that takes a time zone, with the index of that argument.
constexpr auto zoneArguments =
    std::to_array<std::pair<std::string_view, std::size_t>>({{"CONVERT_TZ", 1},
                                                             {"CONVERT_TZ", 2},
                                                             {"TIMEZONE_OFFSET", 0},
                                                             {"TO_DATE", 2},
                                                             {"TO_TIME", 2},
                                                             {"TO_TIMESTAMP", 2}});

}  // namespace

void ExpressionVersion::noteCall(const ScalarFunction& function,
                                 std::span<const ExprPtr> arguments) {
  if (std::ranges::count(changedInFormat2, function.info.name) > 0 ||
      std::ranges::any_of(function.parameters, &DataType::isFloating))
    parts_.insert("2");
  for (const auto& [name, index] : zoneArguments) {
    if (function.origin == Dialect::Phoenix && name == function.info.name &&
        index < arguments.size())
      noteZone(*arguments[index]);
  }
  if (function.info.name == operators::match || function.info.name == "SNIPPET")
    parts_.insert(Analyzer::version());
  if (function.takesZone) noteZone(*arguments[0]);
  if (function.info.name != "TIMEZONE" || !arguments[0]->type.isText()) return;
  const auto* written = arguments[0]->as<expr::Constant>();
  const std::optional<std::string> zone =
      written && !written->value.isNull()
          ? postgres::findZone(written->value.as<std::string_view>())
          : std::nullopt;
  noteZone(zone ? *makeConstant(Value(*zone), TypeId::Varchar) : *arguments[0]);
}

void ExpressionVersion::noteCast(const Cast& cast) {
  if (shiftsByZone(cast)) noteZone(*makeConstant(Value(cast.style->zoneName), TypeId::Varchar));
  if (cast.from.scalarType().isFloating() || cast.to.scalarType().isFloating()) parts_.insert("2");
}

void ExpressionVersion::noteZone(const Expr& name) {
  const auto* constant = name.as<expr::Constant>();
  if (constant && constant->value.isNull()) return;
  if (!constant || TimeZone::isLocal(constant->value.as<std::string_view>())) {
    mayUseLocalZone_ = true;
    return;
  }
  try {
    parts_.insert(
        fmt::format("{:016x}", TimeZone(constant->value.as<std::string_view>()).hashOfRules()));
  } catch (const SQLException&) {
    parts_.insert("unknown");
  }
}

std::string ExpressionVersion::text() const { return fmt::to_string(fmt::join(parts_, " ")); }

}  // namespace bennu
