#include "base/types/value_text.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "base/common/text.h"
#include "base/types/array_value.h"
#include "base/types/calendar.h"
#include "base/types/postgres_text.h"

namespace bennu {

namespace {

std::string inQuotes(std::string_view text) {
  return fmt::format("'{}'", absl::StrReplaceAll(text, {{"'", "''"}}));
}

}  // namespace

std::string toText(std::int64_t value, const DataType& type) {
  if (type.isFromPostgres())
    return postgres::formatText(Value(value), type, postgres::defaultStyle());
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

std::string toText(const Timestamp& value, const DataType& type) {
  return type.isFromPostgres() ? postgres::formatText(Value(value), type, postgres::defaultStyle())
                               : value.toString();
}

std::string toText(std::string_view value, const DataType& type) {
  if (type.isFromPostgres())
    return postgres::formatText(Value(value), type, postgres::defaultStyle());
  if (!type.isArray()) return type.isBinary() ? text::toHex(value) : std::string(value);

  const DataType element = type.elementType();
  const VectorBuffer elements = arrays::decode(value, type);
  std::string shown = "[";
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (i > 0) shown += ", ";
    const std::string text = toText(elements.view(i).valueAt(0), element);
    const bool isQuoted = !elements.isNull(i) &&
                          (element.isText() || element.isTemporal() || element.isFromPostgres());
    shown += isQuoted ? inQuotes(text) : text;
  }
  return shown + ']';
}

std::string toText(const Value& value, const DataType& type) {
  if (value.isNull()) return "NULL";
  return withPhysical(type.physical(), [&]<typename T>() { return toText(value.as<T>(), type); });
}

std::string describeValue(const Value& value, const DataType& type) {
  if (value.isNull()) return "NULL";
  std::string shown = text::excerpt(toText(value, type));
  if (type.isBinary()) return fmt::format("x'{}'", shown);
  if (type.isTemporal() || type.isFromPostgres()) return fmt::format("{} '{}'", type.name(), shown);
  if (type.isText()) return inQuotes(shown);
  return shown;
}

std::string sqlLiteral(const Value& value, const DataType& type) {
  if (value.isNull()) return "NULL";
  if (type.isArray()) {
    const VectorBuffer elements = arrays::decode(value.as<std::string_view>(), type);
    std::vector<std::string> items;
    for (std::size_t i = 0; i < elements.size(); ++i)
      items.push_back(sqlLiteral(elements.view(i).valueAt(0), type.elementType()));
    return fmt::format("ARRAY[{}]", fmt::join(items, ", "));
  }
  std::string shown = toText(value, type);
  if (type.isBinary()) return fmt::format("x'{}'", shown);
  if (type.isFromPostgres())
    return fmt::format("CAST({} AS {})", sqlLiteral(Value(shown), TypeId::Varchar), type.name());
  if (type.isTemporal()) return fmt::format("{} '{}'", type.name(), shown);
  if (type.isFloating()) return fmt::format("CAST('{}' AS {})", shown, type.name());
  return type.physical() == Physical::Bytes ? inQuotes(absl::StrReplaceAll(shown, {{"\\", "\\\\"}}))
                                            : shown;
}

}  // namespace bennu
