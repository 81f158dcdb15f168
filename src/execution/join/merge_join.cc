// The merge join joins two inputs that are sorted by their keys. It holds one run of the build side
// at a time, and matches that run as a hash join would. A run is about one batch, and never splits
// the rows of one key.
#include <algorithm>

#include "base/types/row_order.h"
#include "execution/join/join_probe.h"
#include "execution/join/joins.h"

namespace bennu {
namespace {

// Wraps an input so that part of a batch can be taken at a time.
class SortedInput {
 public:
  explicit SortedInput(OperatorPtr input) : input_(std::move(input)) {}

  void open() {
    rest_.size = 0;
    isAtEnd_ = false;
    input_->open();
  }
  void close() noexcept { input_->close(); }

  // Returns whether any rows remain. It may fetch a batch, which invalidates the rows taken before.
  bool hasRows() {
    if (rest_.size > 0 || isAtEnd_) return !isAtEnd_;
    const Batch* batch = input_->next();
    if (batch) rest_ = *batch;
    isAtEnd_ = !batch;
    return !isAtEnd_;
  }

  // Takes the next rows of the current batch whose keys are not above `last`. If `last` is empty,
  // takes all the remaining rows of the batch.
  const Batch& takeUpTo(std::span<const Vector> last) {
    const Selection rows = allRows(rest_.size);
    taken_ = rest_;
    taken_.size =
        std::ranges::partition_point(
            rows, [&](RowIndex row) { return compareRows(last, 0, rest_.columns, row) >= 0; }) -
        rows.begin();
    rest_.size -= taken_.size;
    for (Vector& column : rest_.columns) column = column.skip(taken_.size);
    return taken_;
  }

 private:
  OperatorPtr input_;
  Batch rest_;
  Batch taken_;
  bool isAtEnd_ = false;
};

class MergeJoin final : public Operator {
 public:
  MergeJoin(const plan::Join& join, std::span<const Slot> output, OperatorPtr probe,
            OperatorPtr build, ExecutionContext& context)
      : keyCount_(join.keys.size()),
        probeInput_(std::move(probe)),
        buildInput_(std::move(build)),
        context_(context),
        table_(join, context.memory),
        probe_(join, output, context.run) {}

  void open() override {
    probeInput_.open();
    buildInput_.open();
    hasRun_ = isLastRun_ = false;
  }

  const Batch* next() override {
    do {
      while (const Batch* batch = probe_.next()) {
        context_.cancellation->check();
        if (batch->size > 0) return batch;
      }
    } while (advance());
    return nullptr;
  }

  void close() noexcept override {
    probe_.stop();
    probeInput_.close();
    buildInput_.close();
    table_.clear();
  }

 private:
  // Returns the greatest key of the current run. It is empty for the last run, which takes all the
  // remaining probe rows.
  [[nodiscard]] std::vector<Vector> lastKey() const {
    std::vector<Vector> key;
    for (std::size_t i = 0; !isLastRun_ && i < keyCount_; ++i)
      key.push_back(table_.rows().column(i).view(table_.size() - 1));
    return key;
  }

  void loadRun() {
    table_.clear();
    if (buildInput_.hasRows()) table_.append(buildInput_.takeUpTo({}));
    while (buildInput_.hasRows()) {
      const Batch& equal = buildInput_.takeUpTo(lastKey());
      if (equal.size == 0) break;
      table_.append(equal);
    }
    isLastRun_ = !buildInput_.hasRows();
    table_.finish();
    hasRun_ = true;
  }

  bool advance() {
    if (!hasRun_ && isLastRun_) return false;
    if (!hasRun_) loadRun();
    const Batch* rows = probeInput_.hasRows() ? &probeInput_.takeUpTo(lastKey()) : nullptr;
    hasRun_ = rows && rows->size > 0;
    hasRun_ ? probe_.start(table_, *rows) : probe_.startTail(table_);
    return true;
  }

  std::size_t keyCount_;
  SortedInput probeInput_;
  SortedInput buildInput_;
  ExecutionContext& context_;
  JoinTable table_;
  JoinProbe probe_;
  bool hasRun_ = false;
  bool isLastRun_ = false;
};

}  // namespace

OperatorPtr makeMergeJoin(const plan::Join& join, std::span<const Slot> output, OperatorPtr probe,
                          OperatorPtr build, ExecutionContext& context) {
  return std::make_unique<MergeJoin>(join, output, std::move(probe), std::move(build), context);
}

}  // namespace bennu
