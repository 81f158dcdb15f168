#include "storage/txn/write_set.h"

#include <algorithm>

namespace bennu {
namespace {

constexpr std::size_t maxSpareWrites = 8;

}  // namespace

bool WriteSet::empty() const { return std::ranges::all_of(tables_, &TableWrites::empty); }

std::size_t WriteSet::bytesHeld() const {
  std::size_t bytes = 0;
  for (const auto& writes : tables_) bytes += writes->bytesHeld();
  return bytes;
}

WriteSet::Tables::iterator WriteSet::positionOf(TableId table) {
  return std::ranges::lower_bound(tables_, table, {},
                                  [](const auto& writes) { return writes->table().id; });
}

TableWrites* WriteSet::find(const Table& table) {
  const auto discarded = std::ranges::find(discarded_, table.layout.store, &Discarded::store);
  if (discarded != discarded_.end()) return discarded->writes.get();
  const auto position = positionOf(table.id);
  if (!isAt(position, table.id)) return nullptr;
  // Only a rewrite, which makes a new store, changes how rows are encoded.
  if ((*position)->table().layout.store != table.layout.store)
    (*position)->requireCompatible(table);
  return position->get();
}

TableWrites& WriteSet::open(const TablePtr& table, std::size_t depth) {
  auto position = positionOf(table->id);
  if (!isAt(position, table->id)) {
    spares_.reserve(maxSpareWrites);
    if (spares_.empty()) spares_.push_back(std::make_unique<TableWrites>(space_));
    spares_.back()->reset(table);
    position = tables_.insert(position, std::move(spares_.back()));
    spares_.pop_back();
  }
  TableWrites& writes = **position;
  if (&writes.table() != table.get()) {
    if (writes.table().layout.store != table->layout.store) writes.requireCompatible(*table);
    writes.redefine(table);
  }
  writes.markAt(depth);
  return writes;
}

void WriteSet::discard(const Table& table, std::size_t depth) {
  const auto position = positionOf(table.id);
  if (!isAt(position, table.id)) return;
  (*position)->overlays().clear();
  discarded_.push_back({depth, table.layout.store, std::move(*position)});
  tables_.erase(position);
}

void WriteSet::rollBackTo(std::size_t depth) {
  for (; !discarded_.empty() && discarded_.back().depth >= depth; discarded_.pop_back()) {
    std::unique_ptr<TableWrites>& writes = discarded_.back().writes;
    auto position = positionOf(writes->table().id);
    if (isAt(position, writes->table().id)) position = tables_.erase(position);
    tables_.insert(position, std::move(writes));
  }
  for (const auto& writes : tables_) writes->rollBackTo(depth);
  std::erase_if(tables_, [](const auto& writes) { return writes->empty(); });
}

void WriteSet::release(std::size_t depth) noexcept {
  for (const auto& writes : tables_) writes->rows().release(depth);
  if (depth == 1) discarded_.clear();
  for (Discarded& each : discarded_) {
    each.depth = std::min(each.depth, depth - 1);
    each.writes->rows().release(depth);
  }
}

void WriteSet::clear() noexcept {
  discarded_.clear();
  for (auto& writes : tables_) {
    writes->reset(nullptr);
    if (spares_.size() < maxSpareWrites) spares_.push_back(std::move(writes));
  }
  tables_.clear();
}

}  // namespace bennu
