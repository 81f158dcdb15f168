#include "storage/codec/row_decoder.h"

#include <algorithm>

#include "base/types/key_codec.h"
#include "storage/codec/row_key.h"
#include "storage/codec/row_value.h"

namespace bennu {

namespace {

// Removes the leading `parts` from each key. Neighbouring keys mostly have the same prefix, and one
// comparison then skips all of these columns.
void skipLeadingParts(std::span<std::string_view> keys, std::span<const KeyPart> parts) {
  std::string_view leading;
  for (std::string_view& key : keys) {
    if (!leading.empty() && key.starts_with(leading)) {
      key.remove_prefix(leading.size());
      continue;
    }
    const std::string_view whole = key;
    for (const KeyPart& part : parts) takeKeyPart(key, part);
    // A key that ends here may have left out trailing NULLs, so it cannot serve as a prefix.
    leading = key.empty() ? key : whole.substr(0, whole.size() - key.size());
  }
}

}  // namespace

RowDecoder::RowDecoder(const Table& table, const RowLayout& layout,
                       std::span<const ColumnId> columns)
    : layout_(layout), prefixSize_(keyPrefixSize(layout)) {
  outputs_.reserve(columns.size());
  for (const ColumnId id : columns) {
    if (const std::optional<std::size_t> position = layout.keyPosition(id)) {
      keyColumns_.resize(std::max(keyColumns_.size(), *position + 1), skipped);
      keyColumns_[*position] = outputs_.size();
      outputs_.emplace_back(layout.key[*position].type.physical());
    } else {
      valueColumns_.push_back({&table.column(id), outputs_.size()});
      outputs_.emplace_back(table.column(id).type.physical());
    }
  }
  std::ranges::sort(valueColumns_, {}, [](const ValueColumn& value) { return value.column->id; });
}

void RowDecoder::clear() {
  bytes_.clear();
  keys_.clear();
  values_.clear();
  copiedBytes_ = size_ = 0;
}

void RowDecoder::decode(Batch& batch) {
  const auto firstRead = static_cast<std::size_t>(
      std::ranges::find_if(keyColumns_, [](std::size_t output) { return output != skipped; }) -
      keyColumns_.begin());
  if (firstRead > 0) skipLeadingParts(keys_, std::span(layout_.key).first(firstRead));
  for (std::size_t position = firstRead; position < keyColumns_.size(); ++position) {
    const KeyPart& part = layout_.key[position];
    if (keyColumns_[position] != skipped) {
      readKeyParts(keys_, part, outputs_[keyColumns_[position]]);
    } else {
      for (std::string_view& key : keys_) takeKeyPart(key, part);
    }
  }
  std::span<const ValueColumn> fields = valueColumns_;
  if (!fields.empty() && fields.back().column->id == writeTimeColumn) {
    readWriteTimes(values_, outputs_[fields.back().output]);
    fields = fields.first(fields.size() - 1);
  }
  for (std::string_view& value : values_) value = fieldsOf(value);
  for (const auto& [column, output] : fields) readFields(values_, *column, outputs_[output]);

  batch.size = size_;
  batch.columns.resize(outputs_.size());
  for (std::size_t i = 0; i < outputs_.size(); ++i) batch.columns[i] = outputs_[i].view();
}

}  // namespace bennu
