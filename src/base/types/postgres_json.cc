#include "base/types/postgres_json.h"

#include <cmath>

#include "base/types/array_value.h"
#include "base/types/json_text.h"

namespace bennu::postgres {

std::string jsonOf(const Value& value, const DataType& type, const Style& style) {
  if (value.isNull()) return "null";
  if (type.isJson()) return std::string(value.as<std::string_view>());
  if (type.id == TypeId::Boolean) return value.as<std::int64_t>() != 0 ? "true" : "false";
  if (type.isArray()) {
    const VectorBuffer elements = arrays::decode(value.as<std::string_view>(), type);
    std::string array = "[";
    for (std::size_t i = 0; i < elements.size(); ++i)
      array.append(i > 0 ? "," : "")
          .append(jsonOf(elements.view(i).valueAt(0), type.elementType(), style));
    return array + ']';
  }
  std::string text = formatText(value, type, style);
  if (type.isNumber() && type.domain == Domain::None &&
      (!type.isFloating() || std::isfinite(value.as<double>())))
    return text;
  if (const std::size_t space = text.find(' ');
      type.isTemporal() && type.id != TypeId::LocalDate && space != std::string::npos) {
    // JSON has ISO 8601's form, in which an offset always has its minutes.
    text[space] = 'T';
    const std::size_t offset = text.find_first_of("+-", space);
    if (offset != std::string::npos && text.find(':', offset) == std::string::npos)
      text.insert(offset + 3, ":00");
  }
  return json::quote(text);
}

}  // namespace bennu::postgres
