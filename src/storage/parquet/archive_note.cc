#include "storage/parquet/archive_note.h"

#include <absl/strings/str_split.h>

#include "base/common/bytes.h"
#include "base/common/text.h"

namespace bennu {

std::string ArchiveNote::encode() const {
  if (fenceKeys.blockRows == 0) return "";
  std::string keys;
  appendVarint(keys, fenceKeys.blockRows);
  for (const std::vector<std::string>& group : fenceKeys.groups) {
    appendVarint(keys, group.size());
    for (const std::string& key : group) appendSized(keys, key);
  }
  if (types.empty()) return text::toHex(keys);
  std::string columns;
  for (const auto& [column, type] : types) {
    appendVarint(columns, column);
    appendLittleEndian(columns, type.id);
    appendLittleEndian(columns, type.element);
  }
  return text::toHex(keys) + ' ' + text::toHex(columns);
}

ArchiveNote ArchiveNote::decode(std::string_view text) {
  ArchiveNote note;
  if (text.empty()) return note;
  const std::pair<std::string_view, std::string_view> parts = absl::StrSplit(text, ' ');
  const std::string keys = text::fromHex(parts.first);
  std::string_view bytes = keys;
  note.fenceKeys.blockRows = takeVarint(bytes);
  while (!bytes.empty()) {
    std::vector<std::string>& group = note.fenceKeys.groups.emplace_back();
    for (std::uint64_t count = takeVarint(bytes); count > 0; --count)
      group.emplace_back(takeSized(bytes));
  }
  const std::string columns = text::fromHex(parts.second);
  for (bytes = columns; !bytes.empty();) {
    DataType& type = note.types[takeVarint<ColumnId>(bytes)];
    type.id = takeLittleEndian<TypeId>(bytes);
    type.element = takeLittleEndian<TypeId>(bytes);
  }
  return note;
}

}  // namespace bennu
