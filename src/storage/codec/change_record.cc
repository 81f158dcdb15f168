#include "storage/codec/change_record.h"

#include <absl/strings/escaping.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <set>
#include <vector>

#include "base/types/array_value.h"
#include "base/types/json_text.h"
#include "base/types/value_text.h"
#include "storage/codec/row_value.h"

namespace bennu {
namespace {

std::string jsonOf(const Value& value, const DataType& type) {
  if (value.isNull()) return "null";
  if (type.isArray()) {
    const VectorBuffer elements = arrays::decode(value.as<std::string_view>(), type);
    std::vector<std::string> texts;
    for (std::size_t i = 0; i < elements.size(); ++i)
      texts.push_back(jsonOf(elements.view(i).valueAt(0), type.elementType()));
    return fmt::format("[{}]", fmt::join(texts, ","));
  }
  if (type.isBinary()) return json::quote(absl::Base64Escape(value.as<std::string_view>()));
  const bool isString = type.isText() || type.isTemporal() ||
                        (type.isFromPostgres() && !type.isJson()) ||
                        (type.isFloating() && !std::isfinite(value.as<double>()));
  return isString ? json::quote(toText(value, type)) : toText(value, type);
}

// Formats `fields` as a JSON object. The image of a whole row has its non-key columns that are not
// NULL. The image of a write has the non-key columns that the write named.
std::string imageOf(const Table& source, std::string_view fields, bool isWholeRow) {
  std::set<ColumnId> named;
  for (std::string_view rest = fields; !isWholeRow && !rest.empty();)
    named.insert(takeField(rest).column);

  std::vector<std::string> members;
  VectorBuffer buffer;
  for (const Column* column : source.visibleColumns()) {
    if (column->isKey() || (!isWholeRow && !named.contains(column->id))) continue;
    buffer = VectorBuffer(column->type.physical());
    readFields({&fields, 1}, *column, buffer);
    if (isWholeRow && buffer.isNull(0)) continue;
    const bool isPlain = column->family == source.options.defaultFamily;
    members.push_back(json::quote(isPlain ? column->name : column->family + '.' + column->name) +
                      ':' + jsonOf(buffer.view().valueAt(0), column->type));
  }
  return fmt::format("{{{}}}", fmt::join(members, ","));
}

}  // namespace

std::string ChangeRecord::encode() const {
  std::string bytes{static_cast<char>(event), static_cast<char>(hadRow)};
  appendSized(bytes, written);
  if (!hadRow) return bytes;
  appendSized(bytes, before);
  return bytes.append(after);
}

ChangeRecord ChangeRecord::decode(std::string_view bytes) {
  ChangeRecord record{.event = takeLittleEndian<Event>(bytes),
                      .hadRow = takeBytes(bytes, 1).front() != 0};
  if (record.event > Event::Expiry) failTruncated();
  record.written = takeSized(bytes);
  if (record.hadRow) record.before = takeSized(bytes);
  record.after = record.hadRow ? bytes : record.written;
  return record;
}

std::string ChangeRecord::toJson(const Table& source, ChangeImages images) const {
  constexpr auto eventNames = std::to_array({"upsert", "delete", "ttl_delete"});
  std::string text =
      fmt::format(R"({{"event_type":"{}")", eventNames.at(static_cast<std::size_t>(event)));
  if (images.pre) text += R"(,"pre_image":)" + (hadRow ? imageOf(source, before, true) : "{}");
  if (images.change) text += R"(,"change_image":)" + imageOf(source, written, false);
  if (images.post)
    text += R"(,"post_image":)" + (event == Event::Upsert ? imageOf(source, after, true) : "{}");
  return text + '}';
}

}  // namespace bennu
