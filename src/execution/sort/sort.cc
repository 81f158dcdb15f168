#include <algorithm>
#include <mutex>
#include <vector>

#include "execution/pipeline/steps.h"
#include "execution/sort/sort.h"
#include "execution/sort/sort_run.h"
#include "execution/sort/top_cutoff.h"
#include "sql/physical/row_counts.h"

namespace bennu {
namespace {

SortShape shapeOf(const plan::Sort& sort, std::span<const Slot> output) {
  SortShape shape{.carried = positionsOf(output, *sort.input), .carriedTypes = typesOf(output)};
  const SlotLayout layout = layoutOf(*sort.input);
  for (const SortKey& key : sort.keys) {
    const std::size_t position = layout.positionOf(key.slot);
    const KeyPart part{.type = sort.input->output[position].type,
                       .isNullable = true,
                       .isDescending = key.isDescending};
    shape.keys.push_back({position, part, key.nullsLast});
  }
  return shape;
}

// A parallel external sort. Each thread collects and sorts the rows that it scans into a run, and
// the runs are merged as rows are requested. When memory runs short, a thread spills its run to
// disk and starts another.
class Sort final : public Operator {
 public:
  Sort(const plan::Sort& sort, std::span<const Slot> output, PipelinePtr input)
      : limitOffset_(sort.limitOffset),
        shape_(shapeOf(sort, output)),
        input_(std::move(input)),
        context_(input_->context()),
        cutoff_(TopCutoff::of(sort)),
        output_(shape_.carriedTypes) {
    if (cutoff_) input_->source().setTopNFilter(cutoff_->filter());
  }

  void open() override {
    if (cutoff_) cutoff_->clear();
    input_->open();
  }

  const Batch* next() override {
    if (runs_.empty()) consume();
    context_.cancellation->check();
    const std::size_t count = takeRows();
    if (count == 0) return nullptr;
    output_.reset(count);
    for (const Run& run : runs_) {
      if (run.taken.empty()) continue;
      for (std::size_t i = 0; i < output_.columnCount(); ++i) {
        Vector column = run.columns.columns[i];
        column.indexes = run.taken.data();
        output_.column(i).scatter(column, run.positions);
      }
    }
    output_.view(batch_);
    return &batch_;
  }

  void close() noexcept override {
    heap_.clear();
    runs_.clear();
    input_->close();
  }

 private:
  struct Run {
    std::unique_ptr<SortRun> rows;
    // A spilled run uses the next four fields in place of `rows`.
    std::unique_ptr<RowSpool> spilled;
    RowSpool::Cursor cursor;
    std::size_t nextBlock = 0;
    std::vector<SortRun::Entry> entries;

    Batch columns;
    std::span<const SortRun::Entry> left;
    // The rows that the run contributes to the current batch, and their positions in that batch.
    std::vector<RowIndex> taken;
    std::vector<RowIndex> positions;
  };

  static bool hasMoreBlocks(const Run& run) {
    return run.spilled && run.nextBlock < run.spilled->blockCount();
  }
  [[nodiscard]] auto comesLater() const {
    return [isExact = abbreviator_.isExact()](const Run* one, const Run* other) {
      return isExact ? other->left[0].abbreviation < one->left[0].abbreviation
                     : other->left[0] < one->left[0];
    };
  }

  void consume() {
    wanted_ = limitOffset_.isOnlyHint ? UINT64_MAX : countsOf(limitOffset_, context_.run).end();
    runs_.resize(context_.pool.parallelism());
    abbreviator_ = {};
    std::mutex mutex;
    std::vector<std::unique_ptr<RowSpool>> spilled;
    input_->drain([&](std::size_t worker, const Batch& batch) {
      std::unique_ptr<SortRun>& rows = runs_[worker].rows;
      if (!rows) rows = std::make_unique<SortRun>(shape_, wanted_, context_.memory);
      if (rows->add(batch) && cutoff_) cutoff_->offer(rows->cutoff());
      if (!rows->shouldSpill()) return;
      std::unique_ptr<RowSpool> spool = rows->spill(context_);
      const std::scoped_lock lock(mutex);
      abbreviator_.include(std::exchange(rows, nullptr)->abbreviator());
      spilled.push_back(std::move(spool));
    });
    for (std::unique_ptr<RowSpool>& spool : spilled)
      runs_.emplace_back().spilled = std::move(spool);

    for (Run& run : runs_) {
      if (!run.rows) continue;
      run.rows->rows().view(run.columns);
      abbreviator_.include(run.rows->abbreviator());
      run.left = run.rows->entries();
      if (!run.left.empty()) heap_.push_back(&run);
    }
    context_.pool.forEach(heap_.size(),
                          [&](std::size_t index) { heap_[index]->rows->sort(abbreviator_); });
    std::ranges::make_heap(heap_, comesLater());
  }

  std::size_t takeRows() {
    for (Run& run : runs_) {
      run.taken.clear();
      run.positions.clear();
      if (!run.left.empty() || !hasMoreBlocks(run)) continue;
      run.columns = run.cursor.read(*run.spilled, run.nextBlock++);
      SortRun::readEntries(run.columns, abbreviator_, run.entries);
      run.left = run.entries;
      heap_.push_back(&run);
      std::ranges::push_heap(heap_, comesLater());
    }
    RowIndex count = 0;
    // The batch ends when a spilled block runs out, because it still borrows rows from that block.
    for (bool needsBlock = false; !needsBlock && count < batchRows && wanted_ > 0 && !heap_.empty();
         ++count, --wanted_) {
      std::ranges::pop_heap(heap_, comesLater());
      Run& run = *heap_.back();
      run.taken.push_back(run.left[0].row);
      run.positions.push_back(count);
      run.left = run.left.subspan(1);
      if (run.left.empty()) {
        heap_.pop_back();
        needsBlock = hasMoreBlocks(run);
      } else {
        std::ranges::push_heap(heap_, comesLater());
      }
    }
    return count;
  }

  const plan::LimitOffset& limitOffset_;
  SortShape shape_;
  PipelinePtr input_;
  ExecutionContext& context_;
  std::unique_ptr<TopCutoff> cutoff_;
  std::uint64_t wanted_ = 0;
  std::vector<Run> runs_;
  std::vector<Run*> heap_;
  KeyAbbreviator abbreviator_;  // It covers the keys of all the runs.
  RowBuffer output_;
  Batch batch_;
};

}  // namespace

OperatorPtr makeSort(const plan::Sort& sort, std::span<const Slot> output, PipelinePtr input) {
  return std::make_unique<Sort>(sort, output, std::move(input));
}

}  // namespace bennu
