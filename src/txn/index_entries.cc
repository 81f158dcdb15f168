#include "txn/index_entries.h"

#include "codec/row_value.h"

namespace bennu {
namespace {

std::vector<ColumnId> keyColumnsOf(const RowLayout& layout) {
  std::vector<ColumnId> columns;
  columns.reserve(layout.key.size());
  for (const KeyPart& part : layout.key) columns.push_back(part.column);
  return columns;
}

}  // namespace

IndexEntryMaker::IndexEntryMaker(const Table& table, const Index& index)
    : index_(index), decoder_(table, table.layout, keyColumnsOf(index.layout)) {}

std::span<const RowImage> IndexEntryMaker::make(std::span<const RowImage> rows) {
  decoder_.clear();
  for (const RowImage& row : rows) {
    if (!row.value.empty()) decoder_.add(row.key, row.value);
  }
  decoder_.decode(keyColumns_);

  const RowLayout& layout = index_.layout;
  bytes_.clear();
  entries_.assign(rows.size(), {});
  std::size_t decoded = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].value.empty()) continue;
    key_.start(layout);
    for (std::size_t part = 0; part < layout.key.size(); ++part) {
      key_.add(layout.key[part], keyColumns_.columns[part], decoded);
    }
    ++decoded;
    value_.assign(rows[i].value, 0, writeTimeSize);
    appendMergedFields(value_, "", fieldsOf(rows[i].value), layout.values);
    entries_[i] = {bytes_.copy(key_.finish()), bytes_.copy(value_)};
  }
  return entries_;
}

}  // namespace bennu
