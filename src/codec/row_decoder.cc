#include "codec/row_decoder.h"

#include <algorithm>

#include "codec/key_codec.h"
#include "codec/row_key.h"
#include "codec/row_value.h"

namespace bennu {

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
  for (std::size_t position = 0; position < keyColumns_.size(); ++position) {
    const KeyPart& part = layout_.key[position];
    if (keyColumns_[position] != skipped) {
      readKeyParts(keys_, part, outputs_[keyColumns_[position]]);
    } else {
      for (std::string_view& key : keys_) takeKeyPart(key, part);
    }
  }
  for (std::string_view& value : values_) value = fieldsOf(value);
  for (const auto& [column, output] : valueColumns_) readFields(values_, *column, outputs_[output]);

  batch.size = size_;
  batch.columns.resize(outputs_.size());
  for (std::size_t i = 0; i < outputs_.size(); ++i) batch.columns[i] = outputs_[i].view();
}

}  // namespace bennu
