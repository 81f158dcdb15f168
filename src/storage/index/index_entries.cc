#include "storage/index/index_entries.h"

#include <map>
#include <set>

#include "base/types/key_codec.h"
#include "storage/codec/row_value.h"

namespace bennu {
namespace {

std::span<const KeyPart> derivedPartsOf(const Index& index) {
  return std::span(index.layout.key).first(index.hasPostings() ? 1 : index.layout.key.size());
}

// Returns the stored columns that the index's key and its condition depend on.
std::vector<ColumnId> inputsOf(const Table& table, const Index& index) {
  std::set<ColumnId> inputs;
  if (index.condition)
    inputs.insert(index.condition->columns.begin(), index.condition->columns.end());
  for (const KeyPart& part : derivedPartsOf(index)) {
    const std::optional<StoredExpression>& storedExpression =
        table.column(part.column).storedExpression;
    if (storedExpression) {
      inputs.insert(storedExpression->columns.begin(), storedExpression->columns.end());
    } else {
      inputs.insert(part.column);
    }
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
      documents_(index.hasPostings() ? std::make_unique<DocumentMaker>(index) : nullptr),
      sources_(derivedPartsOf(index).size()),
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

  bytes_.clear();
  for (std::size_t i = 0; i < held.size(); ++i) {
    const RowIndex place = positions_[held[i]];
    entries_[place] = documents_ ? documentOf(rows[place], i) : keyedEntryOf(rows[place], i);
  }
  return entries_;
}

RowImage IndexEntryMaker::keyedEntryOf(const RowImage& row, std::size_t position) {
  const RowLayout& layout = index_.layout;
  key_.start(layout);
  for (std::size_t part = 0; part < layout.key.size(); ++part)
    key_.add(layout.key[part], keyColumns_[part], position);
  value_.assign(row.value, 0, writeTimeSize);
  appendMergedFields(value_, "", fieldsOf(row.value), layout.values);
  return {bytes_.copy(key_.finish()), bytes_.copy(value_)};
}

RowImage IndexEntryMaker::documentOf(const RowImage& row, std::size_t position) {
  const Vector& values = keyColumns_.front();
  if (values.isNull(position)) return {};
  return {bytes_.copy(row.key),
          bytes_.copy(documents_->make(values.at<std::string_view>(position)))};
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

void removeEntry(const Index& index, const RowImage& before, const RowImage& after,
                 EntryWriter write) {
  if (before.key.empty()) return;
  if (!index.hasPostings()) {
    if (before.key != after.key) write(before.key, {});
    return;
  }
  compareDocuments(before.key, before.value, after.value,
                   [&](std::string_view term, const Posting& /*old*/, const Posting* kept) {
                     if (!kept)
                       write(postings::keyOf(postings::Kind::Change, term, before.key),
                             postings::encodeChange({}));
                   });
}

void putEntry(const Index& index, const RowImage& before, const RowImage& after,
              EntryWriter write) {
  if (after.key.empty()) return;
  if (!index.hasPostings()) {
    if (before.key != after.key || fieldsOf(before.value) != fieldsOf(after.value))
      write(after.key, after.value);
    return;
  }
  compareDocuments(after.key, after.value, before.value,
                   [&](std::string_view term, const Posting& posting, const Posting* old) {
                     if (!old || *old != posting)
                       write(postings::keyOf(postings::Kind::Change, term, after.key),
                             postings::encodeChange(posting));
                   });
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
