#include <algorithm>
#include <bit>
#include <mutex>
#include <optional>

#include "base/types/vector_hash.h"
#include "execution/aggregate/aggregates.h"
#include "execution/aggregate/group_table.h"
#include "execution/pipeline/spilled_partitions.h"
#include "execution/pipeline/steps.h"

namespace bennu {
namespace {

// The target number of groups in a partition, chosen so that its table fits in the CPU cache.
constexpr std::size_t groupsInPartition = 16'384;
constexpr std::size_t maxPartitions = 256;

// A table that has outgrown the cache and still finds few repeats saves no work. The remaining rows
// are better partitioned first, and then grouped in small tables.
bool findsFewRepeats(std::size_t groups, std::size_t rows) {
  constexpr std::size_t groupsInCache = 131'072;
  return groups > groupsInCache && groups > rows / 8 * 7;
}

// A parallel hash aggregate. Each thread groups the rows that it scans into its own table. If that
// leaves many groups, they are split by hash into partitions, which are this source's morsels. Any
// thread can merge one partition from all the tables, and run the pipeline's steps on it.
//
// When memory runs short, the tables stop growing and the remaining rows are spilled to disk, in
// the same partitions. A partition that is still too large is grouped in parts, which further bits
// of the hash select.
class HashAggregate final : public Source {
 public:
  HashAggregate(const plan::Aggregate& aggregate, PipelinePtr input)
      : aggregate_(aggregate),
        input_(std::move(input)),
        context_(input_->context()),
        inputs_(context_.pool.parallelism()) {}

  void open() override { input_->open(); }

  void close() noexcept override {
    partials_.clear();
    spilled_ = nullptr;
    partitions_ = nextPartition_ = 0;
    input_->close();
  }

  [[nodiscard]] std::unique_ptr<Reader> makeReader() override {
    return std::make_unique<PartitionReader>(*this);
  }
  [[nodiscard]] bool isParallel() const override { return partitions_ > 1; }

 private:
  struct Partial {
    std::unique_ptr<GroupTable> groups;
    std::vector<std::vector<RowIndex>> inPartition;
    std::size_t rows = 0;
  };

  // A subset of a partition: the groups whose hashes have certain bits.
  struct Part {
    std::size_t partition = 0;
    std::uint64_t mask = 0;
    std::uint64_t bits = 0;

    [[nodiscard]] bool holds(std::uint64_t hash) const { return ((hash >> 40) & mask) == bits; }
  };

  class PartitionReader final : public Reader {
   public:
    explicit PartitionReader(HashAggregate& source) : source_(source) {}

    bool takeMorsel() override {
      if (source_.partitions_ == 0) source_.consume();
      if (source_.nextPartition_ == source_.partitions_) return false;
      stop();
      parts_.push_back({source_.nextPartition_++});
      return true;
    }

    const Batch* read() override {
      while (!groups_ || emitted_ == groups_->size()) {
        groups_ = nullptr;
        emitted_ = 0;
        if (parts_.empty()) return nullptr;
        const Part part = parts_.back();
        parts_.pop_back();
        groups_ =
            source_.spilled_ ? source_.groupSpilled(part) : source_.takePartition(part.partition);
        if (groups_) continue;
        for (const std::uint64_t bit : {part.mask + 1, std::uint64_t{0}})
          parts_.push_back({part.partition, part.mask * 2 + 1, part.bits | bit});
      }
      groups_->emit(emitted_, groups_->size(), batch_);
      emitted_ += batch_.size;
      return &batch_;
    }

    void stop() noexcept override {
      groups_ = nullptr;
      parts_.clear();
      emitted_ = 0;
    }

   private:
    HashAggregate& source_;
    std::vector<Part> parts_;
    std::unique_ptr<GroupTable> groups_;
    std::size_t emitted_ = 0;
    Batch batch_;
  };

  [[nodiscard]] std::unique_ptr<GroupTable> makeTable() const {
    return std::make_unique<GroupTable>(aggregate_, context_);
  }

