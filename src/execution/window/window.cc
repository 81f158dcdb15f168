// The window operator collects whole partitions of its sorted input, about a batch of rows at a
// time, and computes each call for all those partitions at once.
#include "execution/window/window.h"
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
        memory_(context.memory) {
    for (const WindowCall& call : plan.calls) results_.emplace_back(call.result.type.physical());
  }

  void open() override {
    input_->open();
    isAtEnd_ = false;
  }

  const Batch* next() override {
    if (emitted_ == complete_) {
      dropEmitted();
      collectPartitions();
      if (complete_ == 0) return nullptr;
      compute();
    }
    rows_.view(batch_, emitted_);
    batch_.size = std::min(batch_.size, complete_ - emitted_);
    for (const VectorBuffer& result : results_) batch_.columns.push_back(result.view(emitted_));
    emitted_ += batch_.size;
    return &batch_;
  }

  void close() noexcept override {
    input_->close();
    rows_.release();
    starts_.clear();
    for (VectorBuffer& result : results_) result = VectorBuffer(result.physical());
    emitted_ = complete_ = 0;
    memory_.release();
  }

 private:
  // Discards the emitted rows. The remaining rows all came in the last input batch, so they fit in
  // one batch.
  void dropEmitted() {
    if (emitted_ == 0) return;
    RowBuffer rest(types_);
    rows_.view(batch_, emitted_);
    rest.append(batch_);
    rows_ = std::move(rest);
    starts_.erase(starts_.begin(), starts_.begin() + static_cast<std::ptrdiff_t>(emitted_));
    emitted_ = complete_ = 0;
  }

  void collectPartitions() {
    // Besides its values, each row needs memory for its spans, its frame and its results.
    const std::size_t workBytes = 32 + 32 * results_.size();
    while (complete_ == 0 && !isAtEnd_) {
      const Batch* batch = input_->next();
      isAtEnd_ = !batch;
      if (!batch) break;
      const std::size_t first = rows_.size();
      if (first + batch->size > INT32_MAX)
        fail(ErrorCode::LimitExceeded, "A window's partition has too many rows.");
      rows_.append(*batch);
      memory_.resize(rows_.bytesHeld() + rows_.size() * workBytes, "a window's partition");

      starts_.resize(rows_.size());
      markChanges(plan_.order, first, Start::Peers);
      markChanges(plan_.partition, first, Start::Partition);
      for (std::size_t row = first; row < rows_.size(); ++row) {
        if (starts_[row] == Start::Partition) complete_ = row;
      }
    }
    if (isAtEnd_) complete_ = rows_.size();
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

  void compute() {
    const auto starts = std::span(starts_).first(complete_);
    const WindowRows rows{plan_,
                          layout_,
                          rows_,
                          context_,
                          spansOf(starts, Start::Partition),
                          spansOf(starts, Start::Peers)};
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
  std::vector<Start> starts_;
  std::vector<VectorBuffer> results_;
  MemoryReservation memory_;
  std::size_t complete_ = 0;  // The number of leading rows that form whole partitions.
  std::size_t emitted_ = 0;
  bool isAtEnd_ = false;
  Batch batch_;
};

}  // namespace

OperatorPtr makeWindow(const plan::Window& window, OperatorPtr input, ExecutionContext& context) {
  return std::make_unique<Window>(window, std::move(input), context);
}

}  // namespace bennu
