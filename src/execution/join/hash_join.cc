// The hash join collects the build side, publishes its keys as runtime filters for the probe side's
// scans, and then probes within the morsels of those scans, on any thread. With no keys, it is a
// nested-loop join.
//
// If the build side does not fit in memory, both sides are spilled to disk in partitions, which
// become the morsels. If a partition is still too large, its build rows are joined a part at a
// time.
#include <mutex>

#include "base/types/membership_filter.h"
#include "execution/join/join_probe.h"
#include "execution/join/joins.h"
#include "execution/pipeline/spilled_partitions.h"
#include "execution/pipeline/steps.h"

namespace bennu {
namespace {

// Drives a JoinProbe through one pair of spilled partitions.
class PartitionJoin {
 public:
  PartitionJoin(const plan::Join& join, const RowSpool& probe, const RowSpool& build,
                std::size_t maxBytes, MemoryBudget& budget)
      : probe_(probe),
        build_(build),
        maxBytes_(maxBytes),
        table_(join, budget),
        isMatched_(probe.blockCount()),
        remembersMatches_(join.probeRows != plan::JoinRows::None) {}

  // Starts `probe` on its next piece of work. Returns false if there is none.
  bool advance(JoinProbe& probe) {
    if (!hasTable_ && !loadTable()) return false;
    if (probeBlock_ == probe_.blockCount()) {
      hasTable_ = false;
      probe.startTail(table_);
      return true;
    }
    const Batch& rows = cursor_.read(probe_, probeBlock_);
    std::vector<std::uint8_t>& flags = isMatched_[probeBlock_++];
    if (remembersMatches_) flags.resize(rows.size);
    probe.start(table_, rows, flags, buildBlock_ == build_.blockCount());
    return true;
  }

 private:
  bool loadTable() {
    table_.clear();
    if (std::exchange(hasStarted_, true) && buildBlock_ == build_.blockCount()) return false;
    while (buildBlock_ < build_.blockCount() &&
           (table_.size() == 0 || table_.bytesHeld() < maxBytes_))
      table_.append(cursor_.read(build_, buildBlock_++));
    table_.finish();
    probeBlock_ = 0;
    return hasTable_ = true;
  }

  const RowSpool& probe_;
  const RowSpool& build_;
  std::size_t maxBytes_;
  JoinTable table_;
  // For each block of the probe side, a flag for each row that has found a match.
  std::vector<std::vector<std::uint8_t>> isMatched_;
  bool remembersMatches_;
  RowSpool::Cursor cursor_;
  std::size_t probeBlock_ = 0;
  std::size_t buildBlock_ = 0;
  bool hasStarted_ = false;
  bool hasTable_ = false;
};

class HashJoin final : public Source {
 public:
  HashJoin(const plan::Join& join, std::span<const Slot> output, PipelinePtr probe,
           PipelinePtr build)
      : join_(join),
        output_(output),
        probe_(std::move(probe)),
        build_(std::move(build)),
        context_(build_->context()),
        table_(join, context_.memory) {
    context_.opensLate = true;
  }

  void open() override {
    forEachRuntimeFilter([](RuntimeFilter& filter) { filter = {}; });
    stage_ = Stage::Unbuilt;
    openMorsels_ = nextPartition_ = 0;
    build_->open();
  }

  void close() noexcept override {
    probe_->close();
    build_->close();
    // The listed keys stay, because EXPLAIN ANALYZE reads them afterwards to name the kind of scan.
    forEachRuntimeFilter([](RuntimeFilter& filter) { filter.members = nullptr; });
    table_.clear();
    spilledBuild_ = nullptr;
    spilledProbe_ = nullptr;
  }

  [[nodiscard]] std::unique_ptr<Reader> makeReader() override {
    return std::make_unique<JoinReader>(*this);
  }
  [[nodiscard]] bool isParallel() const override {
    return spilledBuild_ || probe_->source().isParallel();
  }

 private:
  enum class Stage : std::uint8_t { Unbuilt, Probing, LastMorsels, Done };

  class JoinReader final : public Reader {
   public:
    explicit JoinReader(HashJoin& source)
        : source_(source),
          worker_(*source.probe_),
          probe_(source.join_, source.output_, source.context_.run) {}

    bool takeMorsel() override {
      if (!source_.isBuilt()) source_.build();
      if (source_.spilledBuild_) return (partition_ = source_.takePartition()) != nullptr;
      isInMorsel_ = source_.takeMorsel(worker_);
      return isInMorsel_ || startTail();
    }

    const Batch* read() override {
      while (true) {
        if (const Batch* batch = probe_.next()) return batch;
        if (partition_ && partition_->advance(probe_)) continue;
        if (!isInMorsel_) return nullptr;

        if (const Batch* rows = worker_.next()) {
          if (rows->size == 0) return rows;
          probe_.start(source_.table_, *rows);
          if (const Batch* batch = probe_.next()) return batch;
          return &nothing_;
        }
        isInMorsel_ = false;
        source_.endMorsel();
        startTail();
      }
    }

    void stop() noexcept override {
      probe_.stop();
      worker_.stop();
      partition_ = nullptr;
      isInMorsel_ = false;
    }

    [[nodiscard]] std::size_t rowsExamined() const override { return worker_.rowsExamined(); }