  void consume() {
    partials_.resize(inputs_.size());
    // Spilling evaluates a key twice, to choose a partition and then to group the row, so it cannot
    // be used with a volatile key.
    const auto isRandom = [](const ExprPtr& key) {
      return key->dependence == Dependence::Volatile;
    };
    const bool maySpill =
        !aggregate_.keys.empty() && std::ranges::none_of(aggregate_.keys, isRandom);
    std::once_flag starting;
    std::atomic<bool> isSpilling = false;

    input_->drain([&](std::size_t worker, const Batch& batch) {
      std::unique_ptr<GroupTable>& groups = partials_[worker].groups;
      if (!inputs_[worker]) inputs_[worker].emplace(aggregate_, context_.run);
      if (isSpilling) return spilled_->add(batch, inputs_[worker]->keys.evaluateAll(batch));
      if (!groups) groups = makeTable();
      groups->add(*inputs_[worker], batch);
      partials_[worker].rows += batch.size;
      const bool isShort = groups->shouldSpill();
      if (!maySpill || (!isShort && !findsFewRepeats(groups->size(), partials_[worker].rows)))
        return;
      std::call_once(starting, [&] {
        spilled_ = std::make_unique<SpilledPartitions>(typesOf(aggregate_.input->output), context_,
                                                       /*startsInMemory=*/!isShort);
      });
      isSpilling = true;
    });
    std::erase_if(partials_, [](const Partial& partial) { return !partial.groups; });
    if (partials_.empty()) partials_.push_back({makeTable()});

    std::ranges::sort(partials_, std::greater(),
                      [](const Partial& each) { return each.groups->size(); });
    std::size_t others = 0;
    for (const Partial& partial : std::span(partials_).subspan(1)) others += partial.groups->size();
    const std::size_t largest = partials_.front().groups->size();
    if (!spilled_ && others < std::max(groupsInPartition, largest / 8)) {
      partitions_ = 1;
      return;
    }
    if (spilled_) spilled_->finish();
    const std::size_t partitions =
        spilled_ ? SpilledPartitions::count
                 : std::min(std::bit_ceil(largest / groupsInPartition + 2), maxPartitions);
    context_.pool.forEach(partials_.size(),
                          [&](std::size_t i) { split(partials_[i], partitions); });
    partitions_ = partitions;
  }

  static void split(Partial& partial, std::size_t partitions) {
    partial.groups->freeze();
    partial.inPartition.resize(partitions);
    const std::span<const std::uint64_t> hashes = partial.groups->hashes();
    for (RowIndex group = 0; group < hashes.size(); ++group) {
      partial.inPartition[partitionOf(hashes[group], partitions)].push_back(group);
    }
  }

  std::unique_ptr<GroupTable> takePartition(std::size_t partition) {
    std::unique_ptr<GroupTable> merged =
        partitions_ == 1 ? std::move(partials_[0].groups) : makeTable();
    for (Partial& partial : partials_) {
      context_.cancellation->check();
      if (partitions_ > 1) {
        merged->merge(*partial.groups, partial.inPartition[partition]);
      } else if (partial.groups) {
        merged->absorb(*std::exchange(partial.groups, nullptr));
      }
    }
    return merged;
  }

  // Narrows a batch of flat vectors to the rows of `part`, which are listed in `kept`.
  static void keepPart(const Part& part, GroupInputs& inputs, Batch& batch,
                       std::vector<RowIndex>& kept) {
    std::vector<std::uint64_t> hashes(batch.size);
    hashRows(inputs.keys.evaluateAll(batch), hashes);
    kept.clear();
    std::ranges::copy_if(allRows(batch.size), std::back_inserter(kept),
                         [&](RowIndex row) { return part.holds(hashes[row]); });
    for (Vector& column : batch.columns) column.indexes = kept.data();
    batch.size = kept.size();
  }

  // Groups one part of a spilled partition. Returns null if the part is too large and can still be
  // halved.
  std::unique_ptr<GroupTable> groupSpilled(const Part& part) {
    constexpr std::uint64_t finestMask = 1023;
    std::unique_ptr<GroupTable> merged = makeTable();
    for (const Partial& partial : partials_) {
      std::vector<RowIndex> groups = partial.inPartition[part.partition];
      std::erase_if(groups,
                    [&](RowIndex group) { return !part.holds(partial.groups->hashes()[group]); });
      merged->merge(*partial.groups, groups);
    }

    GroupInputs inputs(aggregate_, context_.run);
    const RowSpool& rows = spilled_->partition(part.partition);
    RowSpool::Cursor cursor;
    std::vector<RowIndex> kept;
    for (std::size_t block = 0; block < rows.blockCount(); ++block) {
      Batch batch = cursor.read(rows, block);
      if (part.mask != 0) keepPart(part, inputs, batch, kept);
      if (batch.size > 0) merged->add(inputs, batch);
      if (merged->bytesHeld() > spilled_->bytesPerPartition() && merged->size() > 1 &&
          part.mask < finestMask)
        return nullptr;
    }
    return merged;
  }

  const plan::Aggregate& aggregate_;
  PipelinePtr input_;
  ExecutionContext& context_;
  std::vector<std::optional<GroupInputs>> inputs_;
  std::vector<Partial> partials_;
  std::unique_ptr<SpilledPartitions> spilled_;
  std::size_t partitions_ = 0;  // Zero until the input is consumed.
  std::size_t nextPartition_ = 0;
};

}  // namespace

std::unique_ptr<Source> makeHashAggregate(const plan::Aggregate& aggregate, PipelinePtr input) {
  return std::make_unique<HashAggregate>(aggregate, std::move(input));
}

}  // namespace bennu
