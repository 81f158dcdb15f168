#include "storage/txn/table_writes.h"

#include <algorithm>
#include <utility>

namespace bennu {

void TableWrites::reset(TablePtr table) {
  table_ = std::move(table);
  overlays_.clear();
  uniqueOwners_.clear();
  rules_.clear();
  hasQueriedRules_ = false;
  ruleBytes_ = 0;
  rows_.clear();
}

const RuleUse& TableWrites::keep(std::shared_ptr<UpsertRule> rule, const RunValues& run) {
  RuleUse& use = rules_.emplace_front(std::move(rule));
  if (use.rule->isOnDuplicate()) use.run = run;
  ruleBytes_ += sizeof use + use.run.parameters.size() * sizeof(Value);
  return use;
}

std::size_t TableWrites::bytesHeld() const {
  std::size_t bytes = rows_.bytesHeld() + uniqueOwners_.bytesHeld() + ruleBytes_;
  for (const auto& [store, overlay] : overlays_) bytes += overlay.bytesHeld();
  return bytes;
}

PendingView TableWrites::viewRows() {
  for (auto& [store, overlay] : overlays_) overlay.markStale(rows_.log());
  return rows_.view();
}

PendingView TableWrites::view(const Table& table, const RowLayout& layout, const ReadPoint& point) {
  PendingView pendingRows = viewRows();
  if (layout.store == table.layout.store || pendingRows.empty()) return pendingRows;

  // The overlay is taken out of the map while it changes, so that an error cannot leave a
  // half-updated overlay there.
  IndexOverlay overlay = std::move(overlays_[layout.store]);
  overlays_.erase(layout.store);
  const IndexOverlay::Basis basis{point.snapshot->sequence(),
                                  point.version->catalog.versionNumber()};
  if (overlay.basis() != basis) {
    overlay = IndexOverlay(basis);
    overlay.markStale(rows_.sorted());
  }
  PendingView entries = overlay.view(
      table, *table.findIndex(layout.store),
      {&table.layout, &point.version->store(table.layout), point.snapshot.get(), pendingRows});
  overlays_[layout.store] = std::move(overlay);
  return entries;
}

}  // namespace bennu
