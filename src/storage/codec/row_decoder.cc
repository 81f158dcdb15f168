#include "storage/codec/row_decoder.h"

#include <algorithm>

#include "base/types/key_codec.h"
#include "storage/codec/row_key.h"
#include "storage/codec/row_value.h"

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
  while (firstRead_ < keyColumns_.size() && keyColumns_[firstRead_] == skipped) ++firstRead_;
}

std::string_view RowDecoder::takeLeadingParts(std::string_view storedKey) {
  std::string_view rest = storedKey.substr(prefixSize_);
  for (const KeyPart& part : std::span(layout_.key).first(firstRead_)) takeKeyPart(rest, part);
  // A key that ends here may have left out trailing NULLs, so it cannot serve as a prefix.
  leading_ = storedKey.substr(0, rest.empty() ? 0 : storedKey.size() - rest.size());
  return rest;
}

void RowDecoder::addKey(std::string_view prefix, std::string_view suffix) {
  wholeKey_.assign(prefix).append(suffix);
  keys_.push_back(copy(withoutLeadingParts(wholeKey_)));
}

void RowDecoder::clear() {
  bytes_.clear();
  keys_.clear();
  values_.clear();
  owners_.clear();
  copiedBytes_ = size_ = 0;
}

void RowDecoder::decode(Batch& batch) {
  for (std::size_t position = firstRead_; position < keyColumns_.size(); ++position) {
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
