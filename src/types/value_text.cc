#include "types/value_text.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "common/text.h"
#include "types/calendar.h"

namespace bennu {

std::string toText(std::int64_t value, const DataType& type) {
  if (type.id == TypeId::Boolean) return value != 0 ? "true" : "false";
  return type.isTemporal() ? calendar::fromMillis(value).toString() : fmt::to_string(value);
}

std::string toText(double value, const DataType& type) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  std::string text =
      type.id == TypeId::Float ? fmt::to_string(static_cast<float>(value)) : fmt::to_string(value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

std::string toText(const Decimal& value, const DataType& /*type*/) { return value.toString(); }

std::string toText(const Timestamp& value, const DataType& /*type*/) { return value.toString(); }

std::string toText(std::string_view value, const DataType& type) {
  return type.isBinary() ? text::toHex(value) : std::string(value);
}

std::string describeValue(const Value& value, const DataType& type) {
  if (value.isNull()) return "NULL";
  std::string shown = text::excerpt(
      withPhysical(type.physical(), [&]<typename T>() { return toText(value.as<T>(), type); }));
  if (type.isBinary()) return fmt::format("x'{}'", shown);
  if (type.isTemporal()) return fmt::format("{} '{}'", type.name(), shown);
  if (type.isText()) return fmt::format("'{}'", absl::StrReplaceAll(shown, {{"'", "''"}}));
  return shown;
}

}  // namespace bennu
