#include "storage/index/index_entries.h"

#include <map>
#include <set>

#include "base/types/key_codec.h"
#include "storage/codec/row_value.h"

namespace bennu {
namespace {

// Returns the stored columns that the index's key and its condition depend on.
std::vector<ColumnId> inputsOf(const Table& table, const Index& index) {
  std::set<ColumnId> inputs;
  if (index.condition)
    inputs.insert(index.condition->columns.begin(), index.condition->columns.end());
  for (const KeyPart& part : index.layout.key) {
    const std::optional<StoredExpression>& storedExpression =
        table.column(part.column).storedExpression;
    storedExpression
        ? inputs.insert(storedExpression->columns.begin(), storedExpression->columns.end())
        : void(inputs.insert(part.column));
  }
  return {inputs.begin(), inputs.end()};
}

std::unique_ptr<Evaluator> compile(const StoredExpression& storedExpression,
                                   std::span<const ColumnId> columns) {
  static const auto* const noValues = new RunValues();
  return storedExpression.compile(columns, *noValues);
}

}  // namespace

IndexEntryMaker::IndexEntryMaker(const Table& table, const Index& index)
    : IndexEntryMaker(table, index, inputsOf(table, index)) {}

IndexEntryMaker::IndexEntryMaker(const Table& table, const Index& index,
                                 const std::vector<ColumnId>& columns)
    : index_(index),
      decoder_(table, table.layout, columns),
      sources_(index.layout.key.size()),
      keyColumns_(sources_.size()) {
  if (index.condition) condition_ = compile(*index.condition, columns);
  for (std::size_t part = 0; part < sources_.size(); ++part) {
    const Column& column = table.column(index.layout.key[part].column);
    if (column.storedExpression)
      sources_[part].storedExpression = compile(*column.storedExpression, columns);
    sources_[part].position = std::ranges::lower_bound(columns, column.id) - columns.begin();
  }
}

std::span<const RowImage> IndexEntryMaker::make(std::span<const RowImage> rows) {
  decoder_.clear();
  positions_.clear();
  for (RowIndex place = 0; place < rows.size(); ++place) {
    if (rows[place].value.empty()) continue;
    decoder_.add(rows[place].key, rows[place].value);
    positions_.push_back(place);
  }
  entries_.assign(rows.size(), {});
  if (positions_.empty()) return entries_;
  decoder_.decode(decoded_);

  Selection held = allRows(decoded_.size);
  if (condition_) held = condition_->filter(decoded_, held);
  if (held.empty()) return entries_;
  for (std::size_t part = 0; part < sources_.size(); ++part) {
    auto& [position, storedExpression, indexes] = sources_[part];
    keyColumns_[part] = storedExpression ? storedExpression->evaluate(decoded_, held)
                                         : decoded_.columns[position].select(held, indexes);
  }

  const RowLayout& layout = index_.layout;
  bytes_.clear();
  for (std::size_t i = 0; i < held.size(); ++i) {
    key_.start(layout);
    for (std::size_t part = 0; part < layout.key.size(); ++part) {
      key_.add(layout.key[part], keyColumns_[part], i);
    }
    const std::string_view row = rows[positions_[held[i]]].value;
    value_.assign(row, 0, writeTimeSize);
    appendMergedFields(value_, "", fieldsOf(row), layout.values);
    entries_[positions_[held[i]]] = {bytes_.copy(key_.finish()), bytes_.copy(value_)};
  }
  return entries_;
}

std::span<const RowImage> IndexEntryMaker::make(std::span<const RowImage> rows,
                                                absl::FunctionRef<bool(std::size_t)> isReplaced) {
  try {
    return make(rows);
  } catch (const SQLException& error) {
    if (hasCode(error, ErrorCode::Corruption)) throw;
  }
  std::vector sound(rows.begin(), rows.end());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    try {
      if (isReplaced(i)) (void)make(rows.subspan(i, 1));
    } catch (const SQLException&) {
      sound[i] = {};
    }
  }
  return make(sound);
}

std::string rowKeyOf(const Table& table, const Index& index, std::string_view entryKey) {
  takeBytes(entryKey, keyPrefixSize(index.layout));
  std::map<ColumnId, Value> values;
  for (const KeyPart& part : index.layout.key) values[part.column] = readKeyPart(entryKey, part);
  RowKeyBuilder key;
  key.start(table.layout);
  for (const KeyPart& part : table.layout.key) key.add(part, values[part.column]);
  return std::string(key.finish());
}

std::string_view uniquePartOf(const Index& index, std::string_view entryKey) {
  std::string_view rest = entryKey;
  takeBytes(rest, keyPrefixSize(index.layout));
  for (const KeyPart& part : std::span(index.layout.key).first(index.indexedColumns)) {
    if (takeKeyPart(rest, part).front() == nullMarker && part.isNullable) return {};
  }
  return entryKey.substr(0, entryKey.size() - rest.size());
}

std::string describeEntry(const Table& table, const Index& index, std::string_view entryKey) {
  return describeKey(table, index.layout, index.indexedColumns, entryKey);
}

}  // namespace bennu
