#include "execution/aggregate/spilled_values.h"

#include <algorithm>

#include "base/types/vector_hash.h"

namespace bennu {
namespace {

constexpr RowIndex noGroup = ~RowIndex{0};

}  // namespace

std::size_t SpilledValues::bytesHeld() const {
  std::size_t bytes = 0;
  for (const Part& part : parts_) bytes += part.groups.capacity() * sizeof(RowIndex);
  return bytes;
}

// The group has no say in the partition, so that the rows of merged groups still meet.
void SpilledValues::add(const RowSet& rows) {
  if (!open_)
    open_ = parts_.emplace_back(std::make_shared<SpilledPartitions>(types_, context_)).rows.get();
  Batch batch;
  for (std::size_t first = 0; first < rows.size(); first += batch.size) {
    rows.rows().view(batch, first);
    open_->add(batch, std::span(batch.columns).subspan(1));
  }
}

void SpilledValues::finish() {
  if (open_) std::exchange(open_, nullptr)->finish();
}

void SpilledValues::merge(const SpilledValues& other, std::span<const RowIndex> from,
                          std::span<const RowIndex> to) {
  if (other.empty() || from.empty()) return;
  std::vector<RowIndex> renamed(std::ranges::max(from) + 1, noGroup);
  for (std::size_t i = 0; i < from.size(); ++i) renamed[from[i]] = to[i];
  for (const Part& part : other.parts_) {
    std::vector<RowIndex> groups = part.groups.empty() ? renamed : part.groups;
    if (!part.groups.empty()) {
      for (RowIndex& group : groups) group = group < renamed.size() ? renamed[group] : noGroup;
    }
    if (std::ranges::any_of(groups, [](RowIndex group) { return group != noGroup; }))
      parts_.push_back({part.rows, std::move(groups)});
  }
}

void SpilledValues::forEachSet(absl::FunctionRef<void(const RowSet&)> visit) const {
  std::vector<Subset> subsets;
  for (std::size_t partition = 0; partition < SpilledPartitions::count; ++partition)
    subsets.push_back({partition});
  while (!subsets.empty()) {
    const Subset subset = subsets.back();
    subsets.pop_back();
    if (RowSet set(types_); collect(subset, set)) {
      visit(set);
      continue;
    }
    for (const std::uint64_t bit : {subset.mask + 1, std::uint64_t{0}})
      subsets.push_back({subset.partition, subset.mask * 2 + 1, subset.bits | bit});
  }
}

bool SpilledValues::collect(const Subset& subset, RowSet& set) const {
  constexpr std::uint64_t finestMask = 1023;
  MemoryReservation memory(context_.memory);
  RowSpool::Cursor cursor;
  std::vector<std::int64_t> groups;
  std::vector<std::uint64_t> hashes;
  std::vector<RowIndex> kept;
  std::vector<RowIndex> numbers;
  for (const Part& part : parts_) {
    const RowSpool& rows = part.rows->partition(subset.partition);
    for (std::size_t block = 0; block < rows.blockCount(); ++block) {
      Batch batch = cursor.read(rows, block);
      groups.assign(batch.columns[0].data<std::int64_t>(),
                    batch.columns[0].data<std::int64_t>() + batch.size);
      for (std::int64_t& group : std::span(groups).first(part.groups.empty() ? 0 : groups.size()))
        group = std::cmp_less(group, part.groups.size()) ? part.groups[group] : noGroup;
      batch.columns[0].values = groups.data();

      hashes.resize(batch.size);
      if (subset.mask != 0) hashRows(batch.columns, hashes);
      kept.clear();
      for (RowIndex row = 0; row < batch.size; ++row) {
        if (std::cmp_equal(groups[row], noGroup)) continue;
        if (std::cmp_equal(hashes[row] >> 40 & subset.mask, subset.bits)) kept.push_back(row);
      }
      if (kept.empty()) continue;
      for (Vector& column : batch.columns) column.indexes = kept.data();
      numbers.resize(kept.size());
      set.insert(batch.columns, numbers);
      if (set.bytesHeld() > part.rows->bytesPerPartition() && set.size() > batchRows &&
          subset.mask < finestMask)
        return false;
      memory.resize(set.bytesHeld(), "DISTINCT");
    }
  }
  return true;
}

}  // namespace bennu
