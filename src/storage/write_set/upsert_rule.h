#pragma once

// Upserts whose effect depends on the row that is there: by ON DUPLICATE KEY, ROW_TS or a TTL.
//
// A statement works out that effect from the row that it sees, and keeps the steps that it took.
// If the row is another at commit, the steps are taken again under the row's lock. So such upserts
// are atomic, and do not conflict with one another.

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

// Whether a value's ROW_TS is older than that of the row that it would go over.
[[nodiscard]] bool isStale(const Table& table, std::string_view offered, std::string_view present);

// For one thread.
class UpsertRule {
 public:
  UpsertRule(TablePtr table, std::optional<OnDuplicate> onDuplicate);

  [[nodiscard]] bool isOnDuplicate() const { return onDuplicate_.has_value(); }
  // What to lay over `present`, which is empty if there is no row: `offered`, or a value that lasts
  // until the next call. Empty if the row stays as it is.
  [[nodiscard]] std::string_view apply(std::string_view key, std::string_view present,
                                       std::string_view offered, const RunValues& run);

 private:
  [[nodiscard]] std::string_view assign(std::string_view key, std::string_view present,
                                        std::string_view offered);

  TablePtr table_;
  std::optional<OnDuplicate> onDuplicate_;
  RunValues run_;
  std::optional<RowDecoder> decoder_;
  std::unique_ptr<Evaluator> isIdle_;
  std::optional<EvaluatorList> values_;
  Batch row_;
  std::string fields_;
  std::string value_;
};

// One run of a statement that has a rule. Its transaction keeps it.
struct RuleUse {
  std::shared_ptr<UpsertRule> rule;
  RunValues run;
};

// What the `basis` of a Replayed row points to. It lies among the pending rows' bytes.
struct UpsertStep {
  Fingerprint read;               // Of the stored value that the first step saw.
  const char* earlier = nullptr;  // The step before, for the same key.
  const RuleUse* use = nullptr;   // Null for a plain upsert.
  std::string_view offered;

  [[nodiscard]] static UpsertStep at(const char* bytes) {
    return loadLittleEndian<UpsertStep>(bytes);
  }
  [[nodiscard]] const char* keepIn(Arena& bytes) const {
    return bytes.copy({reinterpret_cast<const char*>(this), sizeof *this}).data();
  }
  // A copy of the steps that end with this one, put after those that end at `last`.
  [[nodiscard]] const char* following(const char* last, Arena& bytes) const;
};

struct Replay {
  WriteKind kind = WriteKind::Upsert;
  std::string value;  // Empty if no step wrote.
  bool didEveryStepWrite = true;
  bool hasOnDuplicate = false;
};

// The effect of a Replayed row's steps on `present`.
[[nodiscard]] Replay replay(const PendingRow& row, std::string_view present, TtlCheck& ttlCheck);

}  // namespace bennu
