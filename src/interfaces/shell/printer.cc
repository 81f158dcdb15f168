#include "interfaces/shell/printer.h"

#include <absl/strings/escaping.h>

namespace bennu::shell {
namespace {

PrintableResult::Kind kindOf(const ResultSetMetaData& columns, int index) {
  using Kind = PrintableResult::Kind;
  if (columns.getColumnTypeName(index).ends_with("ARRAY")) return Kind::Array;
  switch (columns.getColumnType(index)) {
    case Types::TinyInt:
    case Types::SmallInt:
    case Types::Integer:
    case Types::BigInt:
    case Types::Float:
    case Types::Double:
    case Types::Decimal:
    case Types::UnsignedTinyInt:
    case Types::UnsignedSmallInt:
    case Types::UnsignedInt:
    case Types::UnsignedLong:
    case Types::UnsignedFloat:
    case Types::UnsignedDouble: return Kind::Number;
    case Types::Boolean: return Kind::Boolean;
    case Types::Binary:
    case Types::Varbinary:
    case Types::VarbinaryEncoded: return Kind::Binary;
    default: return Kind::Text;
  }
}

}  // namespace

PrintableResult::PrintableResult(ResultSet& result, std::span<const std::string> labels)
    : rows(result) {
  const ResultSetMetaData all = result.getMetaData();
  const auto add = [&](int index) {
    columns.push_back({index, all.getColumnLabel(index), kindOf(all, index)});
  };
  for (const std::string& label : labels) add(result.findColumn(label));
  for (int index = 1; labels.empty() && index <= all.getColumnCount(); ++index) add(index);
}

std::int64_t printRows(const PrintableResult& printed, const Settings& settings, Output& out) {
  switch (settings.format) {
    case Format::Table: return printTable(printed, settings, out);
    case Format::Vertical: return printVertical(printed, settings, out);
    case Format::Json: return printJson(printed, settings, out);
    case Format::Csv:
    case Format::Tsv: break;
  }
  return printSeparated(printed, settings, out);
}

std::string base64Of(std::span<const std::byte> bytes) {
  return absl::Base64Escape({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace bennu::shell
