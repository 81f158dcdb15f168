#pragma once

// Determines a row's write time, and whether the row has expired.

#include <memory>
#include <optional>

#include "base/expr/evaluator.h"
#include "base/schema/table.h"
#include "storage/codec/row_decoder.h"

namespace bennu {

// Returns a row's write time: the value of its ROW_TIMESTAMP column if the table has one, and
// otherwise `now`. Throws IllegalData if the ROW_TIMESTAMP is negative.
[[nodiscard]] std::int64_t writeTimeFor(const Table& table, std::string_view storedKey,
                                        std::int64_t now);

// Tests stored rows against their table's TTL, at one fixed time. Writes treat an expired row as
// absent, whether or not it has been removed yet. It is not thread-safe.
class TtlCheck {
 public:
  // `table` must outlive this object, and need not have a TTL.
  TtlCheck(const Table& table, std::int64_t now) : table_(table), now_(now) {}

  // Returns false for an empty value, which stands for no row.
  [[nodiscard]] bool hasExpired(std::string_view key, std::string_view value) {
    return table_.ttl && !value.empty() && !isLive(key, value);
  }
  // Returns `value`, or an empty view if the row has expired.
  [[nodiscard]] std::string_view ifLive(std::string_view key, std::string_view value) {
    return hasExpired(key, value) ? std::string_view() : value;
  }
  // Returns a time after which no reader saw the row. The row must have expired.
  [[nodiscard]] std::int64_t expiryTimeOf(std::string_view value) const;

 private:
  struct Test {
    RunValues run;
    RowDecoder decoder;
    std::unique_ptr<Evaluator> liveCondition;
    Batch row;
  };

  [[nodiscard]] bool isLive(std::string_view key, std::string_view value);

  const Table& table_;
  std::int64_t now_;
  // Evaluates a TTL condition. It is created when a row first needs it.
  std::unique_ptr<Test> test_;
};

}  // namespace bennu
