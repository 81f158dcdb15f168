#include "storage/txn/change_recorder.h"

#include "base/types/key_codec.h"
#include "storage/codec/row_value.h"

namespace bennu {

std::vector<Store*> ChangeRecorder::storesOf(const CatalogVersion& version, const Table& table) {
  std::vector<Store*> stores;
  if (table.history) stores.push_back(&version.store(table.history->layout));
  if (table.streamId != 0)
    stores.push_back(&version.store(version.catalog.findTable(table.streamId)->layout));
  return stores;
}

ChangeRecorder::ChangeRecorder(const CatalogVersion& version, const Table& table, RowSink& sink)
    : table_(table), sink_(sink) {
  if (table.history) history_ = &version.store(table.history->layout);
  if (table.streamId == 0) return;
  stream_ = version.catalog.findTable(table.streamId);
  changes_ = &version.store(stream_->layout);
  positions_ = &version.state(*stream_).lastPosition;
  positions_->raiseTo(stream_->as<StreamDefinition>().startsAfter);
}

std::optional<HistoryHead> ChangeRecorder::headOf(std::string_view key) const {
  std::string record;
  if (!history_ || !history_->keySpace().get(key, nullptr, record)) return std::nullopt;
  return HistoryHead::decode(record);
}

void ChangeRecorder::keepVersion(std::string_view key, std::string_view value, std::int64_t until) {
  // No reader sees a version that ends in the millisecond in which it was written.
  if (!history_ || writeTimeOf(value) >= until) return;
  HistoryHead head = headOf(key).value_or(HistoryHead{.firstTime = writeTimeOf(value)});
  head.lastUntil = std::max(head.lastUntil, until);
  sink_.write(*history_, RowVersion::keyOf(key, head.end++),
              RowVersion{head.lastUntil, value}.encode());

  for (std::string record; std::cmp_greater_equal(head.end - head.oldest, table_.options.versions);
       ++head.oldest) {
    const std::string oldest = RowVersion::keyOf(key, head.oldest);
    if (!history_->keySpace().get(oldest, nullptr, record)) failTruncated();
    head.trimmedUntil = RowVersion::decode(record).until;
    sink_.write(*history_, oldest, {});
  }
  sink_.write(*history_, key, head.encode());
}

void ChangeRecorder::forgetVersions(std::string_view key) {
  const std::optional<HistoryHead> head = headOf(key);
  if (!head) return;
  for (std::uint64_t number = head->oldest; number < head->end; ++number)
    sink_.write(*history_, RowVersion::keyOf(key, number), {});
  sink_.write(*history_, key, {});
}

void ChangeRecorder::appendChange(ChangeRecord::Event event, const Change& change,
                                  std::int64_t time) {
  if (!stream_) return;
  startRowValue(value_, time);
  std::string_view parts = change.key.substr(keyPrefixSize(table_.layout));
  ColumnId column = 0;
  for (const KeyPart& part : table_.layout.key)
    appendField(value_, stream_->column(++column), readKeyPart(parts, part));

  const auto fields = [](std::string_view value) {
    return value.empty() ? value : fieldsOf(value);
  };
  const ChangeRecord record{event, !change.before.empty(), fields(change.before),
                            fields(change.written), fields(change.after)};
  appendField(value_, stream_->column(StreamDefinition::recordColumn), Value(record.encode()));

  key_.start(stream_->layout);
  key_.add(stream_->layout.key.front(), Value(positions_->advance()));
  sink_.write(*changes_, key_.finish(), value_);
}

}  // namespace bennu
