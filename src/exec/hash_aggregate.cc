#include <algorithm>
#include <bit>
#include <optional>

#include "exec/group_table.h"
#include "exec/operators.h"

namespace bennu {
namespace {

// So many that a partition's table stays in the processor's cache.
constexpr std::size_t groupsInPartition = 16'384;
constexpr std::size_t mostPartitions = 256;

// Each thread groups the rows that it scans. If that leaves many groups, they are split by their
// hashes into partitions, which are this source's units: any thread merges one from all the tables,
// and runs the steps above on it.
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
  };

  class PartitionReader final : public Reader {
   public:
    explicit PartitionReader(HashAggregate& source) : source_(source) {}

    bool takeUnit() override {
      if (source_.partitions_ == 0) source_.consume();
      if (source_.nextPartition_ == source_.partitions_) return false;
      partition_ = source_.nextPartition_++;
      stop();
      return true;
    }

    const Batch* read() override {
      if (!groups_) groups_ = source_.takePartition(partition_);
      if (emitted_ == groups_->size()) return nullptr;
      groups_->emit(emitted_, groups_->size(), batch_);
      emitted_ += batch_.size;
      return &batch_;
    }

    void stop() noexcept override {
      groups_ = nullptr;
      emitted_ = 0;
    }

   private:
    HashAggregate& source_;
    std::size_t partition_ = 0;
    std::unique_ptr<GroupTable> groups_;
    std::size_t emitted_ = 0;
    Batch batch_;
  };

  [[nodiscard]] std::unique_ptr<GroupTable> makeTable() const {
    return std::make_unique<GroupTable>(aggregate_, context_.memory);
  }

  void consume() {
    partials_.resize(inputs_.size());
    input_->drain([&](std::size_t lane, const Batch& batch) {
      std::unique_ptr<GroupTable>& groups = partials_[lane].groups;
      if (!inputs_[lane]) inputs_[lane].emplace(aggregate_, context_.run);
      if (!groups) groups = makeTable();
      groups->add(*inputs_[lane], batch);
    });
    std::erase_if(partials_, [](const Partial& partial) { return !partial.groups; });
    if (partials_.empty()) partials_.push_back({makeTable()});

    std::ranges::sort(partials_, std::greater(),
                      [](const Partial& each) { return each.groups->size(); });
    std::size_t others = 0;
    for (const Partial& partial : std::span(partials_).subspan(1)) others += partial.groups->size();
    const std::size_t largest = partials_.front().groups->size();
    if (others < std::max(groupsInPartition, largest / 8)) {
      partitions_ = 1;
      return;
    }
    const std::size_t partitions =
        std::min(std::bit_ceil(largest / groupsInPartition + 2), mostPartitions);
    context_.pool.forEach(partials_.size(),
                          [&](std::size_t i) { split(partials_[i], partitions); });
    partitions_ = partitions;
  }

  static void split(Partial& partial, std::size_t partitions) {
    // A RowSet places a row by the low bits of its hash, and tells rows apart by the high half.
    constexpr int unusedBits = 24;
    partial.groups->freeze();
    partial.inPartition.resize(partitions);
    const std::span<const std::uint64_t> hashes = partial.groups->hashes();
    for (RowIndex group = 0; group < hashes.size(); ++group) {
      partial.inPartition[(hashes[group] >> unusedBits) & (partitions - 1)].push_back(group);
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

  const plan::Aggregate& aggregate_;
  PipelinePtr input_;
  ExecutionContext& context_;
  std::vector<std::optional<GroupInputs>> inputs_;
  std::vector<Partial> partials_;
  std::size_t partitions_ = 0;  // Zero until the input is consumed.
  std::size_t nextPartition_ = 0;
};

}  // namespace

std::unique_ptr<Source> makeHashAggregate(const plan::Aggregate& aggregate, PipelinePtr input) {
  return std::make_unique<HashAggregate>(aggregate, std::move(input));
}

}  // namespace bennu
