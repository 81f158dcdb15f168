#include "interfaces/shell/printer.h"
#include "interfaces/shell/terminal_text.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <set>

namespace bennu::shell {
namespace {

std::string jsonString(std::string_view text) { return nlohmann::json(text).dump(); }

struct ElementFormatter {
  std::string operator()(std::monostate /*null*/) const { return "null"; }
  std::string operator()(bool value) const { return value ? "true" : "false"; }
  std::string operator()(std::int64_t value) const { return std::to_string(value); }
  std::string operator()(double value) const {
    return std::isfinite(value) ? fmt::format("{}", value) : fmt::format("\"{}\"", value);
  }
  // A DECIMAL is written as a string, because a JSON parser would round a number.
  std::string operator()(const Decimal& value) const { return jsonString(value.toString()); }
  std::string operator()(const Timestamp& value) const { return jsonString(value.toString()); }
  std::string operator()(const std::string& value) const { return jsonString(value); }
  std::string operator()(const std::vector<std::byte>& value) const {
    return jsonString(base64Of(value));
  }
};

std::string valueOf(const ResultSet& rows, const PrintableResult::Column& column) {
  using Kind = PrintableResult::Kind;
  if (rows.isNull(column.index)) return "null";
  switch (column.kind) {
    case Kind::Array: return jsonOf(rows.getArray(column.index));
    case Kind::Binary: return ElementFormatter()(rows.getBytes(column.index));
    case Kind::Boolean: return ElementFormatter()(rows.getBoolean(column.index));
    case Kind::Number:
      // JSON has no numbers for NaN and the infinities.
      if (std::isfinite(rows.getDouble(column.index))) return rows.getString(column.index);
      break;
    case Kind::Text: break;
  }
  return jsonString(rows.getStringView(column.index));
}

}  // namespace

std::string jsonOf(const Array& array) {
  std::string list = "[";
  for (const Array::Element& element : array.elements())
    list += (list.size() > 1 ? "," : "") + std::visit(ElementFormatter(), element);
  return list + ']';
}

std::int64_t printJson(const PrintableResult& printed, const Settings& /*settings*/, Output& out) {
  // Duplicate labels get a suffix, because a JSON parser keeps only one member with each name.
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const PrintableResult::Column& column : printed.columns) {
    std::string name = column.label;
    for (int number = 2; !taken.insert(name).second; ++number)
      name = fmt::format("{}_{}", column.label, number);
    names.push_back(jsonString(name));
  }
  std::int64_t count = 0;
  for (; printed.rows.next(); ++count) {
    std::string object;
    for (std::size_t i = 0; i < names.size(); ++i)
      object += (i == 0 ? '{' : ',') + names[i] + ':' + valueOf(printed.rows, printed.columns[i]);
    if (out.isTerminal()) object = printable(absl::StrReplaceAll(object, {{"\x7f", "\\u007f"}}));
    out.write((count == 0 ? "[" : ",\n") + object + '}');
  }
  out.write(count == 0 ? "[]\n" : "]\n");
  return count;
}

}  // namespace bennu::shell
