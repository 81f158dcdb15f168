// The window operator collects whole partitions of its sorted input, about a batch of rows at a
// time, and computes each call for all those partitions at once. A partition that outgrows memory
// goes to disk, and is computed a block at a time.
#include "execution/window/window.h"
#include <algorithm>
#include <ranges>

#include "execution/pipeline/steps.h"
#include "execution/window/window_rows.h"

namespace bennu {
namespace {

// The kind of group that a row starts. A row that starts a partition also starts a group of peers.
enum class Start : std::uint8_t { Nothing, Peers, Partition };

// Returns, for each row, the span of the partition or peer group that contains it.
std::vector<RowSpan> spansOf(std::span<const Start> starts, Start kind) {
  std::vector<RowSpan> spans(starts.size());
  RowIndex begin = 0;
  for (RowIndex row = 1; row <= starts.size(); ++row) {
    if (row < starts.size() && starts[row] < kind) continue;
    std::fill(spans.begin() + begin, spans.begin() + row, RowSpan{begin, row});
    begin = row;
  }
  return spans;
}

class Window final : public Operator {
 public:
  Window(const plan::Window& plan, OperatorPtr input, ExecutionContext& context)
      : plan_(plan),
        layout_(layoutOf(*plan.input)),
        types_(typesOf(plan.input->output)),
        input_(std::move(input)),
        context_(context),
        rows_(types_),
        block_(types_),
        memory_(context.memory) {
    for (const WindowCall& call : plan.calls) results_.emplace_back(call.result.type.physical());
  }

  void open() override {
    input_->open();
    isAtEnd_ = false;
  }

  const Batch* next() override {
    if (spilled_ && nextBlock_ == spilled_->blockCount()) spilled_ = nullptr;
    if (!spilled_ && emitted_ == complete_) {
      dropFirst(emitted_);
      collectPartitions();
      if (!spilled_ && complete_ == 0) return nullptr;
      if (!spilled_) computePartitions();
    }
    if (spilled_) return &computeNextBlock();
    rows_.view(batch_, emitted_);
    batch_.size = std::min(batch_.size, complete_ - emitted_);
    for (const VectorBuffer& result : results_) batch_.columns.push_back(result.view(emitted_));
    emitted_ += batch_.size;
    return &batch_;
  }

  void close() noexcept override {
    input_->close();
    spilled_ = nullptr;
    rows_.release();
    block_.release();
    starts_.clear();
    for (VectorBuffer& result : results_) result = VectorBuffer(result.physical());
    emitted_ = complete_ = 0;
    memory_.release();
  }

 private:
  // The remaining rows all came in the last input batch, so they fit in one batch.
  void dropFirst(std::size_t count) {
    emitted_ = complete_ = 0;
    if (count == 0) return;
    RowBuffer rest(types_);
    rows_.view(batch_, count);
    rest.append(batch_);
    rows_ = std::move(rest);
    starts_.erase(starts_.begin(), starts_.begin() + static_cast<std::ptrdiff_t>(count));
  }

  // Reads until it has whole partitions in memory, or one whole partition on disk.
  void collectPartitions() {
    // Besides its values, each row needs memory for its spans, its frame, its states and its
    // results.
    const std::size_t workBytes = 32 + 64 * results_.size();
    for (std::size_t searched = 1;;) {
      const auto unsearched = std::span(starts_).subspan(std::min(searched, starts_.size()));
      const auto next = std::ranges::find(unsearched, Start::Partition);
      if (spilled_ && (next != unsearched.end() || isAtEnd_))
        return finishSpilling(rows_.size() - (unsearched.end() - next));
      if (isAtEnd_ || next != unsearched.end()) break;

      const std::size_t bytes = rows_.bytesHeld() + rows_.size() * workBytes;
      // The last row stays, because the next is compared with it.
      if (rows_.size() > 1 && (spilled_ || memory_.shouldSpill(bytes) ||
                               !memory_.tryResize(bytes) || rows_.size() > INT32_MAX / 2))
        spill(rows_.size() - 1);
      searched = std::max<std::size_t>(rows_.size(), 1);
      readBatch();
    }
    const auto last = std::ranges::find(std::views::reverse(starts_), Start::Partition);
    complete_ = isAtEnd_ ? rows_.size() : last.base() - starts_.begin() - 1;
  }

