#include "execution/pipeline/spilled_partitions.h"

#include "base/types/vector_hash.h"

namespace bennu {

SpilledPartitions::SpilledPartitions(const std::vector<DataType>& types, ExecutionContext& context,
                                     bool startsInMemory)
    : bytesPerPartition_(std::max(context.memory.limit() / (6 * (context.pool.parallelism() + 2)),
                                  std::size_t{64} << 10)),
      memory_(context.memory),
      area_(std::make_shared<SpillArea>(context)) {
  for (std::size_t i = 0; i < count; ++i)
    partitions_.emplace_back(RowSpool(types, context, startsInMemory ? nullptr : area_));
}

void SpilledPartitions::add(const Batch& batch, std::span<const Vector> keys) {
  std::vector<std::uint64_t> hashes(batch.size);
  if (!keys.empty()) hashRows(keys, hashes);

  std::array<RowIndex, count + 2> starts{};
  for (const std::uint64_t hash : hashes) ++starts[partitionOf(hash, count) + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<RowIndex> rows(batch.size);
  for (RowIndex row = 0; row < batch.size; ++row)
    rows[starts[partitionOf(hashes[row], count) + 1]++] = row;

  // Threads start at different partitions, so that they seldom wait for one another.
  const bool isShort = memory_.used() > memory_.limit() / 3;
  for (std::size_t turn = 0; turn < count; ++turn) {
    const std::size_t i = (turn + (hashes.empty() ? 0 : hashes.front())) % count;
    const std::scoped_lock lock(partitions_[i].mutex);
    if (isShort) partitions_[i].rows.spillTo(area_);
    partitions_[i].rows.append(batch.columns,
                               std::span(rows).subspan(starts[i], starts[i + 1] - starts[i]));
  }
}

void SpilledPartitions::finish() {
  for (Partition& partition : partitions_) partition.rows.finish();
}

}  // namespace bennu
