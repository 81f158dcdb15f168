#include "storage/table/expired_changes.h"

#include "base/common/error.h"
#include "base/types/key_codec.h"
#include "base/types/value_text.h"
#include "storage/catalog/record_keys.h"
#include "storage/codec/row_key.h"
#include "storage/codec/row_value.h"
#include "storage/kv/cursor.h"
#include "storage/table/ttl_check.h"

namespace bennu {
namespace {

std::string recordKeyOf(const Table& stream, const std::string& tenant) {
  return records::keyOf(records::expiredPosition, stream.id) + tenant;
}

}  // namespace

std::int64_t ExpiredChanges::positionOf(std::string_view key) const {
  key.remove_prefix(keyPrefixSize(stream_.layout));
  return readKeyPart(key, stream_.layout.key.front()).as<std::int64_t>();
}

std::string ExpiredChanges::tenantOf(std::string_view value) const {
  const Column& column = stream_.column(*stream_.tenantColumn());
  return toText(readField(fieldsOf(value), column), column.type);
}

std::int64_t ExpiredChanges::lastRemoved(const std::string& tenant) const {
  std::string record;
  if (!storage_.metadata().get(recordKeyOf(stream_, tenant), nullptr, record)) return 0;
  std::string_view bytes = record;
  return takeLittleEndian<std::int64_t>(bytes);
}

void ExpiredChanges::add(std::string_view key, std::string_view value) {
  added_[""] = positionOf(key);
  if (stream_.tenantColumn()) added_[tenantOf(value)] = positionOf(key);
}

void ExpiredChanges::record() {
  const std::scoped_lock lock(state_.positionMutex);
  WriteBatch batch;
  for (const auto& [tenant, position] : std::exchange(added_, {})) {
    std::string record;
    appendLittleEndian(record, std::max(position, lastRemoved(tenant)));
    batch.put(storage_.metadata(), recordKeyOf(stream_, tenant), record);
  }
  if (!batch.empty()) storage_.write(batch, Durability::Process);
}

// The stored changes are read before the record, so that one which is removed meanwhile is not
// missed.
void ExpiredChanges::requireNoneAfter(std::int64_t position, const std::string& tenant,
                                      std::int64_t now) const {
  const std::string owner = stream_.tenantColumn() ? tenant : "";
  RowKeyBuilder seen;
  seen.start(stream_.layout);
  seen.add(stream_.layout.key.front(), Value(position));

  TtlCheck ttlCheck(stream_, now);
  Cursor cursor(store_.keySpace(), nullptr, Direction::Forward);
  bool hasExpired = false;
  for (bool more = cursor.start({std::string(seen.finish()) + '\0', {fileSpace}});
       more && !hasExpired; more = cursor.step()) {
    if (!ttlCheck.hasExpired(cursor.key(), cursor.value())) break;
    hasExpired = owner.empty() || tenantOf(cursor.value()) == owner;
  }

  const bool hasRemovedAny = state_.deletedUntil.value() > 0;
  std::int64_t removed = lastRemoved(owner);
  // Format 1 removed changes without a record, so all that is known is where the stream now starts.
  if (removed == 0 && owner.empty() && hasRemovedAny)
    removed = cursor.start(KeySpan().under({rowSpace})) ? positionOf(cursor.key()) - 1
                                                        : state_.lastPosition.value();
  if (!hasExpired && removed <= position) return;
  fail(ErrorCode::HistoryGone,
       "Changes that follow position {} of {} have expired. Copy the table again, or read what is "
       "left with CDC_POSITION > 0.",
       position, stream_.name.toSql());
}

}  // namespace bennu
