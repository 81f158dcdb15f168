#pragma once

// When a row counts as written, and whether it has expired.

#include <memory>
#include <optional>

#include "base/expr/evaluator.h"
#include "base/schema/table.h"
#include "storage/codec/row_decoder.h"

namespace bennu {

// `now`, unless the table has a ROW_TIMESTAMP. Throws 201 if that is negative.
[[nodiscard]] std::int64_t writeTimeFor(const Table& table, std::string_view storedKey,
                                        std::int64_t now);

// Tests stored rows against their table's TTL, at one moment. To a write an expired row is no row,
// whether or not it has been removed yet. For one thread.
class TtlCheck {
 public:
  // `table` must outlive it, and need not have a TTL.
  TtlCheck(const Table& table, std::int64_t now) : table_(table), now_(now) {}

  // False for an empty value.
  [[nodiscard]] bool hasExpired(std::string_view key, std::string_view value) {
    return table_.ttl && !value.empty() && !isLive(key, value);
  }
  // Nothing in place of a value that has expired.
  [[nodiscard]] std::string_view ifLive(std::string_view key, std::string_view value) {
    return hasExpired(key, value) ? std::string_view() : value;
  }
  // For a row that has expired: a time after which no reader saw it.
  [[nodiscard]] std::int64_t endOf(std::string_view value) const;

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
  std::unique_ptr<Test> test_;  // For a condition, once a row needs it.
};

}  // namespace bennu