  void readBatch() {
    const Batch* batch = input_->next();
    isAtEnd_ = !batch;
    if (!batch) return;
    const std::size_t first = rows_.size();
    rows_.append(*batch);
    starts_.resize(rows_.size());
    markChanges(plan_.order, first, Start::Peers);
    markChanges(plan_.partition, first, Start::Partition);
  }

  void spill(std::size_t count) {
    if (!spilled_) spilled_ = std::make_unique<SpilledPartition>(types_, context_);
    std::vector<std::int64_t> startsPeers;
    for (std::size_t first = 0; first < count; first += batch_.size) {
      rows_.view(batch_, first);
      batch_.size = std::min(batch_.size, count - first);
      startsPeers.clear();
      for (const Start start : std::span(starts_).subspan(first, batch_.size))
        startsPeers.push_back(start != Start::Nothing);
      spilled_->append(batch_, startsPeers);
    }
    dropFirst(count);
    starts_.shrink_to_fit();
    memory_.release();
  }

  void finishSpilling(std::size_t count) {
    spill(count);
    spilled_->finish();
    nextBlock_ = 0;
    peers_ = {};
    peerGroups_ = 0;
  }

  void markChanges(std::span<const SortKey> keys, std::size_t first, Start start) {
    for (const SortKey& key : keys) {
      const VectorBuffer& column = rows_.column(layout_.positionOf(key.slot));
      withPhysical(column.physical(), [&]<typename T>() {
        const T* values = column.data<T>();
        for (std::size_t row = std::max<std::size_t>(first, 1); row < rows_.size(); ++row) {
          const bool isNull = column.isNull(row);
          if (isNull != column.isNull(row - 1) ||
              (!isNull && !isEqual(values[row], values[row - 1])))
            starts_[row] = start;
        }
      });
    }
  }

  void computePartitions() {
    const auto starts = std::span(starts_).first(complete_);
    compute({plan_, layout_, rows_, context_, spansOf(starts, Start::Partition),
             spansOf(starts, Start::Peers)});
  }

  const Batch& computeNextBlock() {
    block_.reset();
    block_.append(spilled_->read(nextBlock_));
    WindowRows rows{plan_,
                    layout_,
                    block_,
                    context_,
                    std::vector(block_.size(), RowSpan{0, spilled_->size()}),
                    {},
                    spilled_.get(),
                    spilled_->startOf(nextBlock_++),
                    peerGroups_};
    for (RowIndex position = rows.first; position < rows.first + rows.size(); ++position) {
      if (position == peers_.end) {
        peers_ = {position, spilled_->nextPeersFrom(position + 1)};
        ++peerGroups_;
      }
      rows.peers.push_back(peers_);
    }
    compute(rows);
    block_.view(batch_);
    for (const VectorBuffer& result : results_) batch_.columns.push_back(result.view());
    return batch_;
  }

  void compute(const WindowRows& rows) {
    for (std::size_t i = 0; i < results_.size(); ++i) {
      context_.cancellation->check();
      const WindowCall& call = plan_.calls[i];
      (call.kind == WindowKind::Aggregate ? computeWindowAggregate : computeWindowFunction)(
          call, rows, results_[i]);
    }
  }

  const plan::Window& plan_;
  SlotLayout layout_;
  std::vector<DataType> types_;
  OperatorPtr input_;
  ExecutionContext& context_;

  RowBuffer rows_;
  RowBuffer block_;  // The rows of the spilled block that is being emitted.
  std::vector<Start> starts_;
  std::vector<VectorBuffer> results_;
  MemoryReservation memory_;
  std::size_t complete_ = 0;  // The number of leading rows that form whole partitions.
  std::size_t emitted_ = 0;
  bool isAtEnd_ = false;
  Batch batch_;

  // A partition that has spilled, and how far it has been computed.
  std::unique_ptr<SpilledPartition> spilled_;
  std::size_t nextBlock_ = 0;
  RowSpan peers_;
  std::int64_t peerGroups_ = 0;
};

}  // namespace

OperatorPtr makeWindow(const plan::Window& window, OperatorPtr input, ExecutionContext& context) {
  return std::make_unique<Window>(window, std::move(input), context);
}

}  // namespace bennu
