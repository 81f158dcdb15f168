#pragma once

// Handles upserts whose effect depends on the existing row, because of ON DUPLICATE KEY, ROW_TS, a
// TTL, or a default that is written only into a new row.
//
// A statement computes that effect from the row that it sees, and records the steps that it took.
// If the stored row has changed by the time of the commit, the steps are replayed under the row
// lock. So such upserts are atomic, and do not conflict with one another.

#include <memory>
#include <optional>
#include <string>

#include "base/common/bytes.h"
#include "base/common/hash.h"
#include "base/expr/evaluator.h"
#include "base/schema/table.h"
#include "storage/codec/row_decoder.h"
#include "storage/table/ttl_check.h"
#include "storage/write_set/duplicate_key_action.h"
#include "storage/write_set/pending_rows.h"

namespace bennu {

// Returns whether the ROW_TS of `offered` is older than the ROW_TS of the existing row, `present`.
[[nodiscard]] bool hasOlderRowTs(const Table& table, std::string_view offered,
                                 std::string_view present);

// Sets `result` to a row value without the fields of `columns`, which must ascend.
void removeFields(std::string_view value, std::span<const ColumnId> columns, std::string& result);

// Decides what one statement's upsert writes, given the existing row. It is not thread-safe.
class UpsertRule {
 public:
  // `defaulted` are the columns whose offered values are only defaults, in ascending order.
  UpsertRule(TablePtr table, std::optional<OnDuplicate> onDuplicate,
             std::vector<ColumnId> defaulted);

  [[nodiscard]] bool isOnDuplicate() const { return onDuplicate_.has_value(); }
  // Returns the value to merge into the existing row `present`, which is empty if there is no row.
  // The result is either `offered` or a value that is valid until the next call. It is empty if the
  // row stays unchanged.
  [[nodiscard]] std::string_view apply(std::string_view key, std::string_view present,
                                       std::string_view offered, const RunValues& run);

 private:
  [[nodiscard]] std::string_view assign(std::string_view key, std::string_view present,
                                        std::string_view offered);

  TablePtr table_;
  std::optional<OnDuplicate> onDuplicate_;
  std::vector<ColumnId> defaulted_;
  RunValues run_;
  std::optional<RowDecoder> decoder_;
  std::unique_ptr<Evaluator> skipCondition_;
  std::optional<EvaluatorList> values_;
  Batch row_;
  std::string fields_;
  std::string value_;
};

// One execution of a statement that has an UpsertRule. The transaction owns it.
struct RuleUse {
  std::shared_ptr<UpsertRule> rule;
  RunValues run;
};

// One recorded upsert, which the `basis` of a Replayed row points to. Steps are stored in the arena
// of the pending rows.
struct UpsertStep {
  // The fingerprint of the stored value that the first step saw.
  Fingerprint read;
  const char* earlier = nullptr;  // The previous step for the same key, or null.
  const RuleUse* use = nullptr;   // This is null for a plain upsert.
  std::string_view offered;

  [[nodiscard]] static UpsertStep at(const char* bytes) {
    return loadLittleEndian<UpsertStep>(bytes);
  }
  [[nodiscard]] const char* keepIn(Arena& bytes) const {
    return bytes.copy({reinterpret_cast<const char*>(this), sizeof *this}).data();
  }
  // Copies the chain of steps that ends with this step, and links the copy after the chain that
  // ends at `last`. Returns the last step of the combined chain.
  [[nodiscard]] const char* following(const char* last, Arena& bytes) const;
};

// The outcome of replaying the steps of a row.
struct Replay {
  WriteKind kind = WriteKind::Upsert;
  std::string value;  // The value to write, which is empty if no step wrote anything.
  bool didEveryStepWrite = true;
  bool hasOnDuplicate = false;
};

// Returns whether a tombstone outranks any step of a Replayed row.
[[nodiscard]] bool hasStepOlderThan(const Table& table, const PendingRow& row,
                                    std::string_view tombstone);

// Applies the steps of a Replayed row to the existing row `present`, and returns their effect. If
// there is no such row, `tombstone` may be that of a deleted one.
[[nodiscard]] Replay replay(const Table& table, const PendingRow& row, std::string_view present,
                            std::string_view tombstone, TtlCheck& ttlCheck);

}  // namespace bennu