   private:
    bool startTail() {
      if (!source_.takeTail()) return false;
      probe_.startTail(source_.table_);
      return true;
    }

    HashJoin& source_;
    Pipeline::Worker worker_;
    JoinProbe probe_;
    std::unique_ptr<PartitionJoin> partition_;
    bool isInMorsel_ = false;
    Batch nothing_;
  };

  void spill(SpilledPartitions& partitions, const Batch& batch) const {
    partitions.add(batch, std::span(batch.columns).first(join_.keys.size()));
  }

  void collect(const Batch& batch) {
    std::unique_lock lock(mutex_);
    if (spilledBuild_) {
      lock.unlock();
      return spill(*spilledBuild_, batch);
    }
    if (table_.tryAppend(batch) && !table_.shouldSpill()) return;

    spilledBuild_ = std::make_unique<SpilledPartitions>(typesOf(join_.build->output), context_);
    Batch held;
    for (std::size_t first = 0; first < table_.size(); first += held.size) {
      table_.rows().view(held, first);
      spill(*spilledBuild_, held);
    }
    table_.clear();
  }

  [[nodiscard]] bool isBuilt() const { return stage_ != Stage::Unbuilt; }

  void build() {
    // If the build throws, the stage stays Done, so that no other reader tries again.
    stage_ = Stage::Done;
    build_->drain([&](std::size_t /*worker*/, const Batch& batch) { collect(batch); });
    if (spilledBuild_) return spillProbe();
    if (table_.size() == 0 && join_.probeRows <= plan::JoinRows::Matched) return;

    table_.finish();
    publishRuntimeFilters();
    probe_->open();
    stage_ = Stage::Probing;
  }

  // The lists of several keys multiply into combinations, so they share one limit on their length.
  void publishRuntimeFilters() {
    std::size_t maxListed = join_.maxListedKeys;
    for (std::size_t i = 0; i < join_.keys.size(); ++i) {
      if (!join_.keys[i].runtimeFilter) continue;
      RuntimeFilter& keys = context_.run.runtimeFilters[*join_.keys[i].runtimeFilter];
      keys = table_.summarise(i, maxListed);
      keys.members = std::make_shared<MembershipFilter>(table_.rows().column(i), table_.size());
      if (keys.form == RuntimeFilter::Form::List && !keys.values.empty())
        maxListed /= keys.values.size();
    }
  }

  void forEachRuntimeFilter(void (*visit)(RuntimeFilter&)) noexcept {
    std::vector<RuntimeFilter>& filters = context_.run.runtimeFilters;
    for (const plan::JoinKey& key : join_.keys) {
      if (key.runtimeFilter && *key.runtimeFilter < filters.size())
        visit(filters[*key.runtimeFilter]);
    }
  }

  void spillProbe() {
    spilledBuild_->finish();
    spilledProbe_ = std::make_unique<SpilledPartitions>(typesOf(join_.probe->output), context_);
    probe_->open();
    probe_->drain(
        [&](std::size_t /*worker*/, const Batch& batch) { spill(*spilledProbe_, batch); });
    spilledProbe_->finish();
    stage_ = Stage::Probing;
  }

  std::unique_ptr<PartitionJoin> takePartition() {
    if (stage_ != Stage::Probing || nextPartition_ == SpilledPartitions::count) return nullptr;
    const std::size_t index = nextPartition_++;
    return std::make_unique<PartitionJoin>(join_, spilledProbe_->partition(index),
                                           spilledBuild_->partition(index),
                                           spilledBuild_->bytesPerPartition(), context_.memory);
  }

  bool takeMorsel(Pipeline::Worker& worker) {
    if (stage_ != Stage::Probing) return false;
    const bool hasMorsel = worker.takeMorsel();
    const std::scoped_lock lock(mutex_);
    if (!hasMorsel) stage_ = Stage::LastMorsels;
    openMorsels_ += hasMorsel;
    return hasMorsel;
  }

  void endMorsel() {
    const std::scoped_lock lock(mutex_);
    --openMorsels_;
  }

  // Returns whether the calling reader should emit the build side's unpaired rows. That job goes to
  // the reader that finds all probing finished, so that no reader has to wait.
  bool takeTail() {
    const std::scoped_lock lock(mutex_);
    if (stage_ != Stage::LastMorsels || openMorsels_ > 0) return false;
    stage_ = Stage::Done;
    return join_.buildRows != plan::JoinRows::None;
  }

  const plan::Join& join_;
  std::span<const Slot> output_;
  PipelinePtr probe_;
  PipelinePtr build_;
  ExecutionContext& context_;

  std::mutex mutex_;
  JoinTable table_;
  std::atomic<Stage> stage_ = Stage::Unbuilt;
  std::size_t openMorsels_ = 0;
  std::unique_ptr<SpilledPartitions> spilledBuild_;
  std::unique_ptr<SpilledPartitions> spilledProbe_;
  std::size_t nextPartition_ = 0;
};

}  // namespace

std::unique_ptr<Source> makeHashJoin(const plan::Join& join, std::span<const Slot> output,
                                     PipelinePtr probe, PipelinePtr build) {
  return std::make_unique<HashJoin>(join, output, std::move(probe), std::move(build));
}

}  // namespace bennu
