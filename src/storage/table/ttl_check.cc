#include "storage/table/ttl_check.h"

#include <algorithm>

#include "base/types/calendar.h"
#include "base/types/key_codec.h"
#include "storage/codec/row_key.h"
#include "storage/codec/row_value.h"

namespace bennu {

std::int64_t writeTimeFor(const Table& table, std::string_view storedKey, std::int64_t now) {
  if (table.rowTimestampColumn == 0) return now;
  takeBytes(storedKey, keyPrefixSize(table.layout));
  auto part = table.layout.key.begin();
  for (; part->column != table.rowTimestampColumn; ++part) takeKeyPart(storedKey, *part);
  const Value value = readKeyPart(storedKey, *part);
  const std::int64_t time = part->type.physical() == Physical::Timestamp
                                ? calendar::toMillis(value.as<Timestamp>())
                                : value.as<std::int64_t>();
  if (time < 0) {
    fail(ErrorCode::IllegalData, "{} is the ROW_TIMESTAMP of {}, and cannot be before 1970.",
         quoteIfNeeded(table.column(part->column).name), table.name.toSql());
  }
  return std::min(time, latestWriteTime);
}

std::int64_t TtlCheck::expiryTimeOf(std::string_view value) const {
  return table_.ttl->seconds > 0 ? writeTimeOf(value) + table_.ttl->millis() : now_;
}

bool TtlCheck::isLive(std::string_view key, std::string_view value) {
  if (table_.ttl->seconds > 0) return expiryTimeOf(value) > now_;
  const StoredExpression& liveCondition = table_.ttl->liveCondition;
  if (!test_) {
    test_ = std::make_unique<Test>(RunValues{.statementTime = now_},
                                   RowDecoder(table_, table_.layout, liveCondition.columns));
    test_->liveCondition = liveCondition.compile(liveCondition.columns, test_->run);
  }
  test_->decoder.clear();
  test_->decoder.add(key, value);
  test_->decoder.decode(test_->row);
  return !test_->liveCondition->filter(test_->row, allRows(1)).empty();
}

}  // namespace bennu
