#include "storage/txn/table_writes.h"

#include <algorithm>

#include "base/common/error.h"

namespace bennu {

bool keepsEncoding(const DataType& from, const DataType& to) {
  const bool areBothVarchar = from.id == TypeId::Varchar && to.id == TypeId::Varchar;
  return from == to ||
         (areBothVarchar && (to.length == 0 || (from.length > 0 && from.length <= to.length)));
}

void TableWrites::reset(TablePtr table) noexcept {
  table_ = std::move(table);
  overlays_.clear();
  bulk_ = nullptr;
  hasUnlockedRows_ = false;
  forgetRules();
  rows_.clear();
}

void TableWrites::forgetRules() noexcept {
  rules_.clear();
  hasQueriedRules_ = false;
  ruleBytes_ = 0;
}

void TableWrites::requireCompatible(const Table& now) const {
  if (&now == table_.get()) return;
  const std::vector<KeyPart>& key = table_->layout.key;
  const bool keepsKey =
      std::ranges::mismatch(key, now.layout.key, {}, &KeyPart::column, &KeyPart::column).in1 ==
      key.end();
  const auto isKept = [&](const Column& column) {
    const auto same = std::ranges::lower_bound(now.columns, column.id, {}, &Column::id);
    return same == now.columns.end() || same->id != column.id || column.storedExpression ||
           keepsEncoding(column.type, same->type);
  };
  if (keepsKey && std::ranges::all_of(table_->columns, isKept)) return;
  fail(ErrorCode::Conflict,
       "Another transaction changed the key or a type of {} after this one wrote to it. This one "
       "is rolled back, and can be run again.",
       now.name.toSql());
}

BulkRows& TableWrites::startBulk(const ExternalSort::Resources& resources) {
  if (!bulk_) bulk_ = std::make_unique<BulkRows>(resources);
  return *bulk_;
}

// Only a transaction of one statement has bulk rows before its commit, so any rollback undoes them.
void TableWrites::rollBackTo(std::size_t depth) {
  bulk_ = nullptr;
  if (const std::optional<std::uint64_t> position = rows_.rollBackTo(depth))
    overlays_.noteRolledBack(*position);
}

void TableWrites::spill(const std::filesystem::path& directory, PendingWrites::Resolver resolve) {
  rows_.spill(directory, resolve);
  forgetRules();
}

const RuleUse& TableWrites::keep(std::shared_ptr<UpsertRule> rule, const RunValues& run) {
  RuleUse& use = rules_.emplace_front(std::move(rule));
  if (use.rule->isOnDuplicate()) use.run = run;
  ruleBytes_ += sizeof use + use.run.parameters.size() * sizeof(Value);
  return use;
}

}  // namespace bennu
