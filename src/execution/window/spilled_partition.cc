#include "execution/window/spilled_partition.h"

#include <algorithm>

namespace bennu {
namespace {

std::vector<DataType> withFlags(std::vector<DataType> types) {
  types.emplace_back(TypeId::Boolean);
  return types;
}

}  // namespace

SpilledPartition::SpilledPartition(std::vector<DataType> types, ExecutionContext& context)
    : budget_(context.memory),
      rows_(withFlags(std::move(types)), context, std::make_shared<SpillArea>(context)) {}

void SpilledPartition::append(const Batch& rows, std::span<const std::int64_t> startsPeers) {
  if (size_ + rows.size > INT32_MAX)
    fail(ErrorCode::LimitExceeded, "A window's partition has too many rows.");
  std::vector<Vector> columns = rows.columns;
  columns.push_back({.values = startsPeers.data()});
  rows_.append(columns, allRows(rows.size));
  size_ += static_cast<RowIndex>(rows.size);
}

void SpilledPartition::finish() {
  rows_.finish();
  for (std::size_t block = 0; block < rows_.blockCount(); ++block)
    starts_.push_back(starts_.back() + static_cast<RowIndex>(rows_.rowsIn(block)));
}

std::size_t SpilledPartition::blockOf(RowIndex position) const {
  return std::ranges::upper_bound(starts_, position) - starts_.begin() - 1;
}

const Batch& SpilledPartition::read(std::size_t block) {
  auto* cached = std::ranges::find(cache_, block, &CachedBlock::block);
  if (cached == cache_.end()) {
    cached = std::ranges::min_element(cache_, {}, &CachedBlock::lastUse);
    cached->rows = &cached->cursor.read(rows_, block);
    cached->block = block;
  }
  cached->lastUse = ++uses_;
  return *cached->rows;
}

RowIndex SpilledPartition::nextPeersFrom(RowIndex position) {
  for (std::size_t block = blockOf(position); position < size_; ++block) {
    const auto* flags = read(block).columns.back().data<std::int64_t>();
    for (; position < starts_[block + 1]; ++position) {
      if (flags[position - starts_[block]] != 0) return position;
    }
  }
  return size_;
}

SpilledPartition::Totals& SpilledPartition::totalsOf(const WindowCall& call) {
  if (!totals_.contains(&call))
    totals_.emplace(&call, Totals{nullptr, VectorBuffer(call.result.type.physical()),
                                  MemoryReservation(budget_)});
  return totals_.at(&call);
}

}  // namespace bennu
